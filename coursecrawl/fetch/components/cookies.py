"""Scrapy's cookie middleware, started by the first cookie. Importing it takes a tenth of a second."""

from functools import cached_property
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
        self._has_cookies = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if self._has_cookies or request.cookies:
            self._stock.process_request(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self._stock.process_response(request, response)
        return response

    @cached_property
    def _stock(self) -> Any:
        from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

        self._has_cookies = True
        return CookiesMiddleware.from_crawler(self._crawler)
