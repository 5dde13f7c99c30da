"""`scrapy shell`, which cannot tell the generic spider its site."""

import argparse

from scrapy.commands import shell

from coursecrawl.scrapy_commands.fetch import refuse_generic_spider


class Command(shell.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        refuse_generic_spider(opts)
        super().process_options(args, opts)
