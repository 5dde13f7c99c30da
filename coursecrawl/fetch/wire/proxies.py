"""The proxy that Scrapy's middleware has chosen for a request."""

from urllib.request import getproxies

from scrapy import Request

LOGIN_HEADER = b"Proxy-Authorization"


def proxy_of(request: Request) -> str:
    proxy: str = request.meta.get("proxy") or ""
    # Scrapy reads `https_proxy=host:port` as a proxy that is itself encrypted.
    is_guessed = proxy.startswith("https://") and "://" not in getproxies().get("https", "://")
    return "http" + proxy.removeprefix("https") if is_guessed else proxy


def headers_for_site(request: Request) -> list[tuple[bytes, bytes]]:
    return [
        (name, value.translate(None, b"\r\n\0"))
        for name, values in request.headers.items()
        if name not in (LOGIN_HEADER, b"Content-Length")
        for value in values
    ]
