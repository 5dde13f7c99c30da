"""Scrapy's cookie middleware, started by the first cookie. Importing it takes a tenth of a second."""

from functools import cached_property
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

_HIDDEN = {0xDC00 + byte: 0xF700 + byte for byte in range(128, 256)}
_SHOWN = {hidden: byte for byte, hidden in _HIDDEN.items()}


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
            request.headers.setlist(b"Cookie", list(map(_as_sent, request.headers.getlist(b"Cookie"))))

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            cookies = list(map(_as_text, response.headers.getlist(b"Set-Cookie")))
            self._stock.process_response(request, Response(response.url, headers={b"Set-Cookie": cookies}))
        return response

    @cached_property
    def _stock(self) -> Any:
        from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

        self._has_cookies = True
        return CookiesMiddleware.from_crawler(self._crawler)


def _as_text(cookie: bytes) -> bytes:
    """Scrapy reads cookies as UTF-8. Other bytes, such as GBK, pass through it as characters for private use."""
    return cookie.decode(errors="surrogateescape").translate(_HIDDEN).encode()


def _as_sent(cookie: bytes) -> bytes:
    return cookie.decode(errors="surrogateescape").translate(_SHOWN).encode(errors="surrogateescape")
