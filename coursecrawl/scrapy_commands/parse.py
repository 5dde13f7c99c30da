"""`scrapy parse`, which records nothing about a site, and reports a user's mistake as one message."""

import argparse

from scrapy import Request, Spider
from scrapy.commands import parse


class Command(parse.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        self.settings.set("COURSECRAWL_RECORDS_RUNS", False, priority="command")

    def prepare_request(self, spider: Spider, request: Request, opts: argparse.Namespace) -> Request:
        from coursecrawl.fetch.errors import explain

        request.errback = lambda failure: spider.logger.error("%s %s.", request.url, explain(failure.value))  # type: ignore[arg-type]
        return super().prepare_request(spider, request, opts)

    def start_parsing(self, url: str, opts: argparse.Namespace) -> None:
        from coursecrawl.fetch.process import run_crawlers

        assert self.crawler_process is not None and self.spidercls is not None
        self.pcrawler = self.crawler_process.create_crawler(self.spidercls)
        has_ended_well = run_crawlers(self.crawler_process, [(self.pcrawler, opts.spargs)])
        self.exitcode = 0 if has_ended_well and self.first_response else 1

    def print_results(self, opts: argparse.Namespace) -> None:
        if self.first_response:
            super().print_results(opts)
