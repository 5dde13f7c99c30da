"""What each answer of the site means for its page."""

from collections.abc import Callable

from scrapy import Request
from scrapy.http import Response

from coursecrawl.crawling.counts import RunCounts
from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.item_pages import GONE, ItemPageReader
from coursecrawl.crawling.listings.links import PageLink
from coursecrawl.crawling.listings.reader import ListingReader
from coursecrawl.crawling.pages import MISSES_UNTIL_GONE, Page
from coursecrawl.crawling.traps import Traps
from coursecrawl.extract.challenges import CAPTCHA, may_be_challenge
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import Document
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.documents import document_of
from coursecrawl.fetch.errors import (
    Abandoned,
    Dropped,
    Forbidden,
    NotFetched,
    OffSite,
    explain,
    refuse_unless_usable,
    status_text,
)
from coursecrawl.fetch.site_urls import Role, without_visitor
from coursecrawl.items import Find, Raw

LinksOf = Callable[[Response], list[PageLink]]
"""The links that the spider's Rules take from a response."""


class ResponseReader:
    def __init__(
        self,
        client: SiteClient,
        frontier: Frontier,
        tally: RunCounts,
        links_of: LinksOf,
        full: bool,
        after_failure: bool,
    ) -> None:
        self._client = client
        self._frontier = frontier
        self._tally = tally
        self._links_of = links_of
        self._after_failure = after_failure
        self.traps = Traps(client.addresses)
        self.listings = ListingReader(client, frontier, self.traps, tally, full)
        self.resources = ItemPageReader(client, frontier, tally)
        self._attachments = None
        if client.rule.attachments:
            from coursecrawl.crawling.attachments import AttachmentFetcher

            self._attachments = AttachmentFetcher(client, client.rule.attachments, tally)
        self.missing: list[Page] = []
        """Pages that answered 404 or 410."""
        self.live: set[int] = set()
        """Pages that gave a resource."""
        self.failed_starts: dict[Page, str] = {}
        self.is_over_limit = self.has_met_captcha = False
        self._requested = 0

    def close(self) -> None:
        if self._attachments:
            self._attachments.close()

    def before_request(self, request: Request) -> None:
        """Raise Dropped for a page that is not to be fetched after all."""
        page: Page = request.meta["page"]
        if "redirect_urls" in request.meta:
            request.meta["page"] = self._redirected(page, request.url)
            request.meta.setdefault("came_from", page)
        elif "counted" not in request.meta:
            if page.requested or self.traps.holds(page):
                raise Dropped
            if self._requested >= self._client.rule.crawl.max_pages:
                self.is_over_limit = True
                raise Dropped
            request.meta["counted"] = page.requested = True
            self._requested += 1

    def leave_out(self, page: Page) -> None:
        """The page is not fetched in this run, and no walk waits for it."""
        self.listings.walks.end_at(page)

    def validators(self, page: Page) -> dict[str, str]:
        if self._client.is_copy or page.pending or page.detail("post") is not None:
            return {}
        known = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
        return {name: value for name, value in known.items() if value}

    async def answered(self, response: Response) -> list[Find]:
        page: Page = response.meta["page"]
        rule = self._client.rule
        self._tally.counts["pages"] += 1
        if response.status == 304 and (page.etag or page.last_modified):
            self._tally.counts["not_modified"] += 1
            self._tally.evidence["confirmed"] += page.role is Role.ITEM and page.productive
            self.live.add(page.key)
            self._frontier.finish(page)
            return []
        if page.is_turned_to and (response.status in GONE or (response.status == 400 and not rule.paging.cursor)):
            # The listing has ended.
            self._leave(page)
            self._frontier.forget([page])
            return []
        if response.status in GONE:
            self._gone(page, response.status)
            return []
        document = None if rule.feeds and page.role is not Role.ITEM else document_of(response, rule)
        refuse_unless_usable(response, document.source if document else "")
        self._tally.evidence["tried"] += self._counts(page)
        self._keep_validators(page, response)
        if page.role is Role.ITEM:
            return await self._read_resource(page, document, response)
        return await self._read_listing(page, document, response)

    async def failed(self, page: Page, error: BaseException) -> list[Find]:
        if isinstance(error, Dropped):
            return []
        if isinstance(error, Forbidden | OffSite) and (row := page.detail("row")) and "title" in row:
            # Its page is not ours to read, but its row is a resource all the same.
            return await self._items(page, page.url, row, page)
        cause = explain(error)
        if page.key in self._frontier.starts:
            self.failed_starts[page] = cause
        if page.key in self._frontier.starts or not isinstance(error, Abandoned):
            self._tally.problem(cause, page.url)
        if isinstance(error, Abandoned):
            return []
        if isinstance(error, Forbidden):
            self._tally.counts["forbidden"] += 1
            return []
        self._tally.counts["failed"] += 1
        if isinstance(error, OffSite):
            self._lost(page)
        elif self._counts(page):
            self._tally.evidence.update(tried=1, refused=1)
        self._frontier.fail(page)
        return []

    def _counts(self, page: Page) -> bool:
        """A page that always fails would, once it is all that a refresh fetches, look like a broken site."""
        return self._after_failure or not page.failures

    def _keep_validators(self, page: Page, response: Response) -> None:
        # The page stays pending until it is dealt with, and a pending page is asked for without validators.
        page.pending, page.missing, page.misses = True, False, 0
        usable = not self._client.is_copy and "redirect_urls" not in response.meta
        page.etag, page.last_modified = (
            (response.headers.get(name) or b"").decode("ascii", "ignore")[:200] or None if usable else None
            for name in ("ETag", "Last-Modified")
        )

    async def _read_listing(self, page: Page, document: Document | None, response: Response) -> list[Find]:
        if isinstance(document, HtmlPage) and page.key in self._frontier.starts:
            self.resources.site_wide.learn_from_start(document)
        items, links = [], self._links_of(response) if document else []
        for row_page, raw in self.listings.read(page, response, document, links):
            try:
                if self._is_resource(row_page, raw, document):
                    items += await self._items(row_page, row_page.url, raw, row_page)
            except NotFetched as error:
                await self.failed(row_page, error)
        if (not page.productive or page in self.listings.emptied) and document and may_be_challenge(document.source):
            self.has_met_captcha = True
        return items

    async def _read_resource(self, page: Page, document: Document | None, response: Response) -> list[Find]:
        responses = {document: response} if document else {}
        raw, parts, own_urls = await self.resources.read(page, document, responses)
        if own_urls:
            # A 304 for the first page would say nothing of the others.
            page.etag = page.last_modified = None
        queued = [
            each
            for part in parts
            for each in self.listings.follow_item_links(page, part, self._links_of(responses[part]), own_urls)
        ]
        if not self._is_resource(page, raw, document):
            return []
        if self.traps.is_echo(page, (page.url.partition("?")[0], repr(raw)), queued):
            self._tally.counts["duplicates"] += 1
            self._frontier.finish(page)
            return []
        return await self._items(page, without_visitor(response.url), raw, response.meta.get("came_from", page))

    def _is_resource(self, page: Page, raw: Raw, document: Document | None) -> bool:
        if self.resources.is_resource(page, raw, document.encoding if document else "utf-8", self._counts(page)):
            return True
        if page.role is Role.ITEM and document and may_be_challenge(document.source):
            raise NotFetched(CAPTCHA)
        self._tally.counts["no_resource"] += 1
        self._lost(page)
        self._frontier.finish(page)
        return False

    async def _items(self, page: Page, url: str, raw: Raw, came_from: Page) -> list[Find]:
        item = await self.resources.identify(page, url, raw, came_from)
        if item is None:
            self._frontier.finish(page)
            return []
        if self._attachments:
            await self._attachments.attach(item)
        self.live.add(page.key)
        return [item]

    def _lost(self, page: Page) -> None:
        if page.role is Role.ITEM and page.productive:
            self._tally.evidence.update(rechecked=1, lost=1)

    def _gone(self, page: Page, status: int) -> None:
        self._tally.counts["missing"] += 1
        if page.key in self._frontier.starts:
            self.failed_starts[page] = status_text(status)
            self._tally.problem(status_text(status), page.url)
        if page.role is Role.ITEM and page.productive and not page.misses and not self._client.is_copy:
            self._tally.evidence.update(rechecked=1, vanished=1)
        self.missing.append(page)
        page.missing = not self._client.is_copy
        self._frontier.reopen(page)
        if page.misses >= MISSES_UNTIL_GONE:
            self._frontier.finish(page)
        self.listings.walks.end_at(page)

    def _redirected(self, page: Page, url: str) -> Page:
        """The page that a redirect leads to, which is fetched only once however many addresses lead there."""
        frontier, secrets = self._frontier, self._client.secrets
        if self._client.is_login_page(url):
            return page
        target = self._client.addresses.target(secrets.redact(url) if secrets else url)
        if target is None or target.key == page.key:
            if target:
                page.url = target.url
            return page
        if page.role is not Role.ITEM:
            other = frontier.pages.get(target.key)
            if other is not None and other.queued and page.key not in frontier.starts:
                raise self._leave(page)
            if target.role is not Role.ITEM and (other is None or not other.queued):
                # The page is read under the address that led to it.
                other = frontier.admit(target, page)
                other.queued = True
                frontier.finish(other)
            return page
        if target.role is not Role.ITEM:
            self._lost(page)
            raise self._leave(page)
        other = frontier.admit(target, page)
        if other.fetched_at is None:
            other.backfill = other.backfill or page.backfill
        other.details = other.details or page.details
        other.claims = list({*(other.claims or ()), *(page.claims or ())}) or None
        frontier.changed(other)
        if other.queued and not page.productive:
            raise self._leave(page)
        other.queued = True
        page.productive = False
        frontier.finish(page)
        return other

    def _leave(self, page: Page) -> Dropped:
        self._frontier.finish(page)
        self.listings.walks.end_at(page)
        return Dropped()
