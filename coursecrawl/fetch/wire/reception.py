"""An answer as it arrives: its head, its body within the size limit, and the Response that they make."""

import time
from io import BytesIO
from ipaddress import ip_address
from pathlib import Path
from typing import Any, BinaryIO

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import BodyFileResponse, Headers, Response
from scrapy.responsetypes import responsetypes
from twisted.python.failure import Failure

from coursecrawl.fetch.errors import TooLarge

_STOP = 0
"""A callback that takes no bytes ends the transfer."""


class Reception:
    """`request.meta["cut_at"]` is a size after which the body ends, with no error."""

    def __init__(self, crawler: Crawler, request: Request, seconds: float, max_size: int) -> None:
        self.seconds: float = request.meta.get("download_timeout", seconds)
        self.address = ""
        self.status = 0
        self.has_head = False
        self.size = 0
        self.ended_by: TooLarge | StopDownload | OSError | None = None
        self._crawler = crawler
        self._request = request
        self._max_size = request.meta.get("download_maxsize", max_size) or float("inf")
        self._cut_at = request.meta.get("cut_at")
        self._protocol: str | None = None
        self._fields: list[tuple[bytes, bytes]] = []
        self._started = time.monotonic()
        self._file = request.meta.get("body_file")
        self._body: BinaryIO = Path(self._file).open("wb") if self._file else BytesIO()  # noqa: SIM115

    @property
    def body(self) -> bytes:
        return self._body.getvalue() if isinstance(self._body, BytesIO) else b""

    @property
    def declared_size(self) -> int | None:
        length = self.headers.get(b"Content-Length") or b""
        return int(length[:30]) if length.isdigit() and not self.is_chunked else None

    @property
    def is_chunked(self) -> bool:
        return any(b"chunked" in value.lower() for value in self.headers.getlist(b"Transfer-Encoding"))

    def begin(self, *addresses: Any) -> int:
        """The request is about to be sent. A head that came before was a proxy's answer to CONNECT."""
        self.status, self.has_head, self._fields = 0, False, []
        return 0

    def take_head_line(self, line: bytes) -> int | None:
        text = line.strip()
        if self.has_head:
            return None  # A trailer.
        if not self.status:
            protocol, status, *_ = (*text.split(), b"", b"")
            # Browsers take a status line without a number for a success.
            self._protocol, self.status = protocol.decode("latin-1"), int(status[:3]) if status[:3].isdigit() else 200
        elif not text and self.status < 200:
            self.status, self._fields = 0, []
        elif not text:
            return self._end_head()
        elif line[0] in b" \t" and self._fields:
            self._fields[-1] = (self._fields[-1][0], self._fields[-1][1] + b" " + text)
        elif b":" in text:
            name, _, value = text.partition(b":")
            self._fields.append((name.strip(), value.strip()))
        return None

    def take_body(self, part: bytes) -> int | None:
        try:
            self._body.write(part)
        except OSError as error:
            return self._stop(error)
        self.size += len(part)
        if self._cut_at and self.size >= self._cut_at:
            return self._stop(StopDownload(fail=False))
        if self.size > self._max_size:
            return self._stop(TooLarge())
        return self._announce(signals.bytes_received, data=part)

    def response(self, flags: list[str]) -> Response:
        url, body = self._request.url, self.body
        attributes: dict[str, Any] = {"status": self.status, "headers": self.headers, "protocol": self._protocol}
        is_direct = self.address and not self._request.meta.get("proxy")
        attributes |= {"flags": flags, "ip_address": ip_address(self.address) if is_direct else None}
        if self._file:
            return BodyFileResponse(url, body_file=self._file, **attributes)
        return responsetypes.from_args(self.headers, url, body=body)(url, body=body, **attributes)

    def close(self) -> None:
        self._body.close()

    def _end_head(self) -> int | None:
        self.has_head = True
        self.headers = Headers()
        for name, value in self._fields:
            self.headers.appendlist(name, value)
        self._request.meta["download_latency"] = time.monotonic() - self._started
        size = self.declared_size
        self._announce(signals.headers_received, headers=self.headers, body_length=size)
        if size and size > self._max_size and not (self.ended_by or self._cut_at or self._request.method == "HEAD"):
            self.ended_by = TooLarge()
        return _STOP if self.ended_by else None

    def _announce(self, signal: object, **arguments: Any) -> int | None:
        send = self._crawler.signals.send_catch_log
        for _, result in send(signal, request=self._request, spider=self._crawler.spider, **arguments):
            if isinstance(result, Failure) and isinstance(result.value, StopDownload):
                return self._stop(result.value)
        return None

    def _stop(self, reason: TooLarge | StopDownload | OSError) -> int:
        self.ended_by = reason
        return _STOP
