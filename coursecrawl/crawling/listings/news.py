"""Whether a link leads to news, or to something that was there before we looked.

This is the first guess, made when a page is admitted. A walk can still find that the page is news.
"""

from collections.abc import Sequence

from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.listings.memory import ListingMemory
from coursecrawl.crawling.pages import MAX_AGE, YOUNG_FOR, Page, PageTrouble
from coursecrawl.crawling.rule_history import RuleHistory
from coursecrawl.fetch.site_urls import Role, Target


class Admission:
    def __init__(self, frontier: Frontier, history: RuleHistory, is_edited: bool) -> None:
        self._frontier = frontier
        self._history = history
        self._is_edited = is_edited
        unread = [page for page in frontier.pages.values() if self._is_unread_listing(page)]
        self.has_unread_listings = not frontier.site.walked or bool(unread)
        """While that is so, any link may lead to an old resource that those listings hold."""
        # Rows slip from an unread page to one that has been read, and are found there later.
        for first in filter(None, {frontier.pages.get(page.listing or 0) for page in unread}):
            self.doubt_later_pages(first)

    def doubt_later_pages(self, first: Page) -> None:
        if first.walked is not None:
            first.walked = first.walked | {"unsure_until": self._frontier.now + MAX_AGE}
            self._frontier.changed(first)

    def admit(self, target: Target, parent: Page) -> Page:
        is_new = target.key not in self._frontier.pages
        page = self._frontier.admit(target, parent, is_new and self._is_backfill(target, parent))
        if is_new and parent.role is Role.ITEM and not page.backfill:
            page.note(stray=True)
        elif parent.role is not Role.ITEM and page.detail("stray") and page.fetched_at is None:
            page.note(stray=None)
        return page

    def is_wider(self, target: Target, parent: Page) -> bool:
        """Whether the rule would not have followed this link when it last read the parent."""
        version = parent.detail("old_rule")
        if version is None and self._is_edited and parent.fetched_at is None:
            version = self._history.former
        return version is not None and not self._history.led_to(version, target.url)

    def notice_new_form(self, page: Page, items: Sequence[Target]) -> None:
        """A listing whose links all need the edited rule shows that the site has changed its form of address."""
        if (version := page.detail("old_rule")) and ListingMemory.of(page).rows:
            wider = {target.key: self.is_wider(target, page) for target in items}
            # One stale link may be left.
            if sum(wider.values()) >= max(len(wider) - 1, 3):
                self._history.note_outgrown(version)

    def _is_backfill(self, target: Target, parent: Page) -> bool:
        if parent.fetched_at is None and (parent.backfill or (parent.role is Role.FOLLOW and not self._is_edited)):
            return parent.backfill  # What a page shows at its first reading is as old as the page is.
        first = self._frontier.pages.get(parent.listing or 0) if parent.role is Role.OLDER else None
        is_unsure = first is not None and ListingMemory.of(first).unsure_until > self._frontier.now
        return self.has_unread_listings or is_unsure or self.is_wider(target, parent)

    def _is_unread_listing(self, page: Page) -> bool:
        if page.fetched_at is not None or not (page.pending and page.backfill) or page.detail("left_out"):
            return False
        now = self._frontier.now
        may_come = (
            page.role is Role.OLDER and page.trouble_kind is not PageTrouble.GONE and page.troubled_for(now) < YOUNG_FOR
        )
        is_listing = page.role in (Role.FOLLOW, Role.OLDER) and self._frontier.may_queue(page)
        return is_listing and (may_come or not page.has_lasting_trouble(now))
