"""Scrapy's per-page log lines, kept for -L DEBUG. Problems reach the operator in the crawl's summary."""

import logging
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter


class QuietLogFormatter(LogFormatter):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        formatter = cls()
        if crawler.settings["LOG_LEVEL"] not in ("DEBUG", logging.DEBUG):
            for event in ("crawled", "scraped", "dropped"):
                setattr(formatter, event, _nothing)
        return formatter

    def item_error(self, *args: Any, **kwargs: Any) -> Any:
        return super().item_error(*args, **kwargs) | {"level": logging.DEBUG}


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None
