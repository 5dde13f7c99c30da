"""No log line for each page. Problems reach the operator in the crawl's summary."""

import logging
from typing import Any

from scrapy.logformatter import LogFormatter


class QuietLogFormatter(LogFormatter):
    def _nothing(self, *args: Any, **kwargs: Any) -> Any:
        return None

    crawled = scraped = dropped = _nothing

    def item_error(self, *args: Any, **kwargs: Any) -> Any:
        return super().item_error(*args, **kwargs) | {"level": logging.DEBUG}
