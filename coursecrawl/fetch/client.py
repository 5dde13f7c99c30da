"""How one site is fetched from. The crawl, `check` and `learn` all go through this."""

import os
from collections.abc import Callable, Mapping
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK

from coursecrawl.errors import UserError
from coursecrawl.extract.scopes import Document
from coursecrawl.extract.urls import resolve
from coursecrawl.fetch.browser_settings import browser_settings
from coursecrawl.fetch.delay import RequestDelay
from coursecrawl.fetch.documents import MAX_SITEMAP_BYTES, document_of, may_be_sitemap
from coursecrawl.fetch.errors import Forbidden, NotFetched, OffSite, status_text
from coursecrawl.fetch.secrets import Secrets
from coursecrawl.fetch.site_urls import SiteUrls, without_fragment
from coursecrawl.normalize.formats import read_format
from coursecrawl.rules.locales import LOCALES
from coursecrawl.rules.model import SiteRule
from coursecrawl.rules.sources import web_address

SLOT = "site"


class SiteClient:
    def __init__(self, crawler: Crawler, rule: SiteRule, mirror: str | None = None) -> None:
        self.crawler = crawler
        self.rule = rule
        self.addresses = SiteUrls(rule)
        self.mirror = _mirror_root(mirror) if mirror else None
        self.is_local_mirror = self.mirror is not None and _is_loopback(self.mirror)
        # A mirror is another host, and gets no secret.
        self.secrets = Secrets(rule.login, self.addresses.home_url) if rule.login and not mirror else None
        self.blocked_hosts: dict[str, str] = {}
        """Hosts that a page's scripts asked for in vain, each with one such page."""
        self.dead_hosts: dict[str, str] = {}
        """Why each host was given up."""
        self.not_before = 0
        """The end of a Retry-After that is too long to wait for."""
        self.before_page: Callable[[Request], None] = lambda request: None
        """Called for each request that has a `page` in its meta, and for each redirect of one."""
        self._configure()
        if any(finder.via for finders in rule.fields.values() for finder in finders):
            crawler.signals.connect(self._stop_at_files, signals.headers_received)
        self.pace = RequestDelay(crawler.settings.getfloat("DOWNLOAD_DELAY"))

    def _configure(self) -> None:
        crawl, settings = self.rule.crawl, self.crawler.settings
        headers = {"Accept-Language": LOCALES[self.rule.language].accept_language}
        values: dict[str, Any] = {
            "CONCURRENT_REQUESTS": crawl.concurrency,
            "DOWNLOAD_TIMEOUT": crawl.timeout,
            "DEFAULT_REQUEST_HEADERS": settings.getdict("DEFAULT_REQUEST_HEADERS") | headers,
            "HTTPPROXY_ENABLED": bool(getproxies()) and not self.is_local_mirror,
        }
        if crawl.delay is not None or self.is_local_mirror:
            # A copy on this very machine is owed no delay.
            values["DOWNLOAD_DELAY"] = crawl.delay or 0
        if self.rule.javascript:
            values |= browser_settings(settings.get("COURSECRAWL_CHROMIUM") or os.environ.get("COURSECRAWL_CHROMIUM"))
        settings.setdict(values, priority="spider")
        concurrency = settings.getint("CONCURRENT_REQUESTS")
        # The delay is kept by Pace, which also knows of Crawl-delay and Retry-After.
        slots = {SLOT: {"concurrency": concurrency, "delay": 0}}
        settings.setdict({"DOWNLOAD_SLOTS": slots, "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency}, priority="spider")

    def is_login_page(self, url: str) -> bool:
        form_url = self.rule.login and self.rule.login.url
        return bool(form_url and _page_of(url) == _page_of(resolve(form_url, form_url) or ""))

    def is_interrupted(self) -> bool:
        return not self.crawler.crawling

    def request(
        self,
        url: str,
        meta: Mapping[str, Any] | None = None,
        post: str | None = None,
        referer: str | None = None,
        **options: Any,
    ) -> Request:
        """A request for a URL that is already in the form that a browser sends."""
        options.setdefault("callback", NO_CALLBACK)
        headers = options.setdefault("headers", {})
        if referer:
            headers["Referer"] = without_fragment(referer)
        if post is not None:
            headers["Content-Type"] = (
                "application/json" if post.startswith(("{", "[")) else "application/x-www-form-urlencoded"
            )
            options |= {"method": "POST", "body": post}
        return Request(url, meta={"download_slot": SLOT, "verbatim_url": True, **(meta or {})}, **options)

    def page_request(
        self, url: str, meta: Mapping[str, Any] | None = None, post: str | None = None, **options: Any
    ) -> Request:
        """A request for a page that is to be read, which is rendered and checked for the login if the rule says so."""
        request = self.request(url, meta, post, **options)
        if self.rule.login or self.rule.javascript:
            request.meta["as_sent"] = {name: getattr(request, name) for name in ("url", "method", "body")}
            request.meta["as_sent"]["headers"] = request.headers.copy()
        if may_be_sitemap(url):
            request.meta["download_maxsize"] = max(MAX_SITEMAP_BYTES, self.crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        return request

    async def fetch(self, *arguments: Any, **options: Any) -> Response:
        return await self.crawler.engine.download_async(self.request(*arguments, **options))

    async def fetch_page(self, *arguments: Any, **options: Any) -> Response:
        return await self.crawler.engine.download_async(self.page_request(*arguments, **options))

    async def fetch_part(self, url: str, referer: str) -> Document | Literal["file"] | None:
        """A further page of a resource. An error that may pass is raised, so that the resource is read again later."""
        url = self.addresses.current(without_fragment(resolve(url, url) or url))
        if read_format("", [url.partition("?")[0]], ""):
            return "file"
        try:
            response = await self.fetch_page(url, {"is_part": True}, referer=referer)
        except OffSite as error:
            return "file" if error.is_redirect else None
        except Forbidden:
            return None
        if response.status >= 500 or response.status in (408, 429):
            raise NotFetched(f"has a further page that {status_text(response.status)}")
        if response.status != 200:
            return None
        return (None if "download_stopped" in response.flags else document_of(response, self.rule)) or "file"

    def _stop_at_files(self, headers: Headers, request: Request) -> None:
        """A link that was followed in search of a download page may lead to the download itself."""
        kind = (headers.get("Content-Type") or b"text/").lower()
        is_text = kind.startswith(b"text/") or kind.partition(b";")[0].endswith((b"json", b"/xml", b"+xml"))
        if request.meta.get("is_part") and (
            not is_text or b"attachment" in (headers.get("Content-Disposition") or b"")
        ):
            raise StopDownload(fail=False)


def client_of(crawler: Crawler) -> SiteClient:
    client: SiteClient = crawler.spider.client  # type: ignore[union-attr]
    return client


def _page_of(url: str) -> str:
    return url.partition("://")[2].partition("?")[0].removeprefix("www.")


def _mirror_root(address: str) -> str:
    try:
        return (resolve(web_address(address), address.strip()) or address).rstrip("/")
    except ValueError as error:
        raise UserError(f"mirror: {error}") from None


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
