import time

import pytest
from commands import coursecrawl, crawl, start_crawl
from kejian import links, write_rule
from servers import Answer

from coursecrawl.fetch.host_pace import HostPace
from coursecrawl.store.models import Site

DELAY = 0.2


def add_rules(home, server, names, **keys):
    server.fallback = lambda asked: (
        links(*(f"{n}.html" for n in range(3))) if asked.path.endswith("/") else f"<h1>{asked.path} 课件</h1>"
    )
    server.pages.setdefault("/robots.txt", "")
    for name in names:
        rule = {"links": {"item": rf"/{name}/\d\.html"}, "fields": {"title": "h1"}}
        write_rule(home, name, start_urls=[f"{server.url}/{name}/"], **rule, **keys)


@pytest.mark.parametrize("in_one_process", [True, False])
def test_four_rules_on_one_host_share_its_crawl_delay(home, server, in_one_process):
    server.pages["/robots.txt"] = f"User-agent: *\nCrawl-delay: {DELAY}"
    add_rules(home, server, "abcd")
    if in_one_process:
        coursecrawl("crawl", *"abcd")
    else:
        assert [each.wait().code for each in [start_crawl(name) for name in "abcd"]] == [0] * 4
    times = [asked.time for asked in server.log if asked.path != "/robots.txt"]
    # A busy machine only lengthens this, except by making the first request late.
    assert len(times) == 16 and times[-1] - times[0] > 12 * DELAY


def test_a_short_retry_after_pauses_the_hosts_other_sites(home, server):
    add_rules(home, server, "ab")
    refusals = [Answer("", 429, {"Retry-After": "3"})]
    server.pages["/a/"] = lambda asked: refusals.pop() if refusals else server.fallback(asked)
    first = start_crawl("a")
    while not any(home.locks.glob("pace-*")) and first.process.is_alive():
        time.sleep(0.01)
    crawl("b")
    assert first.wait().code == 0
    refused = next(asked.time for asked in server.log if asked.status == 429)
    assert min(asked.time for asked in server.log if asked.path.startswith("/b/")) >= refused + 3


def test_a_long_retry_after_holds_for_the_host_and_not_for_another_port(home, serve):
    server, other = serve(), serve()
    add_rules(home, server, "ab")
    add_rules(home, other, "c")
    server.pages["/a/"] = Answer("", 503, {"Retry-After": "7200"})
    crawl("a", code=1)
    server.log.clear()
    assert "Retry-After" in crawl("b", code=1).err and server.log == []
    assert Site.get(Site.name == "b").not_before > time.time() + 3600
    assert crawl("c").counts("# new") == [3]


def test_without_a_delay_nothing_is_locked_or_written(home, server):
    add_rules(home, server, "a")
    crawl("a")
    assert list(home.locks.glob("pace-*")) == []


def test_turns_are_given_in_order_and_by_host(tmp_path, monkeypatch):
    now = 1000.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    quick, slow, elsewhere = (HostPace(tmp_path, host) for host in ("a.example", "a.example", "a.example:8080"))
    assert (quick.reserve(1), quick.depart(1)) == (1000, 0)
    assert (slow.reserve(5), quick.reserve(1), elsewhere.reserve(1)) == (1005, 1006, 1000)
    now = 1005.5
    assert slow.depart(5) == 0
    now = 1006.0
    assert quick.depart(1) == 4.5
    now = 20.0  # The machine has restarted.
    assert (quick.reserve(1), quick.depart(1)) == (20, 0)
