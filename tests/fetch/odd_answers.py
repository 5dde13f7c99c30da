"""Answers as sloppy servers send them, byte for byte. Each is a function of the page that it carries."""

import gzip
import socketserver
import time
import zlib
from threading import Thread

import brotli

HTML = b"Content-Type: text/html; charset=utf-8"


def page(title):
    return f"<!doctype html><html><body><h1>{title}</h1><p>{'分数的初步认识。' * 30}</p></body></html>".encode()


def answer(body, *headers, status=b"HTTP/1.1 200 OK", length=..., kind=HTML, newline=b"\r\n"):
    length = len(body) if length is ... else length
    lines = [status, kind, *headers, length is not None and f"Content-Length: {length}".encode()]
    return newline.join(filter(None, lines)) + newline * 2 + body


def having(*headers, **options):
    return lambda body: answer(body, *headers, **options)


def chunked(body, end=b"0\r\n\r\n", size=b"%x", headers=(), length=None):
    parts = (body[start : start + 300] for start in range(0, len(body), 300))
    chunks = b"".join(size % len(part) + b"\r\n" + part + b"\r\n" for part in parts)
    return answer(chunks + end, b"Transfer-Encoding: chunked", *headers, length=length)


def encoded(name, pack):
    return lambda body: answer(pack(body), b"Content-Encoding: " + name)


def in_gbk(body):
    return body.decode().replace("<body>", "<meta charset=gb2312><body>").encode("gbk")


GZIP = b"Content-Encoding: gzip"
ODD_ANSWERS = {
    "plain": answer,
    "space-before-colon": having(b"X-Frame-Options : DENY"),
    "space-in-name": having(b"X Powered By: ASP"),
    "curly-quotes-in-name": having("“X-Frame-Options”: DENY".encode()),
    "long-value": having(b"Content-Security-Policy: " + b"a" * 20_000),
    "very-long-value": having(b"X-Debug: " + b"a" * 90_000),
    "many-headers": having(*(b"X-%d: 1" % number for number in range(600))),
    "line-without-colon": having(b"Powered by PHP"),
    "empty-name": having(b": nothing"),
    "empty-value": having(b"X-Empty:"),
    "folded-value": having(b"X-Note: one", b"\ttwo"),
    "folded-type": lambda body: answer(body.decode().encode("gbk"), kind=b"Content-Type: text/html;\r\n charset=gbk"),
    "gbk-in-value": having("Server: 学校".encode("gbk")),
    "gbk-in-cookie": having("Set-Cookie: name=学校; path=/".encode("gbk")),
    "control-in-value": having(b"X-Note: a\x01b"),
    "nul-in-value": having(b"X-Note: a\0b"),
    "bare-cr-in-value": having(b"X-Note: a\rb"),
    "bare-lf": having(newline=b"\n"),
    "no-reason": having(status=b"HTTP/1.1 200"),
    "gbk-reason": having(status="HTTP/1.1 200 成功".encode("gbk")),
    "http-1.0": having(status=b"HTTP/1.0 200 OK", length=None),
    "lower-case-status": having(status=b"http/1.1 200 ok"),
    "two-spaces-in-status": having(status=b"HTTP/1.1  200  OK"),
    "blank-line-first": having(status=b"\r\nHTTP/1.1 200 OK"),
    "http-0.9": lambda body: body,
    "continue-first": lambda body: b"HTTP/1.1 100 Continue\r\n\r\n" + answer(body),
    "early-hints": lambda body: b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\nContent-Type: image/png\r\n\r\n" + answer(body),
    "status-203": having(status=b"HTTP/1.1 203 Non-Authoritative Information"),
    "no-type": lambda body: answer(in_gbk(body), kind=None),
    "type-twice": having(HTML),
    "type-in-capitals": having(kind=b"CONTENT-TYPE: TEXT/HTML; CHARSET=UTF-8"),
    "type-with-space-before-colon": lambda body: answer(body.decode().encode("gbk"), kind=b"Content-Type : text/html; charset=gbk"),
    "unknown-charset": lambda body: answer(in_gbk(body), kind=b"Content-Type: text/html; charset=none"),
    "inline-file-name": having(b'Content-Disposition: inline; filename="a.doc"'),
    "no-length": having(length=None),
    "length-twice": lambda body: answer(body, b"Content-Length: %d" % len(body)),
    "two-lengths": having(b"Content-Length: 5"),
    "length-is-a-word": having(length="unknown"),
    "negative-length": having(length=-1),
    "empty-length": having(length=""),
    "length-too-short": lambda body: answer(body, length=len(body) - 7),
    "length-too-long": lambda body: answer(body, length=len(body) + 7),
    "cut-in-the-middle": lambda body: answer(body[:200], length=len(body)),
    "chunked": chunked,
    "chunked-with-length": lambda body: chunked(body, length=5),
    "chunk-extensions": lambda body: chunked(body, size=b"%X;a=b"),
    "chunk-size-with-space": lambda body: chunked(body, size=b"%x  "),
    "chunked-twice": lambda body: chunked(body, headers=[b"Transfer-Encoding: chunked"]),
    "trailers": lambda body: chunked(body, end=b"0\r\nContent-Type: image/png\r\n\r\n"),
    "no-last-chunk": lambda body: chunked(body, end=b""),
    "no-last-line": lambda body: chunked(body, end=b"0\r\n"),
    "cut-after-a-chunk": lambda body: chunked(body[:300], end=b""),
    "not-chunked-after-all": having(b"Transfer-Encoding: chunked", length=None),
    "identity-transfer": having(b"Transfer-Encoding: identity"),
    "unknown-transfer": having(b"Transfer-Encoding: 8bit"),
    "gzip": encoded(b"gzip", gzip.compress),
    "gzip-in-capitals": encoded(b"GZIP", gzip.compress),
    "gzip-under-plain-length": lambda body: answer(gzip.compress(body), GZIP, length=len(body)),
    "gzip-cut-short": lambda body: answer(gzip.compress(body)[:-30], GZIP, length=len(body)),
    "gzip-without-trailer": encoded(b"gzip", lambda body: gzip.compress(body)[:-8]),
    "gzip-then-rubbish": encoded(b"gzip", lambda body: gzip.compress(body) + b"\n<!-- cached -->"),
    "gzip-twice": encoded(b"gzip, gzip", lambda body: gzip.compress(gzip.compress(body))),
    "gzip-without-last-chunk": lambda body: chunked(gzip.compress(body), end=b"", headers=[GZIP]),
    "not-gzip-after-all": having(GZIP),
    "deflate": encoded(b"deflate", zlib.compress),
    "raw-deflate": encoded(b"deflate", lambda body: zlib.compress(body, wbits=-15)),
    "brotli": encoded(b"br", brotli.compress),
    "charset-as-encoding": having(b"Content-Encoding: UTF-8"),
    "encoding-none": having(b"Content-Encoding: none"),
    "malformed-line-and-chunks": lambda body: chunked(body, headers=[b"Powered by PHP"]),
    "malformed-line-and-gzip": lambda body: answer(gzip.compress(body), b"Powered by PHP", GZIP),
    "mark-before-status": lambda body: b"\xef\xbb\xbf" + answer(body),
    "status-299": having(status=b"HTTP/1.1 299 Fine"),
    "raw-deflate-under-plain-length": lambda body: answer(zlib.compress(body, wbits=-15), b"Content-Encoding: deflate", length=len(body)),
    "nothing": lambda body: b"",
}  # fmt: skip


class RawServer:
    """`pages` maps a path to the bytes of its whole answer. Every connection is closed after one answer."""

    def __init__(self, secure=None):
        """`secure` turns a socket into an encrypted one."""
        self.pages = pages = {}
        self.asked = asked = []

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                connection, head = secure(self.request) if secure else self.request, b""
                while b"\r\n\r\n" not in head and (more := connection.recv(65_536)):
                    head += more
                asked.append(path := head.split()[1].decode())
                content = pages.get(path, answer(b"", status=b"HTTP/1.1 404 Not Found"))
                connection.sendall(content)
                # A browser drops what it has not yet parsed when a connection breaks.
                time.sleep(0.01)
                connection.close()

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self._server.handle_error = lambda request, address: None
        self.host = f"127.0.0.1:{self._server.server_address[1]}"
        self.url = f"{'https' if secure else 'http'}://{self.host}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
