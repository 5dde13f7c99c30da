"""Scrapy's cookie middleware, started by the first cookie and kept off the network."""

from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response


class SiteCookiesMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        self._crawler = crawler
        self._stock: Any = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if self._stock:
            self._stock.process_request(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self._stock = self._stock or _stock_middleware(self._crawler)
            self._stock.process_response(request, response)
        return response


def _stock_middleware(crawler: Crawler) -> Any:
    from scrapy.downloadermiddlewares import cookies
    from tldextract import TLDExtract

    # Scrapy's would download the public suffix list, from hosts that no rule names. tldextract ships a copy.
    cookies._split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    return cookies.CookiesMiddleware.from_crawler(crawler)
