"""Walking newest-first listings only as far as they show something new."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.listings.pager_links import PagerLinks
from coursecrawl.crawling.pages import DAY, Page
from coursecrawl.fetch.site_urls import Role

# A cached listing may show an item days after a sidebar did; so long, the item stays new to that listing.
LISTING_LAG = 7 * DAY


class Shown(NamedTuple):
    """What one listing page shows."""

    items: Counter[int]
    """How often it links to each item."""
    pager: PagerLinks


@dataclass
class _Walk:
    first: Page
    visited: set[int] = field(default_factory=set)
    first_items: set[int] = field(default_factory=set)
    fewest_links: dict[int, int] = field(default_factory=dict)
    """For each item met so far, the fewest links to it on any one page that had some."""


class ListingRefresh:
    """A listing's first page stays pending until its walk is complete, so a killed walk is walked again."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._shown: dict[int, Shown] = {}
        self._waiting: defaultdict[int, list[_Walk]] = defaultdict(list)
        self.pages: set[int] = set()
        """The later pages that were fetched only because a walk came to them."""
        self.strangers = 0
        """Listings that no longer show a single item that was known before."""

    def begin(self, first: Page, shown: Shown) -> None:
        if first.walked is None:
            # On a first visit all later pages are queued, and stay pending until they are read.
            first.walked = {"first_run": self._frontier.run.id, "at": self._frontier.now, "seen": []}
            self._frontier.finish(first)
        else:
            self._advance(_Walk(first, first_items=set(shown.items)), first, shown)

    def arrive(self, page: Page, shown: Shown) -> None:
        self._shown[page.key] = shown
        for walk in self._waiting.pop(page.key, ()):
            self._advance(walk, page, shown)

    def end_at(self, page: Page) -> None:
        """The page is gone, or leads elsewhere, so its listing ends before it."""
        self.arrive(page, Shown(Counter(), PagerLinks(())))

    def _advance(self, walk: _Walk, page: Page, shown: Shown) -> None:
        while True:
            walk.visited.add(page.key)
            target = shown.pager.next_page(walk.visited) if self._shows_news(walk, page, shown.items) else None
            following = self._frontier.pages.get(target.key) if target else None
            if following is None or following.role is not Role.OLDER:
                self._complete(walk)
                return
            if following.key not in self._shown:
                self._waiting[following.key].append(walk)
                if not following.queued:
                    # A 304 would only say that a killed run saw this page, not that its walk went on.
                    self._frontier.reopen(following)
                    self.pages.add(following.key)
                    self._frontier.queue(following)
                return
            page, shown = following, self._shown[following.key]

    def _shows_news(self, walk: _Walk, page: Page, items: Counter[int]) -> bool:
        assert walk.first.walked is not None
        seen = set(walk.first.walked["seen"])
        # A sidebar or pinned row repeats on every page; an item is listed here only if it has a link beyond that.
        listed = [key for key, links in items.items() if links > walk.fewest_links.get(key, 0)]
        for key, links in items.items():
            walk.fewest_links[key] = min(links, walk.fewest_links.get(key, links))
        if page is not walk.first and len(walk.visited) == 2 and set(items) == walk.first_items:
            return True  # The first page again, under another address.
        return any(key not in seen and self._is_recent(key, walk.first) for key in listed)

    def _is_recent(self, key: int, first: Page) -> bool:
        assert first.walked is not None
        item = self._frontier.pages.get(key)
        if item is None:
            return False
        return bool(item.found_run > first.walked["first_run"] and item.found_at > first.walked["at"] - LISTING_LAG)

    def _complete(self, walk: _Walk) -> None:
        first, pages = walk.first, self._frontier.pages
        assert first.walked is not None
        met = [pages[key] for key in walk.fewest_links if key in pages]
        self.strangers += bool(met) and all(item.found_run == self._frontier.run.id for item in met)
        first.walked["at"] = self._frontier.now
        first.walked["seen"] = [
            key for key in {*first.walked["seen"], *walk.fewest_links} if self._is_recent(key, first)
        ]
        self._frontier.finish(first)
