"""What a run does with the links that it meets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from coursecrawl.crawling.addresses import Addresses, Role, Target
from coursecrawl.crawling.frontier import Frontier, Urgency
from coursecrawl.crawling.links import LinkSorter, PageLink
from coursecrawl.crawling.pagers import Pager
from coursecrawl.crawling.pages import MIN_AGE, Page
from coursecrawl.crawling.tally import Tally
from coursecrawl.crawling.traps import Traps
from coursecrawl.crawling.walks import Shown, Walks
from coursecrawl.extract.nodes import ancestors
from coursecrawl.extract.page import HtmlPage


class ListingReader:
    def __init__(self, frontier: Frontier, addresses: Addresses, traps: Traps, tally: Tally, full: bool) -> None:
        self._frontier = frontier
        self._sorter = LinkSorter(addresses)
        self._traps = traps
        self._tally = tally
        self._full = full
        self.walks = Walks(frontier)
        self.emptied: list[Page] = []
        """Listings that used to link to resources and no longer do. They stay pending until the run is judged."""

    def follow_item_links(self, page: Page, html: HtmlPage) -> list[Page]:
        """Queue the new pages that a resource's page links to."""
        return self._follow(page, self._sorter.unseen_targets(html), Urgency.STRAY)

    def read(self, page: Page, html: HtmlPage | None) -> None:
        links = self._sorter.all_links(html) if html else []
        first = self.first_page_of(page)
        pager = Pager(links)
        later = self._claim_later_pages(page, first, pager)
        # On a refresh, only the walk decides which later pages are fetched.
        left_to_walk = later if not self._is_first_reading(page, first) else set()
        for target in left_to_walk:
            self._note(self._frontier.pages[target.key])
        queued = self._follow(page, (link.target for link in links if link.target not in left_to_walk), Urgency.USUAL)
        items = [link for link in links if link.target.role is Role.ITEM]
        if first.key in self._frontier.starts:
            self._claim_items(first, items)
        shown = Shown(Counter(link.target.key for link in items), pager)
        self._traps.is_echo(page, frozenset(shown.items), queued)
        if self._has_emptied(page, bool(items)):
            return
        if page.role is Role.OLDER:
            self._frontier.finish(page)
            self.walks.arrive(page, shown)
        else:
            self._frontier.changed(page)
            page.pending = True
            self.walks.begin(page, shown)

    def first_page_of(self, page: Page) -> Page:
        return self._frontier.pages.get(page.listing or 0, page)

    def _is_first_reading(self, page: Page, first: Page) -> bool:
        return self._full or (page.fetched_at is None and (page is first or page.key not in self.walks.pages))

    def _follow(self, parent: Page, targets: Iterable[Target], urgency_of_older: Urgency) -> list[Page]:
        frontier, queued = self._frontier, []
        for target in targets:
            page = frontier.admit(target, parent)
            if page.queued:
                continue
            if page.misses and frontier.now - (page.fetched_at or 0) >= MIN_AGE:
                page.pending = True  # It is gone but linked to, so it may be back.
            if page.pending:
                frontier.queue(page, urgency_of_older if page.role is Role.OLDER else Urgency.USUAL)
                queued.append(page)
        return queued

    def _claim_later_pages(self, page: Page, first: Page, pager: Pager) -> set[Target]:
        """Tie the pager's pages to their listing, and return the `older` ones among them."""
        own = [target for target in pager.own_pages({page.key, first.key}) if target.key not in self._frontier.starts]
        for target in own:
            later = self._frontier.admit(target, page)
            # A start URL's claim goes first, since its `set` depends on it.
            has_better_claim = first.key in self._frontier.starts and later.listing not in self._frontier.starts
            if later is not first and later.listing != first.key and (later.listing is None or has_better_claim):
                later.listing = first.key
                self._frontier.changed(later)
        return {target for target in own if target.role is Role.OLDER}

    def _note(self, later: Page) -> None:
        """A growing listing gains a last page, which holds only old items and so can wait for its recheck."""
        if not later.queued:
            later.pending = False

    def _claim_items(self, start: Page, items: Sequence[PageLink]) -> None:
        for link in items:
            item = self._frontier.pages[link.target.key]
            if start.key not in (item.claims or ()) and not _is_in_menu(link):
                item.claims = [*(item.claims or ()), start.key]
                self._frontier.changed(item)

    def _has_emptied(self, page: Page, has_items: bool) -> bool:
        # Only first pages count, since a listing's last pages come and go.
        if page.role is Role.FOLLOW and page.productive:
            self._tally.evidence["listings"] += 1
            if not has_items:
                self._tally.evidence["emptied"] += 1
                self.emptied.append(page)
                self._frontier.reopen(page)
                return True
        page.productive = has_items
        return False


def _is_in_menu(link: PageLink) -> bool:
    return link.node is not None and any(above.tag in ("nav", "aside") for above in islice(ancestors(link.node), 12))
