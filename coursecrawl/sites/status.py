"""The record of runs: each site's health, and what an operator can do about it."""

import time
from dataclasses import dataclass

from peewee import fn

from coursecrawl.alerts import alert
from coursecrawl.home import Home
from coursecrawl.store.crawl_models import Change, Outcome, Run
from coursecrawl.store.locks import Busy, exclusive_everywhere
from coursecrawl.store.models import Resource, Site, Withheld
from coursecrawl.text import one_line

HELD_SAMPLES = 10
UNHEALTHY = (Outcome.FAILED, Outcome.HELD)


@dataclass
class SiteStatus:
    site: Site
    resources: int
    last: Run | None
    verdict: Run | None
    """The last run that was judged healthy or not."""
    is_running: bool

    @property
    def is_healthy(self) -> bool:
        return self.verdict is None or self.verdict.outcome not in UNHEALTHY

    @property
    def state(self) -> str:
        if self.verdict and not self.is_healthy:
            return str(self.verdict.outcome)
        if self.last is None:
            return "new"
        was_killed = self.last.outcome == Outcome.RUNNING and not self.is_running
        return str(Outcome.INTERRUPTED if was_killed else self.last.outcome)


def site_statuses(home: Home) -> list[SiteStatus]:
    counts = dict(Resource.select(Resource.site, fn.COUNT(Resource.id)).group_by(Resource.site).tuples())
    newest = Run.select(fn.MAX(Run.id)).group_by(Run.site)
    last, verdicts = (
        {run.site_id: run for run in Run.select().where(Run.id.in_(ids))}
        for ids in (newest, newest.where(Run.outcome.in_((Outcome.HEALTHY, *UNHEALTHY))))
    )
    return [
        SiteStatus(
            site, counts.get(site.id, 0), run := last.get(site.id), verdicts.get(site.id), _is_on(run, site, home)
        )
        for site in Site.select().order_by(Site.name)
    ]


def _is_on(run: Run | None, site: Site, home: Home) -> bool:
    return run is not None and run.outcome == Outcome.RUNNING and is_being_crawled(home, site.name)


def is_being_crawled(home: Home, site: str) -> bool:
    try:
        with exclusive_everywhere(home, site_lock_name(site), patience=0):
            return False
    except Busy:
        return True


def fill_rates(run: Run) -> dict[str, float]:
    filled = {key.removeprefix("filled:"): n for key, n in run.evidence.items() if key.startswith("filled:")}
    return {name: round(n / run.evidence["read"], 3) for name, n in filled.items()}


def held_samples(site: Site) -> list[tuple[str | None, str, str]]:
    """Some of what is held back: the title before, if it is a change; the title now; and the address."""
    finds = Resource.select().where(
        Resource.site == site, Resource.withheld != 0, Resource.withheld.bin_and(int(Withheld.HELD)) != 0
    )
    changes = Change.select(Change, Resource).join(Resource).where(Change.site == site, Change.held)
    samples = [
        (change.resource.title, one_line(change.raw["title"]), change.url) for change in changes.limit(HELD_SAMPLES)
    ]
    return [*samples, *((None, find.title, find.url) for find in finds.limit(HELD_SAMPLES))]


def site_lock_name(site: str) -> str:
    return f"site-{site}"


def last_run(site: Site) -> Run | None:
    run: Run | None = Run.select().where(Run.site == site).order_by(Run.id.desc()).first()
    return run


def record_refusal(site: Site, cause: str) -> Run:
    """A run that could not even start, as when its rule has a mistake."""
    now, last = int(time.time()), last_run(site)
    evidence = last.evidence if last and last.outcome not in (Outcome.HEALTHY, *UNHEALTHY) else {}
    run: Run = Run.create(site=site, started=now, finished=now, outcome=Outcome.FAILED, cause=cause, evidence=evidence)
    return run


def alert_on_change(home: Home, site: Site, run: Run) -> None:
    """Alert once when a site fails, and once when it recovers. An alert that reached nobody is sent again."""
    if run.outcome in UNHEALTHY and site.alerted != run.outcome:
        heading = "failed" if run.outcome == Outcome.FAILED else "is held back"
        delivered, state = alert(home, f"{site.name} {heading}", f"{site.title}: {run.cause}"), str(run.outcome)
    elif run.outcome == Outcome.HEALTHY and site.alerted:
        delivered, state = alert(home, f"{site.name} has recovered", f"{site.title} is healthy again."), ""
    else:
        return
    if delivered:
        Site.update(alerted=state).where(Site.id == site.id).execute()
