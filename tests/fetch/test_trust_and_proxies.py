import base64
import os
import select
import socket
import socketserver
from threading import Thread

import pytest
from commands import Running, coursecrawl, crawl
from kejian import links, stored, write_rule
from odd_answers import answer, page
from odd_tls import ODD_TLS
from servers import free_port


def one_resource(home, server, **options):
    server.pages |= {"/": answer(links("/1").encode(), *options.get("headers", ())), "/1": answer(page("分数"))}
    write_rule(home, start_urls=server.url, links={"item": "/1$"}, fields={"title": "h1"})
    return server


def _use_test_roots():
    import certifi

    certifi.where = lambda: os.environ["TEST_ROOTS"]


def test_https_works_where_openssl_has_no_roots(home, authority, raw_server, tmp_path, monkeypatch):
    server = one_resource(home, raw_server(authority.serving(authority.leaf())))
    (home.certificates / "学校.CER").unlink()
    (tmp_path / "mozilla.pem").write_bytes(authority.root.pem)
    for name, value in (("SSL_CERT_FILE", "none"), ("SSL_CERT_DIR", "none"), ("TEST_ROOTS", "mozilla.pem")):
        monkeypatch.setenv(name, str(tmp_path / value))
    assert "cannot be verified" in crawl(code=1).err
    assert crawl(prepare=_use_test_roots).counts("# new") == [1]
    assert "分数" in Running("scrapy", "fetch", f"{server.url}/1", prepare=_use_test_roots).wait().out


def test_the_remedy_for_a_missing_intermediate_works_and_is_backed_up(home, authority, raw_server, tmp_path, make_home):
    one_resource(home, raw_server(authority.serving(authority.leaf(issuer=authority.middle))))
    assert str(home.certificates) in crawl(code=1).err
    (home.certificates / "middle.pem").write_bytes(b"\xef\xbb\xbf" + authority.middle.pem.replace(b"\n", b"\r\n"))
    assert crawl().counts("# new") == [1]
    coursecrawl("backup", tmp_path / "backup.zip")
    other = make_home("other")
    coursecrawl("restore", tmp_path / "backup.zip")
    assert {file.name for file in other.certificates.iterdir()} == {"middle.pem", "学校.CER"}


def test_a_file_that_is_no_certificate_is_named(site, home, server):
    home.certificates.mkdir()
    (home.certificates / "ca.crt").write_text("<html>")
    assert "ca.crt holds no certificate" in crawl(code=1).err and server.log == []


@pytest.fixture
def proxy():
    """An HTTP proxy that wants a password, and connects only to this machine."""
    asked, login = [], b"Basic " + base64.b64encode(b"wang:p@ss")

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            head = self.request.recv(65_536)
            method, target, rest = head.split(b" ", 2)
            if login not in head:
                return self.request.sendall(answer(b"", status=b"HTTP/1.1 407 Who are you"))
            asked.append(method)
            host, slash, path = target.removeprefix(b"http://").partition(b"/")
            with socket.create_connection(("127.0.0.1", int(host.split(b":")[1]))) as site:
                if method == b"CONNECT":
                    self.request.sendall(b"HTTP/1.1 200 Connected\r\nContent-Type: image/png\r\n\r\n")
                else:
                    site.sendall(b" ".join((method, slash + path, rest)))
                while data := (source := select.select([site, self.request], [], [])[0][0]).recv(65_536):
                    (site if source is self.request else self.request).sendall(data)
            return None

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.asked, server.host = True, asked, f"127.0.0.1:{server.server_address[1]}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("kind", ["http", "sloppy http", "tls-1.3", "no-secure-renegotiation-nor-intermediate"])
def test_a_proxy_with_a_password_is_used(home, authority, raw_server, proxy, monkeypatch, kind):
    server = raw_server(ODD_TLS[kind](authority) if kind in ODD_TLS else None)
    one_resource(home, server, headers=[b"no colon"] if "sloppy" in kind else [])
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"wang:wrong-secret@{proxy.host}")
    result = crawl(code=1)
    assert f"proxy http://{proxy.host} asks for a name and password" in result.err and "wrong-secret" not in result.err
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://wang:p%40ss@{proxy.host}")
    crawl()
    assert [resource.title for resource in stored()] == ["分数"] and len(proxy.asked) >= len(server.asked)


def test_a_dead_proxy_is_blamed_and_can_be_left_out(site, server, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy := f"http://127.0.0.1:{free_port()}")
    assert f"because the proxy {proxy} refused the connection. Correct http_proxy" in crawl(code=1).err
    assert server.log == []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert crawl().counts("# new") == [12]
