"""Requests through Python's http.client, for the few servers that libcurl refuses and browsers read.

pycurl has no option for a head with a malformed line, or for TLS without secure renegotiation.
"""

import asyncio
import codecs
import http.client
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

from scrapy import Request, exceptions

from coursecrawl.fetch.wire.faults import breach_of_http, certificate_fault, tls_fault
from coursecrawl.fetch.wire.proxies import LOGIN_HEADER, headers_for_site, proxy_of
from coursecrawl.fetch.wire.reception import Reception
from coursecrawl.fetch.wire.trust import TrustStore

MAX_HEAD_BYTES = 256 * 1024


def can_fetch(request: Request) -> bool:
    return (proxy_of(request) or "http:").startswith("http:") and not request.meta.get("is_public_only")


class LenientClient:
    def __init__(self, trust: TrustStore) -> None:
        self._trust = trust

    async def fetch(self, request: Request, reception: Reception) -> None:
        with self._connection(request, self._trust.context, reception.seconds) as connection:
            async with asyncio.timeout(reception.seconds):
                await asyncio.to_thread(_send, connection, request)
                reception.address = connection.sock.getpeername()[0]
                with closing(http.client.HTTPResponse(connection.sock)) as answer:
                    try:
                        await _receive(answer, request, reception)
                    finally:
                        # After a timeout, a thread is still reading.
                        with suppress(OSError):
                            socket.socket.shutdown(connection.sock, socket.SHUT_RDWR)

    async def certificate_of(self, request: Request, seconds: float) -> tuple[bytes, str]:
        """The server's own, not verified, and its IP address. Nothing but a handshake is sent."""
        with self._connection(request, self._trust.blind_context, seconds) as connection:
            await asyncio.to_thread(connection.connect)
            secure = connection.sock
            assert isinstance(secure, ssl.SSLSocket)
            return secure.getpeercert(binary_form=True) or b"", secure.getpeername()[0]

    @contextmanager
    def _connection(
        self, request: Request, context: ssl.SSLContext, seconds: float
    ) -> Iterator[http.client.HTTPConnection]:
        site = urlsplit(request.url)
        server = urlsplit(proxy_of(request)).netloc or site.netloc
        connection = http.client.HTTPConnection(server, timeout=seconds)
        if site.scheme == "https":
            connection = http.client.HTTPSConnection(server, timeout=seconds, context=context)
            if proxy_of(request):
                connection.set_tunnel(site.netloc, headers=_proxy_login(request))
        try:
            yield connection
        except ssl.SSLCertVerificationError as error:
            raise certificate_fault(error, self._trust.own_folder) from error
        except TimeoutError as error:
            raise exceptions.DownloadTimeoutError from error
        except ConnectionRefusedError as error:
            raise exceptions.DownloadConnectionRefusedError from error
        except ssl.SSLError as error:
            raise tls_fault(str(error)) from error
        except (OSError, http.client.HTTPException) as error:
            raise exceptions.DownloadFailedError(str(error)) from error
        finally:
            connection.close()


def _proxy_login(request: Request) -> dict[str, str]:
    login = request.headers.get(LOGIN_HEADER)
    return {LOGIN_HEADER.decode(): login.decode("latin-1")} if login else {}


def _send(connection: http.client.HTTPConnection, request: Request) -> None:
    url = request.url.partition("#")[0]
    headers: dict[bytes | str, bytes | str] = {b"Connection": b"close"}
    headers.update(headers_for_site(request))
    if proxy_of(request) and url.startswith("http:"):
        headers.update(_proxy_login(request).items())
    else:
        url = "/" + "".join(url.split("/", 3)[3:])
    connection.request(request.method, url, request.body or None, headers)  # type: ignore[arg-type]


async def _receive(answer: http.client.HTTPResponse, request: Request, reception: Reception) -> None:
    """http.client would stop reading headers at the first malformed one, so it only gets the body."""
    while not reception.has_head:
        for line in await asyncio.to_thread(_read_head, answer):
            reception.take_head_line(line)
    if len(set(reception.headers.getlist(b"Content-Length"))) > 1:
        reception.begin()
        raise breach_of_http("two different lengths")
    has_body = request.method != "HEAD" and reception.status not in (204, 304)
    answer.chunked, answer.chunk_left, answer.length = reception.is_chunked, None, reception.declared_size
    while has_body and not reception.ended_by and (part := await asyncio.to_thread(answer.read1, 1 << 16)):
        reception.take_body(part)
    if has_body and answer.length:
        raise exceptions.ResponseDataLossError


def _read_head(answer: http.client.HTTPResponse) -> list[bytes]:
    head, room = b"", MAX_HEAD_BYTES
    while (line := answer.fp.readline(room)).strip() or (line and not head):
        room -= len(line)
        head += line if head else line.removeprefix(codecs.BOM_UTF8).lstrip()
        if head and head[:5].upper() != b"HTTP/":
            raise breach_of_http("no status line")
    if not room:
        raise breach_of_http("too many headers")
    if not line:
        raise exceptions.DownloadFailedError
    return [*filter(bytes.strip, head.splitlines()), b"\n"]
