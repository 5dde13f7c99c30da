"""Walking a listing's later pages only as far as it has changed.

Whether it is sorted by date or by update time, all that is new comes before the rows that its first page had last time.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from coursecrawl.crawling.frontier import Frontier, Urgency
from coursecrawl.crawling.listings.memory import ListingMemory
from coursecrawl.crawling.listings.pager_links import PagerLinks
from coursecrawl.crawling.pages import Page
from coursecrawl.fetch.site_urls import Role

MAX_QUIET_PAGES = 25
"""A walk ends after so many pages in a row with nothing unknown, even if it has not met the former rows."""
MAX_LEFT_ROWS = 50
MAX_SHORT_WALKS = 3
IN_ORDER = 3
"""So many former rows in their former order are no chance, even where edits move rows to the top."""


class Shown(NamedTuple):
    rows: list[int]
    pager: PagerLinks


@dataclass
class _Walk:
    first: Page
    memory: ListingMemory
    rows: list[int]
    pager: PagerLinks
    """Of the last page that could be read."""
    places: dict[int, int]
    """The former rows, each with its place."""
    visited: set[int] = field(default_factory=set)
    seen: set[int] = field(default_factory=set)
    met: set[int] = field(default_factory=set)
    """The former rows among those seen."""
    streak: list[int] = field(default_factory=list)
    """The places of the latest rows, as far back as they are former rows in their former order."""
    has_passed: bool = False
    """Whether it is past the point at which news can be."""
    has_met_known: bool = False
    quiet_pages: int = 0
    has_gap: bool = False

    def meet(self, place: int | None, living: int) -> None:
        """`place` is the row's former one, and `living` how many former rows are not known to be gone."""
        if place is None:
            self.streak = []
            return
        self.streak = [*self.streak, place] if self.streak and place > self.streak[-1] else [place]
        # Pinned rows keep their order too, but at the top.
        if len(self.streak) >= min(IN_ORDER, living) and (place + 1) * 2 > len(self.places):
            self.has_passed = True


class ListingRefresh:
    """A listing's first page stays pending until its walk is complete, so a killed walk is walked again."""

    def __init__(self, frontier: Frontier, has_unread_listings: bool) -> None:
        self._frontier = frontier
        self._has_unread_listings = has_unread_listings
        self._shown: dict[int, Shown | bool] = {}
        """For a page that could not be read, whether it is still owed."""
        self._waiting: defaultdict[int, list[_Walk]] = defaultdict(list)
        self._left: list[Page] = []
        self.pages: set[int] = set()
        """The later pages that were fetched only because a walk came to them."""
        self.never_news: set[int] = set()
        """Rows that only a wider rule has brought in."""
        self.strangers = 0
        """Listings that no longer show a single item that was known before."""

    def is_under_way(self) -> bool:
        """Whether a walk, or the recheck of a row that has left its listing, has yet to end."""
        self._left = [page for page in self._left if page.pending and page.key not in self._shown]
        return bool(self._waiting or self._left)

    def begin(self, first: Page, memory: ListingMemory, shown: Shown) -> None:
        places = {key: place for place, key in enumerate(memory.rows or ())}
        walk = _Walk(first, memory, shown.rows, shown.pager, places)
        last_shown = max((places[key] for key in shown.rows if key in places), default=0)
        self._recheck([key for key in (memory.rows or ())[:last_shown] if key not in shown.rows])
        self._advance(walk, first, shown)

    def arrive(self, page: Page, shown: Shown | bool) -> None:
        self._shown[page.key] = shown
        for walk in self._waiting.pop(page.key, ()):
            self._advance(walk, page, shown)

    def end_at(self, page: Page) -> None:
        """The listing ends before this page."""
        self.arrive(page, Shown([], PagerLinks(())))

    def pass_over(self, page: Page, is_owed: bool) -> None:
        """The page cannot be read in this run. A walk goes on behind it, if the page before it shows the way."""
        if page.key not in self._shown:
            self.arrive(page, is_owed)

    def _advance(self, walk: _Walk, page: Page, shown: Shown | bool) -> None:
        while True:
            walk.visited.add(page.key)
            if isinstance(shown, Shown):
                walk.pager, goes_on = shown.pager, self._read_rows(walk, page, shown.rows)
            else:
                walk.has_gap, walk.quiet_pages = walk.has_gap or shown, walk.quiet_pages + MAX_QUIET_PAGES // 3 + 1
                goes_on = walk.quiet_pages < MAX_QUIET_PAGES
            target = walk.pager.next_page(walk.visited) if goes_on else None
            following = self._frontier.pages.get(target.key) if target else None
            if following is None or following.role is not Role.OLDER:
                self._complete(walk)
                return
            if following.key not in self._shown:
                self._waiting[following.key].append(walk)
                if not following.queued:
                    self.pages.add(following.key)
                    # A 304 would only say that a killed run saw this page, not that its walk went on.
                    self._frontier.reread(following, Urgency.FIRST)
                return
            page, shown = following, self._shown[following.key]

    def _read_rows(self, walk: _Walk, page: Page, rows: list[int]) -> bool:
        """Mark the news among the rows. Say whether the next page may have more."""
        if page is not walk.first and len(walk.visited) == 2 and rows == walk.rows:
            return True  # The first page again, under another address.
        memory, frontier = walk.memory, self._frontier
        is_unsure = memory.unsure_until > frontier.now
        # A hub's longest list may be a random one, which then shows what the unread listings hold.
        is_random = self._has_unread_listings and not memory.has_later_pages and walk.places.keys().isdisjoint(rows)
        # Pinned rows come again on every page.
        rows, has_unknown = [key for key in rows if key not in walk.seen], False
        walk.seen.update(rows)
        living = len(walk.met) + len(self._unmet(walk))
        for item in filter(None, map(frontier.pages.get, rows)):
            is_unknown = item.found_run > memory.run and item.key not in walk.places and self._is_unread(item, memory)
            if item.key in walk.places:
                walk.met.add(item.key)
            elif is_unknown and not (is_random or (is_unsure and walk.has_passed) or item.key in self.never_news):
                item.backfill = False
                item.note(stray=None)
                frontier.changed(item)
            if (item.trouble or item.detail("moved")) and item.key not in walk.places and not walk.has_passed:
                has_unknown = has_unknown or bool(item.detail("moved"))
                frontier.reread(item)  # It is listed again, so it may be back.
            has_unknown = has_unknown or is_unknown
            walk.has_met_known = walk.has_met_known or item.found_run != frontier.run.id
            walk.meet(walk.places.get(item.key), living)
            walk.has_passed = walk.has_passed or not (living or is_unknown)
        walk.quiet_pages = 0 if has_unknown else walk.quiet_pages + 1
        is_unsettled = bool(self._unmet(walk)) or (bool(rows) and not walk.has_passed)
        return has_unknown or (is_unsettled and walk.quiet_pages < MAX_QUIET_PAGES)

    def _is_unread(self, item: Page, memory: ListingMemory) -> bool:
        """Where the former rows are not known, only what this run found is new."""
        return memory.rows is not None or item.found_run == self._frontier.run.id

    def _unmet(self, walk: _Walk) -> list[int]:
        pages = self._frontier.pages
        return [key for key in walk.places if key not in walk.met and key in pages and not self._is_gone(pages[key])]

    def _is_gone(self, page: Page) -> bool:
        return page.missing or not (page.productive or page.pending)

    def _recheck(self, keys: list[int]) -> None:
        """A row that has left its place may be deleted, or at a new address."""
        for page in filter(None, map(self._frontier.pages.get, keys[:MAX_LEFT_ROWS])):
            if page.productive and not page.trouble and self._frontier.may_queue(page):
                self._frontier.reread(page, Urgency.FIRST)
                self._left.append(page)

    def _complete(self, walk: _Walk) -> None:
        first, memory, frontier = walk.first, walk.memory, self._frontier
        unmet = self._unmet(walk) if memory.has_later_pages else []
        if not walk.has_gap:
            self.strangers += bool(walk.rows and walk.places) and not walk.has_met_known
            self._recheck(unmet)
        # What looked like the listing's end may have been a notice that nothing else gave away.
        is_short = len(unmet) * 2 > len(walk.places) and memory.short_walks < MAX_SHORT_WALKS
        memory.short_walks = memory.short_walks + (not walk.has_gap) if is_short else 0
        frontier.finish(first)
        if walk.has_gap or is_short:
            frontier.reopen(first)
        else:
            memory.rows, memory.run = walk.rows, frontier.run.id
        memory.keep_in(first)
