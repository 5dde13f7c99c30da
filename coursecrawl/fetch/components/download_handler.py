"""The last step before the wire: keeping the pace, and going to the mirror in place of the site."""

import time

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from coursecrawl.extract.urls import host_of, resolve
from coursecrawl.fetch.client import client_of
from coursecrawl.fetch.errors import Abandoned, Dropped


class SiteDownloadHandler(HTTP11DownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = client_of(crawler)

    async def download_request(self, request: Request) -> Response:
        client, host = self._client, host_of(request.url)

        def still_wanted() -> bool:
            return host not in client.dead_hosts and not client.is_interrupted()

        if not await client.pace.turn(still_wanted) or host in client.dead_hosts:
            raise Abandoned(client.dead_hosts[host]) if host in client.dead_hosts else Dropped()
        request.meta["departed"] = time.monotonic()
        if client.mirror is None:
            return await super().download_request(client.secrets.attached_to(request) if client.secrets else request)
        return await self._download_from_mirror(request, client.mirror)

    async def _download_from_mirror(self, request: Request, mirror: str) -> Response:
        """Everything above this handler sees only the site's own addresses."""
        scheme, _, host, path = request.url.split("/", 3)
        response = await super().download_request(request.replace(url=f"{mirror}/{path}"))
        location = resolve((response.headers.get("Location") or b"").decode(errors="replace"), response.url)
        if "Location" in response.headers and location and location.startswith(f"{mirror}/"):
            response.headers["Location"] = f"{scheme}//{host}{location.removeprefix(mirror)}"
        return response.replace(url=request.url)
