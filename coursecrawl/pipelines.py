"""The pipelines, one job each: clean, normalise, store, and regenerate the feeds."""

from typing import Any, Self

from itemadapter import ItemAdapter
from peewee import PeeweeException
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from coursecrawl.crawling.finish import fail_afterwards, finish_run
from coursecrawl.digests.sending import send_digests
from coursecrawl.errors import UserError
from coursecrawl.extract.cleaning import cleaned
from coursecrawl.publish.publisher import publish
from coursecrawl.spiders.generic import GenericSpider
from coursecrawl.text import counted


class _SitePipeline:
    def __init__(self, spider: GenericSpider) -> None:
        self.spider = spider
        self.run = spider.run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, GenericSpider)
        return cls(crawler.spider)


class CleanPipeline:
    def process_item(self, item: Any) -> Any:
        adapter = ItemAdapter(item)
        adapter["raw"] = cleaned(adapter["raw"])
        if "title" not in adapter["raw"]:
            raise DropItem("its title holds no printable text")
        return item


class NormalizePipeline(_SitePipeline):
    def process_item(self, item: Any) -> Any:
        adapter = ItemAdapter(item)
        adapter["normalized"] = self.run.normalizer.normalize(
            adapter["raw"], adapter["listing_set"], self.run.frontier.now
        )
        return item


class StorePipeline(_SitePipeline):
    def process_item(self, item: Any) -> Any:
        self.run.add(item)
        return item

    def close_spider(self) -> None:
        finish_run(self.run)


class FeedPipeline(_SitePipeline):
    def close_spider(self) -> None:
        # Scrapy closes pipelines in no set order, and feeds may only show what has been judged.
        finish_run(self.run)
        # A node's finds are published by the machine that handed it the job.
        if not self.run.can_write or self.run.home.snapshot:
            return
        try:
            report = publish(self.run.home)
        except (OSError, PeeweeException, UserError) as error:
            fail_afterwards(self.run, f"the feeds could not be written. {error}")
            return
        self.spider.closing_notes.append(
            f"{counted(report.feeds, 'feed')}, {counted(report.written, 'file')} written: {report.index}"
        )
        if report.notice:
            self.spider.closing_notes.append(report.notice)
        self.spider.closing_notes += report.mistakes
        send_digests(self.run.home)
