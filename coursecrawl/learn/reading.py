"""The pages that learning looks at, each fetched once and as politely as a crawl would."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from scrapy.http import Response

from coursecrawl.errors import UserError
from coursecrawl.extract.scopes import Document
from coursecrawl.extract.urls import as_shown, resolve
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.documents import document_of
from coursecrawl.fetch.errors import NotFetched
from coursecrawl.fetch.one_off import fetch_page, run_one_off
from coursecrawl.fetch.site_urls import without_fragment
from coursecrawl.home import Home
from coursecrawl.learn.draft import Draft
from coursecrawl.rules.model import SiteRule
from coursecrawl.rules.sources import web_address

T = TypeVar("T")
ShowProgress = Callable[[str], None]


class PageReader:
    def __init__(self, client: SiteClient, progress: ShowProgress) -> None:
        self.client = client
        self.addresses = client.addresses
        self.responses: dict[str, Response] = {}
        self._progress = progress
        self._known: dict[str, Document | str] = {}

    async def required(self, url: str) -> Document:
        found = await self._outcome(url)
        if isinstance(found, str):
            raise UserError(f"{as_shown(url)} {found}.")
        return found

    async def optional(self, url: str) -> Document | None:
        found = await self._outcome(url)
        return None if isinstance(found, str) else found

    async def some(self, urls: Iterable[str], count: int) -> dict[str, Document]:
        """The first that can be read, by the address asked for. A site that answers little is not asked for long."""
        found: dict[str, Document] = {}
        for url in list(dict.fromkeys(urls))[: 2 * count]:
            if len(found) < count and (document := await self.optional(url)):
                found[url] = document
        return found

    async def _outcome(self, url: str) -> Document | str:
        if url not in self._known:
            self._progress(f"Reading {as_shown(url)}")
            try:
                response = self.responses[url] = await fetch_page(self.client, url)
                self._known[url] = document_of(response, self.client.rule) or "is a file, not a page"
            except NotFetched as error:
                self._known[url] = str(error)
                self._progress(f"  It {error}.")
        return self._known[url]


def with_reader(
    home: Home, rule: SiteRule, job: Callable[[PageReader], Awaitable[T]], mirror: str | None, progress: ShowProgress
) -> T:
    return run_one_off(home, rule, lambda client: job(PageReader(client, progress)), mirror)


def bare_rule(urls: Iterable[str], home: Home) -> SiteRule:
    """Enough of a rule to fetch from these addresses' hosts."""
    return Draft({"start_urls": list(map(as_start, urls)), "links": {"item": "^$"}}).rule(home)


def typed_url(text: str) -> str:
    """The address as a browser would send it."""
    try:
        url = resolve(web_address(text), text.strip())
    except ValueError as error:
        raise UserError(str(error)) from None
    if url is None:
        raise UserError(f"{text[:80]} is not a web address, or is too long.")
    return without_fragment(url)


def as_start(url: str) -> str:
    """In a start URL, braces would name a placeholder."""
    return url.replace("{", "%7B").replace("}", "%7D")
