"""Which pages a run fetches, and in what order."""

import math
from collections.abc import Iterable
from enum import IntEnum

from peewee import chunked

from coursecrawl.crawling.pages import MISSES_UNTIL_GONE, Page, load_pages, save_pages
from coursecrawl.fetch.site_urls import Role, SiteUrls, Target
from coursecrawl.store.crawl_models import KnownPage, Run
from coursecrawl.store.models import Site

_LISTINGS_FIRST = (Role.FOLLOW, Role.OLDER, Role.ITEM)


class Urgency(IntEnum):
    STRAY = -1
    """A page met outside its listing, which should get the chance to claim it or give its row first."""
    USUAL = 0
    START = 1


class Frontier:
    def __init__(self, site: Site, run: Run, addresses: SiteUrls, max_depth: int | None) -> None:
        self._max_depth = math.inf if max_depth is None else max_depth
        self.site = site
        self.run = run
        self.now: int = run.started
        self.starts = addresses.starts
        self.pages = load_pages(site)
        self._ready: list[tuple[Page, Urgency]] = []
        self._unsaved: dict[int, Page] = {}
        self._forgotten: list[int] = []

    def seed(self) -> None:
        """Queue the start URLs, then what earlier runs left undone, then the listings that have waited longest."""
        starts = [self.admit(start.target, None) for start in self.starts.values()]
        undone = sorted((page for page in self.pages.values() if page.pending), key=lambda page: page.failures)
        listings = [
            page for page in self.pages.values() if page.role is Role.FOLLOW and page.misses < MISSES_UNTIL_GONE
        ]
        listings.sort(key=lambda page: page.fetched_at or 0)
        for pages, urgency in ((starts, Urgency.START), (undone, Urgency.USUAL), (listings, Urgency.USUAL)):
            for page in pages:
                self.queue(page, urgency)

    def admit(self, target: Target, parent: Page | None) -> Page:
        """The known page behind a link, or a new one that is noted as pending."""
        page = self.pages.get(target.key)
        if page is None:
            # What a listing shows on its first visit is as old as the listing is.
            backfill = parent is None or not self.site.walked or (parent.backfill and parent.fetched_at is None)
            depth = parent.depth + 1 if parent else 0
            page = Page(target.key, target.url, target.role, True, backfill, depth, self.now, self.run.id)
            if target.post is not None:
                page.note(post=target.post)
            self.pages[page.key] = self._unsaved[page.key] = page
        elif page.depth > (depth := parent.depth + 1 if parent else 0):
            page.depth = depth
            self._unsaved[page.key] = page
        return page

    def may_queue(self, page: Page) -> bool:
        return not page.queued and page.depth <= self._max_depth and page.role is not Role.ROW

    def queue(self, page: Page, urgency: Urgency = Urgency.USUAL) -> None:
        if self.may_queue(page):
            page.queued = True
            self._ready.append((page, urgency))

    def promote(self, page: Page, promise: float) -> None:
        """A better link to a waiting page queues it again further up. Whichever request comes second is dropped."""
        if page.pending and not page.requested and round(promise, 4) > page.detail("promise", 0):
            page.note(promise=round(promise, 4))
            self._unsaved[page.key] = page
            if page.queued and page.role is not Role.ROW:
                self._ready.append((page, Urgency.USUAL))

    def take(self) -> list[tuple[Page, Urgency]]:
        """The pages that were queued since the last call, listings first."""
        ready, self._ready = self._ready, []
        return sorted(ready, key=lambda pair: _LISTINGS_FIRST.index(pair[0].role))

    def due(self, until_next_run: int) -> list[Page]:
        due = (page for page in self.pages.values() if page.is_due(self.now, until_next_run))
        return [page for page in due if self.may_queue(page) and not page.is_turned_to]

    def changed(self, page: Page) -> None:
        self._unsaved[page.key] = page

    def finish(self, page: Page) -> None:
        page.pending = False
        page.failures = 0
        page.fetched_at = self.now
        self._unsaved[page.key] = page

    def reopen(self, page: Page) -> None:
        """Have the page read again, by this run or the next."""
        page.pending = True
        page.etag = page.last_modified = None
        self._unsaved[page.key] = page

    def fail(self, page: Page) -> None:
        page.failures += 1
        self.reopen(page)

    def forget(self, pages: Iterable[Page]) -> None:
        for page in pages:
            del self.pages[page.key]
            self._forgotten.append(page.key)

    def save(self) -> None:
        for keys in chunked(self._forgotten, 500):
            KnownPage.delete().where(KnownPage.site == self.site, KnownPage.key.in_(keys)).execute()
        save_pages(self.site, [page for key, page in self._unsaved.items() if key in self.pages])
        self._forgotten.clear()
        self._unsaved.clear()
