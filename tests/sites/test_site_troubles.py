import threading
import time

import pytest
from commands import coursecrawl, crawl, start_crawl
from factories import make_site
from kejian import write_rule
from watching import DAY, clock_off_by, command, troubles

from coursecrawl.home import Home
from coursecrawl.sites.alerting import watch
from coursecrawl.sites.registry import site_lock
from coursecrawl.store.crawl_models import Run
from coursecrawl.store.models import Site


def recorded_site(home, name="demo", **rule):
    write_rule(home, name, start_urls=[f"http://{name}.example/"], **rule)
    return make_site(name)


def record(site, outcome="healthy", days_ago=0, **columns):
    started = int(time.time() - days_ago * DAY)
    finished = None if outcome == "running" else started
    return Run.create(site=site, started=started, finished=finished, outcome=outcome, **columns)


def kinds():
    return [trouble.kind for trouble in watch(Home.locate()).troubles]


def test_one_kill_is_no_alarm_but_a_crawl_that_keeps_dying_is(crawled, server, alerts):
    def kill_a_crawl():
        arrived, killed = threading.Event(), threading.Event()
        server.pages["/"] = lambda asked: (arrived.set(), killed.wait(60), None)[2]
        running = start_crawl()
        assert arrived.wait(60)
        running.process.kill()
        running.wait()
        killed.set()

    kill_a_crawl()
    assert troubles() == []
    for _ in range(4):
        kill_a_crawl()
    assert alerts.take() == ["the crawls of demo keep dying"] and troubles() == [("demo", "dying")]
    del server.pages["/"]
    crawl()
    assert alerts.take() == ["demo has recovered"] and troubles() == []


def test_a_missing_rule_unless_it_is_renamed_or_its_site_is_paused(crawled, home, alerts):
    (home.site_rules / "demo.yaml").rename(home.site_rules / "renamed.yaml")
    assert troubles() == []
    (home.site_rules / "renamed.yaml").unlink()
    crawl(code=1)
    assert alerts.take() == ["demo has no rule"] and troubles() == [("demo", "no_rule")]
    coursecrawl("pause", "demo")
    assert troubles() == [] and alerts.take() == ["demo is paused"]
    coursecrawl("pause", "demo", "--resume")
    coursecrawl("schedule", "--once")
    crawled.write_rule()
    assert troubles() == [] and alerts.take() == ["demo has no rule", "demo has recovered"]


def test_jobs_that_never_record_a_run(crawled, home, alerts):
    (home.site_rules / "new.yaml").write_text("start_urls: nonsense")
    coursecrawl("schedule", "--once", code=1)
    assert alerts.take() == ["the crawls of new do not start"]
    assert troubles() == troubles("new") == [("new", "no_start")] and troubles("demo") == []
    crawled.write_rule("new")
    coursecrawl("schedule", "--once")
    assert alerts.take() == ["new has recovered"]


def test_an_overdue_site_is_told_by_status_but_not_by_a_schedule_that_catches_up(crawled, alerts):
    crawled.write_rule("second")
    crawl("second")
    assert troubles(prepare=clock_off_by(1.9)) == []
    assert troubles(prepare=clock_off_by(2.1)) == [("demo", "overdue"), ("second", "overdue")]
    assert alerts.take() == ["demo is overdue; second is overdue"]
    assert troubles() == [] and len(alerts.take()) == 1
    Run.update(started=Run.started - 5 * DAY, finished=Run.finished - 5 * DAY).execute()
    command("schedule", "--once", "--jobs", "1")
    assert Run.select().count() == 4 and alerts.take() == []


@pytest.mark.parametrize(
    ("rule", "days_ago", "is_overdue"),
    [({"schedule": "1w"}, 13, False), ({"schedule": "1w"}, 15, True), ({"schedule": "0 6 * * *"}, 2.1, True)],
)
def test_overdue_follows_the_rules_schedule(home, rule, days_ago, is_overdue):
    record(recorded_site(home, **rule), days_ago=days_ago)
    assert kinds() == ["overdue"] * is_overdue


def test_sites_that_nobody_should_crawl_are_not_overdue(home):
    record(recorded_site(home, "mirrored"), days_ago=9, mirrored=True)
    for name, columns in (("paused", {"paused": True}), ("waiting", {"not_before": int(time.time()) + 60})):
        record(recorded_site(home, name), days_ago=9)
        Site.update(**columns).where(Site.name == name).execute()
    assert kinds() == []
    Site.update(paused=False, not_before=0).execute()
    assert kinds() == ["overdue"] * 2


def test_a_long_crawl_is_overdue_only_once_it_stops_advancing(any_home):
    run = record(recorded_site(any_home), "running", days_ago=3, counts={"pages": 500})
    with site_lock(any_home, "demo"):
        assert kinds() == []
        Run.update(counts={"pages": 501}).where(Run.id == run.id).execute()
        assert troubles(prepare=clock_off_by(0.1)) == []
        assert "makes no progress" in command("status", code=1, prepare=clock_off_by(0.2)).out


def test_a_fault_that_may_pass_is_alerted_only_when_it_repeats(home, alerts):
    site, told = recorded_site(home), []
    for outcome in ("failed", "healthy", "failed", "interrupted", "failed", "failed", "healthy"):
        record(site, outcome, faults=[{"code": "unreachable", "may_pass": True}] * (outcome == "failed"))
        assert kinds() == ([] if outcome == "healthy" else ["failed"])
        told.append(alerts.take())
    assert told == [[], [], [], [], ["demo failed"], [], ["demo has recovered"]]


@pytest.mark.parametrize(
    ("columns", "recovers"),
    [
        ({"outcome": "incomplete", "counts": {"owed": 1}}, True),
        ({"outcome": "incomplete", "counts": {"at_limit": 1}}, True),
        ({"outcome": "incomplete"}, False),
        ({"mirrored": True}, False),
    ],
)
def test_which_runs_end_a_failure(home, alerts, columns, recovers):
    site = recorded_site(home)
    record(site, "failed", cause="it broke")
    assert kinds() == ["failed"]
    for _ in range(7):
        record(site, **columns)
    assert kinds() == ["failed"] * (not recovers)
    assert alerts.take() == ["demo failed", *["demo has recovered"] * recovers]


def test_a_site_recovers_once_whatever_its_troubles_and_its_name_were(home, alerts):
    site = recorded_site(home)
    for outcome in ("failed", "held", "failed"):
        record(site, outcome, cause="it broke")
        kinds()
    assert alerts.take() == ["demo failed", "demo is held back", "demo failed"]
    (home.site_rules / "demo.yaml").rename(home.site_rules / "renamed.yaml")
    Site.update(name="renamed").execute()
    assert kinds() == ["failed"] and alerts.take() == []
    record(site)
    assert kinds() == [] and alerts.take() == ["demo has recovered"]


def test_what_an_earlier_release_alerted_is_not_repeated_and_its_end_is_told(home, alerts):
    site = recorded_site(home)
    record(site, "held")
    Site.update(alerted="held").execute()
    assert kinds() == ["held"] and alerts.take() == []
    record(site)
    assert kinds() == kinds() == [] and alerts.take() == ["demo has recovered"]
