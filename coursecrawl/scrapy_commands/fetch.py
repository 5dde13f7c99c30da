"""`scrapy fetch`, which cannot tell the generic spider its site."""

import argparse

from scrapy.commands import fetch
from scrapy.exceptions import UsageError


def refuse_generic_spider(opts: argparse.Namespace) -> None:
    if opts.spider == "generic":
        remedy = "Leave out --spider, or use `scrapy parse --spider generic -a site=NAME --rules URL`."
        raise UsageError(f"This command cannot give the generic spider a site. {remedy}", print_help=False)


class Command(fetch.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        refuse_generic_spider(opts)
        super().process_options(args, opts)
