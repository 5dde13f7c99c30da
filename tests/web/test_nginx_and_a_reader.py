"""The app behind the manual's nginx configuration, with curl and newsboat as its clients."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing

import feedparser
import pytest
import requests
from commands import ROOT, crawl, wait_until
from servers import free_port

MANUAL = (ROOT / "docs/web.md").read_text("utf-8")


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(f"{name} is not installed")


@pytest.fixture
def public(address, tmp_path):
    """The app's address as nginx offers it."""
    port, location = free_port(), re.search(r"(?s)```nginx\n(.*?)```", MANUAL)[1]
    scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"server {{ listen 127.0.0.1:{port}; {location.replace('http://127.0.0.1:8080', address)} }}"
    config = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {server} }}"
    (tmp_path / "nginx.conf").write_text(config)
    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        with closing(socket.socket()) as probe:
            wait_until(lambda: probe.connect_ex(("127.0.0.1", port)) == 0, 10)
        yield f"http://127.0.0.1:{port}/kejian"
        nginx.terminate()


@pytest.mark.parametrize("path", [None, "/feeds/grade/3/math.xml", "/feed.atom?grade=三年级"])
def test_a_reader_subscribes_and_sees_one_new_item(site, public, tmp_path, path):
    crawl()
    page = requests.get(f"{public}/search?grade=3&subject=math", timeout=30).text
    offered = re.search(rf'"({re.escape(public)}/feed\.xml[^"]+)"', page)[1].replace("&amp;", "&")
    (tmp_path / "urls").write_text(f"{public + path if path else offered}\n", "utf-8")

    def reload():
        """The titles that are unread, which are then marked as read."""
        files = ["-u", tmp_path / "urls", "-c", tmp_path / "cache.db", "-C", os.devnull]
        environment = {"HOME": str(tmp_path), "LANG": "C.UTF-8"}
        subprocess.run([program("newsboat"), *files, "-x", "reload"], env=environment, check=True, timeout=60)
        with closing(sqlite3.connect(tmp_path / "cache.db")) as cache, cache:
            return [title for (title,) in cache.execute("UPDATE rss_item SET unread = 0 WHERE unread RETURNING title")]

    assert len(reload()) == 12
    site.add(title="三年级数学 认识小数")
    crawl()
    assert reload() == ["三年级数学 认识小数"]
    assert reload() == []


def test_the_manuals_addresses_work_as_they_are_typed(site, address, public):
    site.add(title="人教版三年级数学下册 认识小数")
    crawl()
    paths = re.findall(r"(?m)^    (/feed\.xml\S+)", MANUAL)
    for url in (root + path for root in (address, public) for path in paths):
        answer = subprocess.run([program("curl"), "-sf", "--noproxy", "*", url], capture_output=True, check=True).stdout
        assert [entry.title for entry in feedparser.parse(answer).entries] == ["人教版三年级数学下册 认识小数"]
    assert len(paths) == 2


def test_signing_in_stays_under_the_prefix(users, public):
    with requests.Session() as session:
        form = session.get(f"{public}/admin/", timeout=30)
        token = re.search(r'name="csrf_token" value="(.+?)"', form.text)[1]
        page = session.post(form.url, {"csrf_token": token, "name": "admin", "password": "a good password"}, timeout=30)
        assert page.ok and page.url.startswith(f"{public}/admin/")
        assert all(path.startswith("/kejian/") for path in re.findall(r'(?:href|src|action)="(/[^"]*)"', page.text))
