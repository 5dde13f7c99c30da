import gzip
import itertools
import socket
import time
from itertools import pairwise

import pytest
from commands import crawl, start_crawl
from kejian import Kejian, last_run, links, stored, write_rule
from servers import Answer, redirect

from coursecrawl.store.crawl_models import KnownPage


def first_then(answer, times, otherwise):
    calls = itertools.count()
    return lambda asked: answer if next(calls) < times else otherwise(asked)


def test_crawl_delay_slows_even_a_rule_without_delay(server, home):
    Kejian(server, home, each=2)
    server.pages["/robots.txt"] = "\ufeffUser-agent: *\nCrawl-delay: 0.4"
    crawl()
    assert len(server.log) == 5 and all(later.time - earlier.time > 0.2 for earlier, later in pairwise(server.log))


def test_a_crawl_delay_of_over_ten_minutes_fails_the_run_at_once(site, server):
    server.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 601"
    result = start_crawl().wait(timeout=45)
    assert result.code == 1 and result.counts("asks in robots.txt for # s between requests") == [601]
    assert server.take_paths() == []


def test_retry_after_is_waited_for(site, server):
    server.pages["/sx/"] = first_then(Answer("", 429, {"Retry-After": "1"}), 1, site.answer)
    assert crawl().counts("# new") == [12]
    refused, again = (asked.time for asked in server.log if asked.path == "/sx/")
    assert again - refused >= 1


def test_a_long_retry_after_ends_the_run_and_holds_off_the_next(site, server):
    server.pages["/sx/"] = Answer("", 503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert "Retry-After" in crawl(code=1).err
    server.take_paths()
    assert "asked us to wait" in crawl(code=1).err and server.log == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("", 503), "503 Service Unavailable for robots.txt"),
        ("User-agent: *\nDisallow: /", "forbidden by robots.txt"),
    ],
)
def test_a_robots_txt_that_fails_or_forbids_keeps_us_out(site, server, answer, cause):
    server.pages["/robots.txt"] = answer
    assert cause in crawl(code=1).err
    assert server.take_paths() == []


def test_a_site_that_refuses_connections_fails_in_plain_words(home):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        write_rule(home, start_urls=f"http://127.0.0.1:{unused.getsockname()[1]}/", links={"item": "x"})
        assert "refused the connection" in crawl(code=1).err


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("", 502), "answered 502"),
        (None, "closed the connection early"),
        (Answer("", 403), "blocks this crawler"),
    ],
)
def test_a_site_that_dies_midway_is_given_up(server, home, answer, cause):
    site = Kejian(server, home, each=200, per_page=200)
    server.fallback = lambda asked: site.answer(asked) if len(server.log) < 12 else answer
    assert cause in crawl(code=1).err
    assert len(server.log) < 60 and len(stored()) >= 5


def test_a_few_pages_that_always_fail_are_no_dead_site(site, server):
    server.pages |= {f"/soft/{number}.html": Answer("", 500) for number in range(1, 6)}
    for _ in range(2):
        assert crawl().counts("# failed") == [5]
    assert len(stored()) == 7


def test_a_passing_error_is_retried(site, server):
    server.pages["/soft/3.html"] = first_then(None, 2, site.answer)
    assert crawl().counts("# new") == [12]


def test_limits_on_size_time_and_redirects(site, server):
    site.write_rule(crawl={"timeout": 0.5})
    server.pages |= {
        "/soft/1.html": "x" * 11_000_000,
        "/soft/2.html": Answer(gzip.compress(b"x" * 11_000_000), 200, {"Content-Encoding": "gzip"}),
        "/soft/3.html": redirect("/soft/3.html"),
        "/soft/4.html": lambda asked: time.sleep(2),
        "/soft/6.html": "<div>" * 500_000,
        "/soft/5.html": Answer("<h1>Cut", 200, {"Content-Length": 999, "Connection": "close"}),
    }
    crawl(settings=["COURSECRAWL_PATIENCE=4"])
    problems = {problem["what"]: problem["pages"] for problem in last_run().problems}
    assert problems == {
        "is larger than the size limit": 2,
        "redirects in a loop": 1,
        "did not answer in time (crawl.timeout)": 1,
        "closed the connection early": 1,
        "is more complex than any real page: the limits are 300,000 elements, and 300 MB and 2 s to parse it": 1,
    }
    assert len(stored()) == 6


def test_an_endless_calendar_ends_with_its_pattern_named(site, server):
    site.write_rule(links={"item": r"/soft/\d+", "follow": [r"/sx/", r"/calendar\?day="]})
    server.pages["/"] = links("/sx/", "/calendar?day=1")
    server.fallback = lambda asked: (
        links(f"/calendar?day={int(asked.path[14:]) + 1}") if "calendar" in asked.path else site.answer(asked)
    )
    assert r"links.follow '/calendar\?day=' leads to endless pages" in crawl(code=1).err
    assert len(stored()) == 12 and KnownPage.select().count() < 25


def _allow_few_echoes():
    import coursecrawl.crawling.traps

    coursecrawl.crawling.traps.MAX_ECHOES = 30


def test_session_ids_in_addresses_end_and_make_no_duplicates(server, home):
    visits = itertools.count()
    server.fallback = lambda asked: (
        f"<title>{asked.path[:2]}</title>" + links(*(f"/{n}?v={next(visits)}" for n in "123"))
    )
    write_rule(home, start_urls=server.url, links={"item": r"/\d\?"})
    assert "session id" in crawl(code=1, prepare=_allow_few_echoes).err
    assert [resource.title for resource in stored()] == ["/1", "/2", "/3"]
    write_rule(home, start_urls=server.url, links={"item": r"/(?P<id>\d)\?"})
    assert crawl().counts("# new") == [0]
