"""What every command does first, before its heavy imports."""

import atexit
import gc
from typing import Any


def start_quickly() -> None:
    # At its default pace the collector takes a tenth of a crawl, mostly to walk the imported modules again.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def quieten_log(settings: Any) -> None:
    """For a site's crawl, progress and a summary replace Scrapy's own log, unless a LOG_LEVEL asks for that."""
    if not settings.getpriority("LOG_LEVEL"):
        formatter = "coursecrawl.fetch.components.log_formatter.QuietLogFormatter"
        quiet = {"LOG_LEVEL": "INFO", "LOG_FORMAT": "%(message)s", "LOG_FORMATTER": formatter, "LOG_VERSIONS": []}
        settings.setdict(quiet, "default")
        settings["LOG_LEVELS"].set("scrapy", "ERROR", "default")
