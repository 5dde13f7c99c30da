"""`scrapy crawl`, with a user's mistake reported as one message."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from coursecrawl.startup import start_quickly


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        start_quickly(needs_postgresql=bool(self.settings and self.settings.get("COURSECRAWL_DATABASE_URL")))

    def _run_crawler(self, spidercls: str, opts: argparse.Namespace) -> None:  # type: ignore[override]
        from coursecrawl.fetch.process import run_crawlers

        assert self.crawler_process is not None
        if spidercls not in self.crawler_process.spider_loader.list():
            raise UsageError(
                f"The only spider is generic. Try: scrapy crawl generic -a site={spidercls}", print_help=False
            )
        succeeded = run_crawlers(self.crawler_process, [(self._create_crawler(spidercls), opts.spargs)])
        self.exitcode = 0 if succeeded else 1
