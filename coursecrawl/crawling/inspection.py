"""What a rule makes of single pages, for `check` and the web preview."""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from scrapy.http import HtmlResponse, Response

from coursecrawl.crawling.addresses import Addresses, Role, without_fragment
from coursecrawl.crawling.client import SiteClient
from coursecrawl.crawling.documents import page_of
from coursecrawl.crawling.errand import fetch_page, run_errand
from coursecrawl.crawling.errors import NotFetched
from coursecrawl.crawling.links import anchors
from coursecrawl.errors import UserError
from coursecrawl.extract.cleaning import cleaned
from coursecrawl.extract.fields import FieldReader
from coursecrawl.extract.garbling import is_garbled
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.urls import resolve
from coursecrawl.home import Home
from coursecrawl.items import Raw
from coursecrawl.rules.loading import RuleFile
from coursecrawl.settings import DOWNLOAD_MAXSIZE
from coursecrawl.store.connection import open_database
from coursecrawl.store.models import Site
from coursecrawl.store.sites import normalizer_for_rule
from coursecrawl.text import one_line

UNMATCHED, OFF_SITE = "unmatched", "off-site"


@dataclass
class Inspection:
    page: str
    """As the user gave it."""
    error: str | None = None
    note: str | None = None
    """Why the page gives no resource."""
    raw: Raw = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    """The rule's fields that found nothing."""
    resources: list[dict[str, Any]] = field(default_factory=list)
    links: dict[str, list[str]] = field(default_factory=dict)


def is_address(page: str) -> bool:
    return page.lower().startswith(("http://", "https://"))


def inspect_pages(home: Home, rule_file: RuleFile, pages: Sequence[str], mirror: str | None = None) -> list[Inspection]:
    """Read each URL or saved file as a crawl would."""
    inspector = _Inspector(home, rule_file)
    if not any(map(is_address, pages)):
        return [inspector.of_file(page) for page in pages]

    async def job(client: SiteClient) -> list[Inspection]:
        return [await inspector.of_url(page, client) if is_address(page) else inspector.of_file(page) for page in pages]

    return run_errand(home, rule_file.rule, job, mirror)


def read_saved_page(name: str, url: str) -> Response:
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(DOWNLOAD_MAXSIZE + 1)
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}. Give a saved page, or a URL with http(s)://") from None
    if len(content) > DOWNLOAD_MAXSIZE:
        raise UserError(f"{name} is larger than a page may be ({DOWNLOAD_MAXSIZE >> 20} MB).")
    return HtmlResponse(url, body=content)


class _Inspector:
    def __init__(self, home: Home, rule_file: RuleFile) -> None:
        self._rule = rule_file.rule
        self._addresses = Addresses(self._rule)
        self._fields = FieldReader(self._rule.fields)
        self._normalizer = normalizer_for_rule(rule_file, home)
        self._site_wide = _stored_site_wide(home, rule_file.site)

    def of_file(self, name: str) -> Inspection:
        response = read_saved_page(name, self._addresses.home_url)
        html = page_of(response, self._rule)
        assert html is not None
        # A saved page has no address, unless it declares one.
        canonical = html.tree.css_first("link[rel=canonical][href]")
        declared = html.absolute(canonical.attrs.get("href") or "") if canonical else None
        if declared and self._addresses.owns(declared):
            html = HtmlPage(declared, html.source, html.encoding)
        return self._read(Inspection(name), html, Role.ITEM)

    async def of_url(self, typed: str, client: SiteClient) -> Inspection:
        url = resolve(typed, typed)
        try:
            if url is None:
                raise NotFetched("is no web address")
            html = page_of(await fetch_page(client, without_fragment(url)), self._rule)
            if html is None:
                raise NotFetched("is a file, not a page")
        except NotFetched as error:
            return Inspection(typed, error=f"{error}.")
        is_start = self._addresses.page_key(url, Role.FOLLOW) in self._addresses.starts
        return self._read(
            Inspection(typed), html, self._addresses.role(html.url) or (Role.FOLLOW if is_start else None)
        )

    def _read(self, inspection: Inspection, html: HtmlPage, role: Role | None) -> Inspection:
        inspection.links = self._sorted_links(html)
        if role in (Role.FOLLOW, Role.OLDER):
            inspection.note = "This is a listing: its links are followed, and it gives no resource itself."
            return inspection
        raw = inspection.raw = cleaned(self._fields.read_page(html, self._site_wide))
        inspection.empty = [name for name in self._rule.fields if name not in raw]
        if role is not Role.ITEM:
            inspection.note = "links.item does not lead to this address, so a crawl would not store it."
        elif "title" not in raw:
            inspection.note = "No title was found, so this page is no resource."
        elif is_garbled(raw["title"], html.encoding):
            inspection.note = f"Read as {html.encoding}, the text is garbled. Name the right `encoding` in the rule."
        else:
            inspection.resources.append(self._resource(html.url, raw))
        return inspection

    def _resource(self, url: str, raw: Raw) -> dict[str, Any]:
        normalized = asdict(self._normalizer.normalize(raw, {}, int(time.time())))
        del normalized["published_at"]
        texts = {"url": url, "title": one_line(raw["title"]), "description": raw.get("description", "")}
        return texts | normalized | {"downloads": raw.get("downloads", []), "raw": raw}

    def _sorted_links(self, html: HtmlPage) -> dict[str, list[str]]:
        links: dict[str, list[str]] = {}
        urls = (html.absolute(href) for href, _ in anchors(html))
        for url in dict.fromkeys(self._addresses.current(without_fragment(url)) for url in urls if url):
            heading = (self._addresses.role(url) or UNMATCHED) if self._addresses.owns(url) else OFF_SITE
            links.setdefault(str(heading), []).append(url)
        order = (Role.ITEM, Role.FOLLOW, Role.OLDER, Role.DENY, UNMATCHED, OFF_SITE)
        return {str(heading): links[heading] for heading in order if heading in links}


def _stored_site_wide(home: Home, name: str) -> Collection[str]:
    if not (home.database_url or home.sqlite_file.exists()):
        return ()
    open_database(home)
    site = Site.get_or_none(Site.name == name)
    return set(site.site_wide) if site else ()
