"""Handing due sites to workers, and keeping public/ up to date with what they find."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any, NamedTuple

from peewee import PeeweeException, fn

from coursecrawl.digests.sending import send_digests
from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.publish.publisher import publish
from coursecrawl.scheduling.due import due_at
from coursecrawl.scheduling.workers import Job, NoWorker, Workers
from coursecrawl.sites.registry import users_sites
from coursecrawl.sites.snapshots import renew_snapshot
from coursecrawl.sites.status import UNHEALTHY, alert_on_change, is_being_crawled, last_run
from coursecrawl.store.crawl_models import Outcome, Run
from coursecrawl.store.locks import Busy, exclusive_everywhere
from coursecrawl.store.models import Site, database

logger = logging.getLogger("coursecrawl")

WATCH_EVERY = 0.5
"""Seconds between looks at running jobs."""
PLAN_EVERY = 15
"""Seconds between looks at what is due, unless a job has ended."""
RETRY_AFTER = 300
"""For a job that ended without recording a run."""
MAX_FALSE_STARTS = 2


class _Started(NamedTuple):
    job: Job
    after_run: int


class Follower:
    """Publishes, and sends digests, whenever a run has ended: on whichever machine."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._seen: Any = None

    def catch_up(self) -> None:
        ended = Run.select(fn.COUNT(Run.id), fn.MAX(Run.id)).where(Run.outcome != Outcome.RUNNING).tuples().get()
        if ended != self._seen:
            publish(self._home)
            self._seen = ended
        send_digests(self._home)


class Scheduler:
    def __init__(self, home: Home, workers: Workers) -> None:
        self._home = home
        self._workers = workers
        self._follower = Follower(home)
        self._jobs: dict[str, _Started] = {}
        self._false_starts: dict[str, list[float]] = {}
        self._failed: set[str] = set()
        self._finished: set[str] = set()

    def run_once(self) -> bool:
        """Crawl what is due, and wait for it. Say whether all went well."""
        with self._in_charge():
            # A site may be due again before the slowest has ended.
            while self._plan(skipped=self._finished) or self._jobs:
                while self._jobs and not self._collect():
                    time.sleep(WATCH_EVERY)
                if not self._jobs:
                    time.sleep(WATCH_EVERY)
            self._follower.catch_up()
        return not self._failed

    def run(self, stop: Event) -> None:
        with self._in_charge():
            planned = float("-inf")
            while not stop.is_set():
                try:
                    if self._collect() or time.monotonic() - planned >= PLAN_EVERY:
                        planned = time.monotonic()
                        self._plan(skipped=set())
                        self._follower.catch_up()
                except (UserError, PeeweeException) as error:
                    logger.error("The schedule continues after this error: %s", error)
                    database.close()
                    stop.wait(PLAN_EVERY)
                stop.wait(WATCH_EVERY)

    @contextmanager
    def _in_charge(self) -> Iterator[None]:
        try:
            with exclusive_everywhere(self._home, "schedule", patience=0):
                yield
        except Busy:
            raise UserError("A schedule is running for this database already.") from None
        finally:
            for started in self._jobs.values():
                started.job.stop()

    def _plan(self, skipped: set[str]) -> bool:
        """Start what is due. Say whether a site that we started is still being crawled out of our sight."""
        renew_snapshot(self._home)
        sites, now = {site.name: site for site in Site.select()}, time.time()
        due, unseen = [], False
        for name, source in users_sites(self._home).items():
            site = sites.get(name)
            if name in self._jobs or name in skipped or (site and site.paused) or self._is_resting(name):
                continue
            if is_being_crawled(self._home, name):
                unseen = unseen or name in self._false_starts
            elif (moment := due_at(self._home, source, site)) <= now:
                due.append((moment, name, source))
        for _, name, source in sorted(due):
            last = last_run(sites[name]) if name in sites else None
            try:
                job = self._workers.start(name, source, len(self._jobs))
            except NoWorker:
                self._failed.add(name)
                break
            if job is None:
                break
            self._jobs[name] = _Started(job, last.id if last else 0)
            self._false_starts.setdefault(name, [])
            logger.info("%s: started on %s", name, job.place)
        return unseen

    def _is_resting(self, name: str) -> bool:
        recent = [moment for moment in self._false_starts.get(name, ()) if time.monotonic() - moment < RETRY_AFTER]
        return len(recent) >= MAX_FALSE_STARTS

    def _collect(self) -> bool:
        """Note the jobs that have ended, by our own record of runs. Say whether there were any."""
        ended = [name for name, started in self._jobs.items() if started.job.has_ended()]
        for name in ended:
            started, site = self._jobs.pop(name), Site.get_or_none(Site.name == name)
            run = site and last_run(site)
            self._failed.add(name)
            if not run or run.id == started.after_run:
                self._false_starts[name] = [*self._false_starts[name][-MAX_FALSE_STARTS:], time.monotonic()]
                logger.error(
                    "%s: no run was recorded. Try `coursecrawl check %s`, and see the log on %s.",
                    name,
                    name,
                    started.job.place,
                )
            elif run.outcome == Outcome.RUNNING:
                logger.error("%s: its crawl on %s was interrupted, and will be resumed.", name, started.job.place)
            else:
                logger.info("%s: %s. %s", name, run.outcome, run.cause)
                alert_on_change(self._home, site, run)
                if run.outcome != Outcome.INCOMPLETE or run.counts.get("at_limit"):
                    self._finished.add(name)
                if run.outcome not in UNHEALTHY:
                    self._failed.remove(name)
        return bool(ended)
