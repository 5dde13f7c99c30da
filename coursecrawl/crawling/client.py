"""How one site is fetched from. The crawl, `check` and `learn` all go through this."""

from collections.abc import Callable, Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from coursecrawl.crawling.addresses import Addresses
from coursecrawl.crawling.pace import Pace
from coursecrawl.errors import UserError
from coursecrawl.extract.urls import resolve
from coursecrawl.rules.locales import LOCALES
from coursecrawl.rules.model import Rule, web_address

SLOT = "site"


class SiteClient:
    def __init__(self, crawler: Crawler, rule: Rule, mirror: str | None = None) -> None:
        self.crawler = crawler
        self.rule = rule
        self.addresses = Addresses(rule)
        self.mirror = _mirror_root(mirror) if mirror else None
        self.is_local_mirror = self.mirror is not None and _is_loopback(self.mirror)
        self.dead_hosts: dict[str, str] = {}
        """Why each host was given up."""
        self.not_before = 0
        """The end of a Retry-After that is too long to wait for."""
        self.before_page: Callable[[Request], None] = lambda request: None
        """Called for each request that has a `page` in its meta, and for each redirect of one."""
        self._configure()
        self.pace = Pace(crawler.settings.getfloat("DOWNLOAD_DELAY"))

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
        settings.setdict(values, priority="spider")
        concurrency = settings.getint("CONCURRENT_REQUESTS")
        # The delay is kept by Pace, which also knows of Crawl-delay and Retry-After.
        slots = {SLOT: {"concurrency": concurrency, "delay": 0}}
        settings.setdict({"DOWNLOAD_SLOTS": slots, "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency}, priority="spider")

    def is_interrupted(self) -> bool:
        return not self.crawler.crawling

    def request(self, url: str, meta: Mapping[str, Any] | None = None, **options: Any) -> Request:
        """A request for a URL that is already in the form that a browser sends."""
        options.setdefault("callback", NO_CALLBACK)
        return Request(url, meta={"download_slot": SLOT, "verbatim_url": True, **(meta or {})}, **options)

    async def fetch(self, url: str, meta: Mapping[str, Any] | None = None, **options: Any) -> Response:
        return await self.crawler.engine.download_async(self.request(url, meta, **options))


def client_of(crawler: Crawler) -> SiteClient:
    client: SiteClient = crawler.spider.client  # type: ignore[union-attr]
    return client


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
