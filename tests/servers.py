"""Real servers on loopback: HTTP, with pages that a test can change, and SMTP."""

import email
import email.policy
import hashlib
import socket
import ssl
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from aiosmtpd.controller import Controller

_TLS_HANDSHAKE = b"\x16"


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Answer("", status, {"Location": location})


@dataclass
class Asked:
    path: str
    headers: dict
    method: str
    body: bytes
    time: float
    is_encrypted: bool
    status: int = 0


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    tls = None

    def finish_request(self, request, client_address):
        """One port serves both schemes, since coursecrawl takes another port for another host."""
        if self.tls and request.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            with self.tls.wrap_socket(request, server_side=True) as encrypted:
                super().finish_request(encrypted, client_address)
        else:
            super().finish_request(request, client_address)

    def handle_error(self, request, client_address):
        """A killed crawler resets its connections."""


class Server:
    """`pages` maps a path to text, bytes, an Answer, or a function of the request that returns one or None to hang up."""

    def __init__(self, tls=None):
        self.pages = {}
        self.fallback = lambda asked: Answer("not found", 404)
        self.log = []
        self.etags = False
        self._server = _Server(("127.0.0.1", 0), _handler(self))
        self._server.tls = tls
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def take_paths(self):
        """The paths asked for since the last call, robots.txt aside."""
        paths, self.log = [asked.path for asked in self.log if asked.path != "/robots.txt"], []
        return paths

    def answer(self, asked):
        answer = self.pages.get(asked.path, self.fallback)
        answer = answer(asked) if callable(answer) else answer
        return Answer(answer) if isinstance(answer, str | bytes) else answer


def _handler(site):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_encrypted = isinstance(self.connection, ssl.SSLSocket)
            asked = Asked(self.path, self.headers, self.command, sent, time.monotonic(), is_encrypted)
            site.log.append(asked)
            answer = site.answer(asked)
            if answer is None:
                self.close_connection = True
                return
            is_text = isinstance(answer.body, str)
            body, asked.status = answer.body.encode() if is_text else answer.body, answer.status
            headers = {"Content-Type": "text/html; charset=utf-8" if is_text else "text/html"} | answer.headers
            if site.etags and answer.status == 200:
                headers["ETag"] = f'"{hashlib.sha1(body).hexdigest()}"'
                if self.headers.get("If-None-Match") == headers["ETag"]:
                    body, asked.status = b"", 304
            self.send_response(asked.status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *args):
            pass

    return Handler


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mailbox:
    def __enter__(self):
        self.messages = []
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self._controller.start()
        self.url = f"mailto://127.0.0.1:{self._controller.port}?from=crawler@school.example&to=operator@school.example"
        return self

    def __exit__(self, *error):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
