"""The one spider: `scrapy crawl generic -a site=NAME [-a full=1] [-a mirror=URL]`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from importlib.resources import files
from typing import Any, Self

from peewee import PeeweeException
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from scrapy.utils.asyncio import create_looping_call
from twisted.python.failure import Failure

from coursecrawl import __version__
from coursecrawl.crawling.frontier import Frontier, Urgency
from coursecrawl.crawling.pages import Page
from coursecrawl.crawling.report import logger, progress, summary
from coursecrawl.crawling.run import CrawlRun, open_run
from coursecrawl.errors import UserError
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.process import FAILED_STAT
from coursecrawl.fetch.site_urls import Role
from coursecrawl.home import Home
from coursecrawl.items import ResourceItem
from coursecrawl.sites.snapshots import home_for_job
from coursecrawl.sites.status import alert_on_change
from coursecrawl.store.crawl_models import Outcome
from coursecrawl.store.opening import open_database
from coursecrawl.text import did_you_mean

SAVE_EVERY = 1.0
_ARGUMENTS = ("site", "full", "mirror")
_SWITCH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}
# Far above what depth, retries and redirects add to a priority.
_URGENT = 10**9
_ROLES = (Role.FOLLOW, Role.OLDER, Role.ITEM)


class QueuedLinks:
    """A Rule's link extractor: the links of one role that the frontier has not seen before.

    The page was parsed, and its links matched against the rule file's regexes, in the callback.
    """

    def __init__(self, frontier: Frontier, role: Role) -> None:
        self._frontier = frontier
        self._role = role

    def extract_links(self, response: Response | None) -> list[tuple[Page, Urgency]]:
        return self._frontier.take(self._role)


class GenericSpider(CrawlSpider):
    name = "generic"

    client: SiteClient
    run: CrawlRun

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        for name in kwargs:
            # scrapyd adds arguments of its own, such as _job.
            if name not in _ARGUMENTS and not name.startswith("_"):
                raise UserError(
                    f"Unknown argument {name}; there are site, full and mirror.{did_you_mean(name, _ARGUMENTS)}"
                )
        if not kwargs.get("site"):
            raise UserError("Say which site to crawl: scrapy crawl generic -a site=NAME")
        if (full := _SWITCH.get(str(kwargs.get("full", "")).lower())) is None:
            raise UserError(f"full={kwargs['full']} is not understood. Write full=1 to recheck every page.")
        home = Home.locate(crawler.settings.get)
        if "_job" in kwargs and home.database_url:
            open_database(home)
            home = home_for_job(home)
        logger.debug("coursecrawl %s from %s", __version__, files("coursecrawl"))
        run = open_run(home, crawler, kwargs["site"], full, kwargs.get("mirror"))
        rules = [
            Rule(QueuedLinks(run.frontier, role), "parse_page", follow=True, errback="page_failed", name=role)  # type: ignore[arg-type]
            for role in _ROLES
        ]
        spider = super().from_crawler(crawler, client=run.client, run=run, rules=rules)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        crawler.signals.connect(spider._item_dropped, signals.item_dropped)
        return spider

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.closing_notes: list[str] = []
        self._started = time.monotonic()
        self._ticker = create_looping_call(self._tick)
        self._stopping: asyncio.Task[None] | None = None

    async def start(self) -> AsyncIterator[Request]:
        self._ticker.start(SAVE_EVERY, now=False)
        seeds, self.run.seeds = self.run.seeds, []
        for page, urgency in seeds:
            yield self._page_request(_ROLES.index(page.role), page, urgency)

    async def parse_page(self, response: Response) -> list[ResourceItem]:
        try:
            return await self.run.visits.answered(response)
        except UserError as error:
            self.run.fatal = str(error)
        except Exception as error:
            if not isinstance(error, IgnoreRequest):
                self.logger.debug("Cannot read %s", response.url, exc_info=True)
            return await self.run.visits.failed(response.meta["page"], error)
        return []

    async def page_failed(self, failure: Failure) -> list[ResourceItem | Request]:
        assert failure.value is not None
        if isinstance(failure.value, UserError):
            self.run.fatal = self.run.fatal or str(failure.value)
            self._stop_if_due()
            return []
        items = await self.run.visits.failed(failure.request.meta["page"], failure.value)  # type: ignore[attr-defined]
        return [*items, *self._requests_to_follow(None)]

    def _requests_to_follow(self, response: Response | None) -> Iterator[Request]:
        """CrawlSpider's own would skip all but HTML, and build each request twice."""
        for index, rule in enumerate(self._rules):
            for page, urgency in rule.link_extractor.extract_links(response):  # type: ignore[arg-type,misc]
                yield self._page_request(index, page, urgency)  # type: ignore[has-type]
        self._stop_if_due()

    def _page_request(self, rule_index: int, page: Page, urgency: Urgency) -> Request:
        return self.client.page_request(
            page.url,
            {"rule": rule_index, "page": page},
            page.detail("post"),
            headers=self.run.visits.validators(page),
            callback=self._callback,
            errback=self._errback,
            priority=urgency * _URGENT + self._rank(page) * 10,
        )

    def _rank(self, page: Page) -> int:
        order = self.client.rule.crawl.order
        return page.depth if order == "depth" else int(page.detail("promise", 0) * 10_000) if order == "best" else 0

    def _idle(self) -> None:
        if not self.run.fatal and not self.run.visits.is_over_limit and self.run.queue_more():
            for request in self._requests_to_follow(None):
                self.crawler.engine.crawl(request)
            raise DontCloseSpider

    def _item_failed(self, item: ResourceItem, failure: Failure) -> None:
        self.run.reject(item, repr(failure.value))

    def _item_dropped(self, item: ResourceItem, exception: Exception) -> None:
        self.run.reject(item, str(exception))

    def _tick(self) -> None:
        self.run.tally.counts["waiting"] = len(self.crawler.engine.scheduler or ())  # type: ignore[arg-type]
        self.run.save()
        progress.show(self.run.site.name, self.run.tally.counts)
        self._stop_if_due()

    def _stop_if_due(self) -> None:
        if self._stopping is None and (self.run.fatal or self.run.visits.is_over_limit):
            reason = "failed" if self.run.fatal else "max_pages"
            self._stopping = asyncio.create_task(self.crawler.engine.close_spider_async(reason=reason))

    def closed(self, reason: str) -> None:
        run = self.run
        if self._ticker.running:
            self._ticker.stop()
        if not run.client.mirror:
            with suppress(PeeweeException):
                alert_on_change(run.home, run.site, run.record)
        run.release_lock()
        progress.end(run.site.name)
        text = summary(run.site.name, run.record, len(run.tally.unknown_values), time.monotonic() - self._started)
        text = "\n  ".join([text, *self.closing_notes])
        is_done = run.record.outcome in (Outcome.HEALTHY, Outcome.INCOMPLETE) and reason != "shutdown"
        if is_done:
            logger.info(text)
        else:
            logger.error(text)
            self.crawler.stats.set_value(FAILED_STAT, True)
