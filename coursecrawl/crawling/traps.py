"""Noticing a pattern that leads on for ever, as a calendar or a session id in URLs does."""

from collections import defaultdict
from collections.abc import Hashable

from coursecrawl.crawling.pages import Page
from coursecrawl.fetch.site_urls import SiteUrls

MAX_ECHOES_IN_A_ROW = 50
MAX_ECHOES = 2_000


class Traps:
    """An echo is a new address that shows only what another page of this run has shown."""

    def __init__(self, addresses: SiteUrls) -> None:
        self._addresses = addresses
        self._contents: set[int] = set()
        self._echoes: defaultdict[str, list[Page]] = defaultdict(list)
        self._chain: dict[int, int] = {}
        self.sprung: dict[str, list[Page]] = {}
        """The echoes of each pattern that is no longer followed."""

    def is_echo(self, page: Page, content: Hashable, leads_to: list[Page]) -> bool:
        digest = hash(content)
        if digest not in self._contents or page.fetched_at is not None:
            self._contents.add(digest)
            return False
        pattern = self._addresses.pattern_of(page.url)
        echoes = self._echoes[pattern]
        echoes.append(page)
        in_a_row = self._chain.get(page.key, 0) + 1
        self._chain.update((child.key, in_a_row) for child in leads_to)
        if in_a_row >= MAX_ECHOES_IN_A_ROW or len(echoes) >= MAX_ECHOES:
            self.sprung[pattern] = echoes
        return True

    def holds(self, page: Page) -> bool:
        """Whether the page is a new one of a pattern that has proved endless."""
        return bool(self.sprung) and page.fetched_at is None and self._addresses.pattern_of(page.url) in self.sprung

    def message(self) -> str | None:
        for pattern, echoes in self.sprung.items():
            return (
                f"{pattern} leads to endless pages with nothing new, such as {echoes[-1].url} (a calendar, or a "
                "session id in the address). Narrow the pattern, add a links.deny pattern, or give items an id group."
            )
        return None
