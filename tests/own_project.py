"""A user's own Python file beside coursecrawl, with settings, pipelines or spiders."""

import sys
import textwrap
from functools import partial

from commands import Running


def _importable(folder):
    sys.path.insert(0, folder)


class OwnProject:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch

    def write(self, source):
        """It becomes the settings module `mine`, and its spiders can be run by name."""
        head = """
            from coursecrawl.settings import *
            from coursecrawl.spiders.generic import GenericSpider as _Generic
            from scrapy import Request
            from scrapy.exceptions import DropItem
            SPIDER_MODULES = [*SPIDER_MODULES, "mine"]
            ITEM_PIPELINES = dict(ITEM_PIPELINES)
        """
        (self.folder / "mine.py").write_text(textwrap.dedent(head) + textwrap.dedent(source), "utf-8")
        self._monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "mine")

    def run(self, *command, code=0):
        result = Running(*command, prepare=partial(_importable, str(self.folder))).wait()
        assert result.code == code, result.err
        return result

    def crawl(self, *options, spider="generic", code=0):
        return self.run("scrapy", "crawl", spider, "-a", "site=demo", *options, code=code)
