"""What a run does with a resource's page."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from scrapy.http import Response

from coursecrawl.crawling.counts import RunCounts
from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.pages import Page
from coursecrawl.crawling.repeated_metadata import RepeatedMetadata
from coursecrawl.extract.garbling import is_garbled
from coursecrawl.extract.resource import ResourceExtractor, ResourceReading
from coursecrawl.extract.scopes import Document
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.documents import document_of
from coursecrawl.fetch.errors import NotFetched, status_text
from coursecrawl.fetch.site_urls import Role
from coursecrawl.items import Find, Raw
from coursecrawl.store.models import Resource
from coursecrawl.text import clean_line

GONE = (404, 410)


class ItemPageReader:
    def __init__(self, client: SiteClient, frontier: Frontier, tally: RunCounts) -> None:
        self._client = client
        self._frontier = frontier
        self._tally = tally
        self._extractor = ResourceExtractor(client.rule)
        self._field_names = client.rule.field_names
        self.site_wide = RepeatedMetadata(frontier.site, self._field_names)
        stored = Resource.select(Resource.key, Resource.page_key).where(Resource.site == frontier.site)
        self._holders: dict[int, int] = dict(stored.tuples().iterator())
        """The page that each resource key belongs to."""
        self._titles: dict[int, int] = {}
        """For the pages that this run has read, a hash of the title."""
        self.lacking: defaultdict[str, list[Page]] = defaultdict(list)
        """For each of the rule's fields, the pages on which it found nothing."""

    async def read(self, page: Page, document: Document | None, responses: dict[Document, Response]) -> ResourceReading:
        row = page.detail("row")
        if document is None:
            # The row's link leads to a file.
            return ResourceReading({"downloads": [page.url]} | row if row else {}, [], [])
        return await self._extractor.read(
            document, partial(self._client.fetch_part, responses=responses), row, self.site_wide.values
        )

    def is_resource(self, page: Page, raw: Raw, encoding: str, counts: bool) -> bool:
        """`counts` says whether the page is evidence of the site's health."""
        title, evidence = raw.get("title"), self._tally.evidence
        garbled = bool(title and is_garbled(title, encoding))
        if counts:
            evidence.update(read=1, texts=bool(title), garbled=garbled)
            evidence.update(f"filled:{name}" for name in raw if title)
        if garbled:
            raise NotFetched("has garbled text, and was not stored")
        for name in self._field_names if title else ["title"]:
            if name not in raw:
                self.lacking[name].append(page)
        if title and page.role is Role.ITEM:
            self.site_wide.count(raw)
        return bool(title)

    async def identify(self, page: Page, url: str, raw: Raw, came_from: Page) -> Find | None:
        """The item with its key; None if it is another page's resource under a second address."""
        key = self._client.addresses.resource_key(page.url, page.detail("guid"))
        title = self._titles[page.key] = _title_hash(raw)
        if came_from is not page and key not in self._holders:
            self._move(came_from, key)
        holder = self._frontier.pages.get(self._holders.setdefault(key, page.key))
        if holder is not None and holder is not page and Role.ROW in (holder.role, page.role):
            # The rule has gained or lost its detail pages.
            if holder.detail("owner") and not holder.queued:
                self._frontier.forget([holder])
        elif holder is not None and holder is not page and holder is not came_from:
            holders_title = self._titles.get(holder.key) or await self._title_now(holder)
            if holders_title == title:
                self._tally.counts["duplicates"] += 1
                return None
            if holders_title is not None:
                self._tally.problem(
                    "has the id of another page, so it is identified by its address", f"{url} ({holder.url})"
                )
                key = page.key
        self._holders[key] = page.key
        return Find(url, raw, page.key, key, dict(self.listing_set(page.key) or {}))

    def listing_set(self, page_key: int) -> Mapping[str, str] | None:
        """The `set` values that the listings which show a page agree on; None for a page that is not known."""
        page, starts = self._frontier.pages.get(page_key), self._frontier.starts
        if page is None:
            return None
        agreed: dict[str, str | None] = {}
        for start in page.claims or ():
            for name, value in starts[start].set.items() if start in starts else ():
                agreed[name] = value if agreed.get(name, value) == value else None
        return {name: value for name, value in agreed.items() if value is not None}

    def _move(self, former: Page, key: int) -> None:
        """A resource whose page now redirects to a new address goes there, with its id."""
        former_key = self._client.addresses.resource_key(former.url, former.detail("guid"))
        if self._holders.get(former_key) == former.key:
            del self._holders[former_key]
            Resource.update(key=key).where(Resource.site == self._frontier.site, Resource.key == former_key).execute()

    async def _title_now(self, holder: Page) -> int | None:
        """Ask the page that holds a key whether it still does: it may have moved to the address that claims it."""
        response = await self._client.fetch_page(holder.url)
        if response.status in GONE or "redirect_urls" in response.meta:
            return None
        if response.status != 200:
            raise NotFetched(f"has the id of {holder.url}, which {status_text(response.status)}")
        document = document_of(response, self._client.rule)
        raw = self._extractor.read_page(document, holder.detail("row"), self.site_wide.values) if document else {}
        if "title" not in raw:
            return None
        self._titles[holder.key] = _title_hash(raw)
        return self._titles[holder.key]


def _title_hash(raw: Raw) -> int:
    return hash(clean_line(raw["title"]))
