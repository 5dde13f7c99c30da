"""What a run does with a listing, and with the links that it meets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from scrapy.http import Response

from coursecrawl.crawling.counts import RunCounts
from coursecrawl.crawling.frontier import Frontier, Urgency
from coursecrawl.crawling.listings.best_first import BestFirst
from coursecrawl.crawling.listings.links import PageLink
from coursecrawl.crawling.listings.pager_links import PagerLinks
from coursecrawl.crawling.listings.refresh import ListingRefresh, Shown
from coursecrawl.crawling.listings.rows import RowKeeper, RowSource
from coursecrawl.crawling.listings.rule_paging import RulePaging
from coursecrawl.crawling.pages import MIN_AGE, Page
from coursecrawl.crawling.traps import Traps
from coursecrawl.extract.nodes import ancestors
from coursecrawl.extract.scopes import Document
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.site_urls import Role, Target
from coursecrawl.items import Raw


class ListingReader:
    def __init__(self, client: SiteClient, frontier: Frontier, traps: Traps, tally: RunCounts, full: bool) -> None:
        self._client = client
        self._frontier = frontier
        self._row_source = RowSource(client.rule, client.addresses)
        self._traps = traps
        self._tally = tally
        self._full = full
        self.turner = RulePaging(client.rule, client.addresses, frontier)
        self.rows = RowKeeper(self._row_source, client.addresses, frontier)
        self.walks = ListingRefresh(frontier)
        self.guide: BestFirst | None = None
        self.emptied: list[Page] = []
        """Listings that used to show resources and no longer do. They stay pending until the run is judged."""

    def follow_item_links(
        self, page: Page, part: Document, links: Sequence[PageLink], own_urls: Sequence[str]
    ) -> list[Page]:
        """Queue the new pages that a resource links to. `own_urls` are its further pages, which are not resources."""
        queued = self._follow(page, (target for target, _ in links if target.url not in own_urls), is_listing=False)
        if self.guide:
            self._rank(part, links)
        return queued

    def _rank(self, parent: Document, links: Sequence[PageLink]) -> None:
        assert self.guide is not None
        for key, promise in self.guide.promise(parent, links).items():
            if page := self._frontier.pages.get(key):
                self._frontier.promote(page, promise)

    def read(
        self, page: Page, response: Response, document: Document | None, links: Sequence[PageLink]
    ) -> list[tuple[Page, Raw]]:
        """Queue what the listing leads to. Return its new and changed rows that are resources by themselves."""
        frontier = self._frontier
        first = frontier.pages.get(page.listing or 0, page)
        row_pages, fresh_rows = self.rows.admit(self._row_source.rows(response, document), page, first, response.url)
        row_links = [PageLink(Target(each.url, each.role, each.key), None) for each in row_pages]
        # Where the rule names the rows, any other link to an item is a sidebar's.
        items = row_links or [link for link in links if link.target.role is Role.ITEM]
        shown = Counter(link.target.key for link in items)
        turned_to = self.turner.turn(page, first, document, shown) if document else None
        pager = PagerLinks(links, turned_to)
        later = self._claim_later_pages(page, first, pager)
        queued = self._follow(page, (link.target for link in row_links), is_listing=True)
        if self._is_first_reading(page, first):
            queued += self._follow(page, later, is_listing=True)
        else:
            self._leave_to_walk(later)
        later_keys = {target.key for target in later}
        others = (link.target for link in links if link.target.key not in later_keys)
        queued += self._follow(page, others, is_listing=True)
        if self.guide and document:
            self._rank(document, [*links, *(PageLink(target, None) for target in later)])
        if first.key in frontier.starts:
            self._claim_items(first, items)
        self._traps.is_echo(page, frozenset(shown), queued)
        if not self._has_emptied(page, bool(items)):
            self._walk_on(page, Shown(shown, pager))
        return fresh_rows

    def _walk_on(self, page: Page, shown: Shown) -> None:
        if page.role is Role.OLDER:
            self._frontier.finish(page)
            self.walks.arrive(page, shown)
        else:
            page.note(read_through=None)
            self._frontier.changed(page)
            self.walks.begin(page, shown)

    def _is_first_reading(self, page: Page, first: Page) -> bool:
        """Whether all later pages are wanted. On a refresh, the walk decides."""
        is_unread = page.fetched_at is None and (page is first or page.key not in self.walks.pages)
        return self._full or is_unread or bool(page.detail("read_through"))

    def _follow(self, parent: Page, targets: Iterable[Target], is_listing: bool) -> list[Page]:
        frontier, queued = self._frontier, []
        for target in targets:
            page = frontier.admit(target, parent)
            if page.queued or page.role is Role.ROW:
                continue
            if page.misses and frontier.now - (page.fetched_at or 0) >= MIN_AGE:
                page.pending = True  # It is gone but linked to, so it may be back.
            if page.pending:
                lacks_row = page.role is Role.ITEM and self._client.rule.rows and not page.detail("row")
                is_stray = lacks_row or (page.role is Role.OLDER and not is_listing)
                frontier.queue(page, Urgency.STRAY if is_stray else Urgency.USUAL)
                queued.append(page)
        return queued

    def _claim_later_pages(self, page: Page, first: Page, pager: PagerLinks) -> list[Target]:
        """Tie the pager's pages to their listing, and return the `older` ones among them."""
        starts = self._frontier.starts
        own = [target for target in pager.own_pages({page.key, first.key}) if target.key not in starts]
        for target in own:
            later = self._frontier.admit(target, page)
            # A start URL's claim goes first, since its `set` depends on it.
            has_better_claim = first.key in starts and later.listing not in starts
            if later is not first and later.listing != first.key and (later.listing is None or has_better_claim):
                later.listing, later.depth = first.key, first.depth
                self._frontier.changed(later)
        return [target for target in own if target.role is Role.OLDER]

    def _leave_to_walk(self, later: Iterable[Target]) -> None:
        """A growing listing gains a last page, which holds only old items and so can wait for its recheck."""
        for page in (self._frontier.pages[target.key] for target in later):
            if not page.queued:
                page.pending = False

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
