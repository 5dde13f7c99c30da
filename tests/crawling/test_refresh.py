import random

import pytest
from commands import crawl
from kejian import RULE, Kejian, feed_paths, last_run, let_days_pass, links, resource_at, stored, write_rule
from servers import Answer

from coursecrawl.crawling.pages import DAY, Page
from coursecrawl.fetch.site_urls import Role


def item_paths(paths):
    return {path for path in paths if path.startswith("/soft/")}


@pytest.fixture
def crawled(server, home):
    site = Kejian(server, home, each=30)
    crawl()
    server.take_paths()
    return site


def test_thirty_new_resources_in_five_listings_take_few_requests(server, home):
    site = Kejian(server, home, sections=("sx", "yw", "yy", "wl", "hx"), each=60, per_page=20)
    crawl()
    server.take_paths()
    new = {f"/soft/{site.add(section)}.html" for section in list(site.listings) * 6}
    assert crawl().counts("# new, # changed, # skipped") == [30, 0, 300]
    paths = server.take_paths()
    assert item_paths(paths) == new and len(paths) == 30 + 1 + 5 + 5
    crawl()
    assert len(server.take_paths()) == 1 + 5


def test_unchanged_listings_answer_304_and_their_sections_are_still_visited(site, server):
    server.etags = True
    crawl()
    site.add()
    server.take_paths()
    assert crawl().counts("# new") == [1]
    assert {asked.path: asked.status for asked in server.log}["/"] == 304
    server.take_paths()
    assert crawl().counts("# new") == [0] and last_run().outcome == "healthy"
    assert [asked.status for asked in server.log if asked.path != "/robots.txt"] == [304, 304]


def test_last_modified_is_sent_back(server, home):
    date = "Wed, 21 Oct 2026 07:28:00 GMT"
    Kejian(server, home)
    server.pages["/"] = lambda asked: (
        Answer("", 304)
        if asked.headers["If-Modified-Since"] == date
        else Answer(links("/sx/"), 200, {"Last-Modified": date})
    )
    crawl()
    assert crawl().counts("# not modified") == [1]


def test_pinned_items_and_a_burst_of_several_pages(crawled, server):
    crawled.pinned = [1, 2, crawled.add(listed=False)]
    for _ in range(12):
        crawled.add()
    assert crawl().counts("# new") == [13]
    assert [path for path in server.take_paths() if "list_" in path] == [f"/sx/list_{n}.html" for n in (2, 3, 4)]


def test_a_sidebar_that_shows_the_whole_second_page_does_not_end_the_walk(crawled):
    burst = [crawled.add() for _ in range(13)]
    crawled.sidebar = burst[3:]
    assert crawl().counts("# new") == [13]


def test_items_that_a_sidebar_showed_first_are_still_new_to_their_listing(crawled, server):
    hidden = crawled.add(listed=False)
    early = [crawled.add(listed=False) for _ in range(5)]
    server.pages["/"] = links("/sx/", *(f"/soft/{number}.html" for number in early))
    assert crawl().counts("# new") == [5]
    crawled.listings["sx"][:0] = [*early, hidden]
    assert crawl().counts("# new") == [1]


def test_a_random_sidebar_does_not_keep_the_walk_going(crawled, server):
    chance, answer = random.Random(1), server.fallback

    def with_sidebar(asked):
        crawled.sidebar = chance.sample(range(1, 31), 8)
        return answer(asked)

    server.fallback = with_sidebar
    crawl()
    assert sorted(server.take_paths()) == ["/", "/sx/"]


def test_a_walk_that_failed_halfway_is_walked_again_despite_304s(crawled, server):
    server.etags = True
    for _ in range(12):
        crawled.add()
    server.pages["/sx/list_3.html"] = Answer("", 500)
    assert crawl().counts("# new") == [10]
    del server.pages["/sx/list_3.html"]
    assert crawl().counts("# new") == [2]


def test_known_pages_are_rechecked_for_edits_and_missed_links(crawled, server):
    crawled.resources[2]["title"] += "（修订）"
    crawled.listings["sx"].insert(-1, crawled.add(listed=False))
    let_days_pass(6)
    crawl()
    assert sorted(server.take_paths()) == ["/", "/sx/"]
    let_days_pass(84)
    assert crawl().counts("# new, # changed") == [1, 1]
    assert len(item_paths(server.take_paths())) == 31


@pytest.mark.parametrize("days_between_runs", [1, 7, 30])
def test_rechecks_are_spread_between_a_week_and_90_days(days_between_runs):
    chance, step = random.Random(2), days_between_runs * DAY
    pages = [Page(chance.getrandbits(64) - 2**63, "", Role.ITEM, fetched_at=1) for _ in range(500)]
    for now in range(1 + step, 400 * DAY, step):
        due = [page for page in pages if page.is_due(now, step)]
        assert all(now - page.fetched_at >= 7 * DAY for page in due)
        assert all(now - page.fetched_at <= 90 * DAY for page in pages)
        assert len(due) <= 500 * days_between_runs / 80 * 1.5 + 12
        for page in due:
            page.fetched_at = now


def test_only_an_edit_of_links_or_fields_rechecks_all(site, server):
    server.etags = True
    crawl()
    server.take_paths()
    site.write_rule(dictionary={"grade": {"X": 1}}, crawl={"concurrency": 3})
    crawl()
    assert item_paths(server.take_paths()) == set()
    site.write_rule(fields=RULE["fields"] | {"heading": "h1"})
    assert crawl().counts("# changed") == [12]


def test_withdrawal_takes_two_healthy_runs_and_a_resource_can_return(site, server, home):
    crawl()
    uid, resource = resource_at("/3.html").uid, site.resources[3]
    site.resources[3] = None
    crawl(full=1)
    server.pages["/"] = Answer("", 500)
    crawl(code=1)
    assert "/soft/3.html" in feed_paths(home)
    del server.pages["/"]
    assert crawl().counts("# withdrawn") == [1]
    assert "/soft/3.html" not in feed_paths(home) and len(stored()) == 12
    site.resources[3] = resource
    assert crawl(full=1).counts("# returned") == [1]
    assert "/soft/3.html" in feed_paths(home) and resource_at("/3.html").uid == uid


def test_a_control_character_in_a_header_stops_no_crawl(any_home, server):
    server.pages = {"/": Answer("<a href=/1.html>one</a>", 200, {"ETag": '"a\x01b"'}), "/1.html": "<h1>one</h1>"}
    write_rule(any_home, start_urls=server.url, links={"item": r"\d"})
    assert crawl().counts("# new") == [1]
    assert crawl().counts("# new") == [0]
