import json

import pytest
from commands import coursecrawl, crawl
from kejian import RULE, Kejian, feed, feed_paths, last_run, resource_at, stored, write_rule
from servers import Answer

SPAM = {"title": "Casino bonus, win now", "grade": "", "subject": "", "intro": "Play today"}


def public_bytes(home):
    return {file: file.read_bytes() for file in home.public.rglob("*.xml")}


@pytest.fixture
def crawled(site):
    crawl()
    return site


def test_status_shows_counts_and_fill_rates(crawled, home):
    write_rule(home, "later", start_urls="https://later.invalid/")
    (record,) = coursecrawl("status", "--json").records
    assert (record["state"], record["counts"]["new"], record["filled"]["grade"]) == ("healthy", 12, 1)
    assert "not crawled" in coursecrawl("status").out and "grade 100%" in coursecrawl("status", "demo").out


def test_an_outage_changes_no_feed(crawled, server, home):
    before = public_bytes(home)
    server.fallback = lambda asked: Answer("gone", 404)
    for _ in range(2):
        assert "answered 404" in crawl(code=1, full=1).err
    assert public_bytes(home) == before
    assert "failed" in coursecrawl("status", code=1).out
    server.fallback = crawled.answer
    crawl()
    coursecrawl("status")


def test_links_that_no_longer_match_fail_every_run(crawled, server):
    server.etags = True
    server.pages["/sx/"] = "<a href='/resource/12'>redesigned</a>"
    for _ in range(2):
        assert "links.item no longer matches" in crawl(code=1).err


def test_a_parked_front_page_fails_the_run(crawled, server):
    server.fallback = lambda asked: "<h1>This domain is for sale</h1>"
    assert "no longer matches" in crawl(code=1).err


def test_a_rule_that_matches_nothing_fails_its_first_run_and_floods_nobody_later(site):
    site.write_rule(links=RULE["links"] | {"item": "/nonesuch/"})
    assert "no link matches links.item" in crawl(code=1).err
    site.write_rule(fields={"title": "h6"})
    assert "gave a resource" in crawl(code=1).err
    site.write_rule()
    crawl()
    assert [resource.news_at for resource in stored()] == [None] * 12


def test_a_field_that_no_longer_matches_overwrites_nothing(crawled, home):
    before = public_bytes(home)
    for resource in crawled.resources.values():
        resource["grade"] = ""
    assert crawl(code=1, full=1).counts("grade is left on # of # pages (usually #%)") == [0, 12, 100]
    crawl(code=1)
    assert public_bytes(home) == before and resource_at("/1.html").grades == (3,)
    coursecrawl("accept", "demo")
    assert crawl().counts("# changed") == [12]


def test_a_handful_of_pages_raises_no_alarm_but_a_trickle_adds_up(crawled):
    for code in (0, 0, 1):
        for _ in range(4):
            crawled.add(grade="")
        crawl(code=code)


def test_garbled_text_names_the_encoding_key_and_reaches_no_feed(site, server, home):
    def mislabelled(asked):
        answer = site.answer(asked)
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return Answer(answer.encode("gbk"), 200, headers) if isinstance(answer, str) else answer

    server.fallback = mislabelled
    assert "`encoding: gb18030`" in crawl(code=1).err and stored() == []
    site.write_rule(encoding="gb18030")
    crawl()
    assert len(feed(home, "grade/3/math")) == 12


@pytest.fixture
def hijacked(crawled, home):
    crawled.before = public_bytes(home), {number: dict(fields) for number, fields in crawled.resources.items()}
    for resource in crawled.resources.values():
        resource |= SPAM
    for number in range(4):
        crawled.add(**SPAM | {"title": f"Jackpot {number}"})
    assert crawl(code=1).counts("# of # known pages now show unrelated content") == [5, 5]
    assert public_bytes(home) == crawled.before[0]
    return crawled


def test_a_hijacked_site_stays_held_back_until_rejected(hijacked, home):
    crawl(code=1)
    assert "Jackpot" in coursecrawl("status", "demo", code=1).out
    assert len(coursecrawl("export").records) == 12
    assert coursecrawl("reject", "demo").counts("Rejected # finds") == [4]
    hijacked.resources |= hijacked.before[1]
    crawl()
    assert public_bytes(home) == hijacked.before[0]


def test_an_operator_can_accept_what_was_held_back(hijacked, home):
    assert coursecrawl("accept", "demo").counts("# finds and # changes") == [4, 5]
    assert len(feed(home)) == 16 and len(feed_paths(home, "grade/3")) == 7
    coursecrawl("status")
    assert crawl().counts("# changed") == [7]


def test_odd_finds_on_an_intact_site_are_published(crawled, home):
    for number in range(4):
        crawled.add(**SPAM | {"title": f"Notice {number}"})
    assert crawl().counts("# unchanged") == [5] and len(feed(home)) == 16


@pytest.mark.parametrize(("finds", "is_flood"), [(100, False), (101, True)])
def test_a_flood_of_well_filed_finds_has_known_pages_checked_and_is_held_back(server, home, finds, is_flood):
    # One listing page shows the finds beside the known resources, so only their number is suspicious.
    site = Kejian(server, home, per_page=200)
    crawl()
    before = public_bytes(home)
    for resource in site.resources.values():
        resource |= SPAM
    for _ in range(finds):
        site.add()
    result = crawl(code=int(is_flood))
    assert result.counts("# new") == [finds]
    if is_flood:
        assert result.counts("# of # known pages now show unrelated content") == [5, 5]
        assert last_run().outcome == "held" and public_bytes(home) == before
    else:
        assert len(coursecrawl("export").records) == 12 + finds


def test_alerts_reach_mail_and_a_webhook_once_on_failure_and_once_on_recovery(crawled, serve, mailbox, monkeypatch):
    hook = serve()
    hook.pages["/hook"] = "ok"
    monkeypatch.setenv("COURSECRAWL_ALERTS", f"json://{hook.host}/hook {mailbox.url}")
    crawl()
    crawled.server.pages["/"] = Answer("", 403)
    for _ in range(2):
        crawl(code=1)
    del crawled.server.pages["/"]
    for _ in range(2):
        crawl()
    titles = ["coursecrawl: demo failed", "coursecrawl: demo has recovered"]
    assert [json.loads(asked.body)["title"] for asked in hook.log] == titles
    assert [message["Subject"] for message in mailbox.messages] == titles
    assert "answered 403" in json.loads(hook.log[0].body)["message"]


def test_a_broken_rule_is_a_failure_and_an_undelivered_alert_is_sent_again(crawled, serve, monkeypatch):
    hook = serve()
    monkeypatch.setenv("COURSECRAWL_ALERTS", f"json://user:hunter2@{hook.host}/hook")
    crawled.write_rule(lnks={})
    assert "hunter2" not in crawl(code=1).err
    hook.pages["/hook"] = "ok"
    for _ in range(2):
        crawl(code=1)
    assert [asked.status for asked in hook.log] == [404, 200]
    assert "Did you mean links?" in coursecrawl("status", code=1).out
