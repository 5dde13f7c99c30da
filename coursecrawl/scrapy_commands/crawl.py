"""`scrapy crawl`, with a user's mistake reported as one message."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from coursecrawl.startup import quieten_log, start_quickly


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        start_quickly()
        if "site" in opts.spargs or args == ["generic"]:
            quieten_log(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from coursecrawl.fetch.process import run_crawlers

        process = self.crawler_process
        assert process is not None
        if len(args) != 1:
            raise UsageError
        if args[0] not in process.spider_loader.list():
            remedy = f"To crawl a site of that name: scrapy crawl generic -a site={args[0]}"
            raise UsageError(f"There is no spider named {args[0]}. {remedy}", print_help=False)
        self.exitcode = 0 if run_crawlers(process, [(process.create_crawler(args[0]), opts.spargs)]) else 1
