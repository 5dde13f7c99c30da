"""Running spiders in this process. Twisted's reactor starts only once, so a command calls this once."""

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.startup import quieten_log

logger = logging.getLogger("coursecrawl")

FAILED_STAT = "coursecrawl/run_failed"


def project_settings() -> Settings:
    """Ours, overruled by those of the module that SCRAPY_SETTINGS_MODULE names."""
    settings = Settings()
    for module in dict.fromkeys(filter(None, ("coursecrawl.settings", os.environ.get("SCRAPY_SETTINGS_MODULE")))):
        try:
            settings.setmodule(module, priority="project")
        except ImportError as error:
            raise UserError(
                f"Cannot import {module}, which SCRAPY_SETTINGS_MODULE names: {error}. Add its folder to PYTHONPATH."
            ) from None
    return settings


def new_process(settings: Settings, home: Home, **overrides: Any) -> AsyncCrawlerProcess:
    settings.setdict(home.environment() | overrides, priority="cmdline")
    quieten_log(settings)
    return AsyncCrawlerProcess(settings)


def run_crawlers(process: Any, jobs: Sequence[tuple[Crawler, Mapping[str, Any]]]) -> bool:
    """Run the crawlers, each with its arguments, to their end. Say whether all succeeded."""
    tasks = [process.crawl(crawler, **arguments) for crawler, arguments in jobs]
    for task in tasks:
        task.add_done_callback(_report_error)
    process.start()
    have_ended = all(task.done() and not task.cancelled() and not task.exception() for task in tasks)
    failures = (crawler.stats.get_value(name) for crawler, _ in jobs for name in (FAILED_STAT, "finish_reason_error"))
    return have_ended and not any(failures)


def _report_error(task: Any) -> None:
    error = None if task.cancelled() else task.exception()
    if isinstance(error, UserError):
        logger.error(str(error))
    elif error:
        logger.error("The crawl could not start.", exc_info=error)
