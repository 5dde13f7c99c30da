"""`scrapy runspider`, which for a subclass of the generic spider ends as `scrapy crawl` does."""

import argparse
from typing import Any

from scrapy.commands import runspider


class Command(runspider.Command):
    def _run_crawler(self, spidercls: Any, opts: argparse.Namespace) -> None:
        from coursecrawl.fetch.process import run_crawlers

        assert self.crawler_process is not None
        jobs = [(self.crawler_process.create_crawler(spidercls), opts.spargs)]
        self.exitcode = 0 if run_crawlers(self.crawler_process, jobs) else 1
