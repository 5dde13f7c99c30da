"""The driver: each day's events, then the runs that are due, then the checks."""

import tempfile
from pathlib import Path

from simulation.clock import DAY, DAYS, Clock, start_of
from simulation.engine import StandInEngine
from simulation.events import KINDS, happenings
from simulation.feed_checks import FeedChecks
from simulation.health_checks import RUNS_TO_CLEAR, HealthChecks
from simulation.history import Breach, History
from simulation.operating import Operator
from simulation.product import Product
from simulation.resource_checks import ResourceChecks
from simulation.server import ModelServer
from simulation.visit import Visit
from simulation.world import World

_IN_MEMORY = Path("/dev/shm")


def simulate(seed, kinds=tuple(KINDS), days=DAYS, logs_requests=False):
    clock = Clock()
    scratch = _IN_MEMORY if _IN_MEMORY.is_dir() else None
    with tempfile.TemporaryDirectory(dir=scratch) as folder, Product(Path(folder).resolve(), clock) as product:
        year = SiteYear(World(seed, product.home), product, clock, frozenset(kinds), logs_requests)
        for day in range(days):
            year.live(day)
    return year.history


class Tracked:
    """One site's operator and checks."""

    def __init__(self, world, plot, product, report):
        self.plot = plot
        self.operator = Operator(world, plot, product)
        self.resources = ResourceChecks(plot, report)
        self.health = HealthChecks(plot, report)
        self.follows_hijack = False


class SiteYear:
    def __init__(self, world, product, clock, kinds, logs_requests):
        self.history = History(world.seed)
        self._world = world
        self._product = product
        self._clock = clock
        self._kinds = kinds
        self._logs_requests = logs_requests
        self._sites = {}
        self._feeds = FeedChecks(self._report)
        self._reported = set()
        self._todays_breaches = {}
        self._log(f"a run every {world.interval} days; {world.plots[0].site.describe()}")

    def live(self, day):
        world = self._world
        world.day, self._clock.now, self._clock.error = day, start_of(day), 0
        # An event may add a site to this list.
        for plot in world.plots:
            self._let_happen(plot)
        if world.next_run == day:
            self._clock.error = DAYS * DAY * world.is_clock_ahead
            for tracked in self._sites.values():
                self._run(tracked)
            world.is_clock_ahead = False
        for breach in self._todays_breaches.values():
            self.history.breaches.append(breach)
            self._log(f"BROKEN {breach}")
        self._todays_breaches.clear()

    def _let_happen(self, plot):
        world, name = self._world, plot.site.name
        if is_first_day := name not in self._sites:
            self._sites[name] = Tracked(world, plot, self._product, self._report)
        done = list(happenings(world, plot, self._kinds, is_first_day))
        done += [] if world.is_disk_full else self._sites[name].operator.act()
        plot.rule.save(self._clock.now)
        for kind, story in done:
            plot.is_quiet = False
            self.history.events.append((world.day, kind, story))
            self._log(f"{name} {kind}: {story}")
        if any(kind == "accept" for kind, _ in done):
            self._read_output(self._sites[name])

    def _run(self, tracked):
        plot, product, name = tracked.plot, self._product, tracked.plot.site.name
        product.set_writable(not self._world.is_disk_full)
        visit, requests = self._crawl(tracked)
        health = product.health(name)
        product.set_writable(True)
        alerts = product.take_alerts(name, others=self._sites.keys() - {name})
        cause = health.cause.replace(str(product.home.path), "HOME")
        health = health._replace(cause=cause)
        self._log(f"{name} run: {requests} requests, {visit.ending}; {health.state} {cause}".rstrip())
        for alert in alerts:
            self._log(f"{name} alert: {alert.title}")
        self._read_output(tracked)
        tracked.resources.after(visit)
        self._feeds.after(visit, tracked.resources.rows)
        is_quiet = plot.is_quiet and visit.is_calm and tracked.health.calm_runs >= RUNS_TO_CLEAR
        tracked.health.after(visit, health, alerts)
        if visit.is_clock_wrong:
            self._check_schedule(tracked)
        tracked.operator.hear(health.is_healthy)
        for section in plot.site.sections:
            section.was_walked |= visit.good_pages(section) == plot.site.page_count(section)
        plot.is_quiet = visit.is_calm
        is_clear_look = visit.is_whole and not any(trouble.is_site_wide for trouble in visit.passing_troubles)
        tracked.follows_hijack = bool(plot.site.hijack) or (tracked.follows_hijack and not is_clear_look)
        self.history.totals.update(runs=1, requests=requests)
        self.history.totals.update({"quiet runs": 1, "quiet requests": requests} if is_quiet else {})

    def _check_schedule(self, tracked):
        """The driver crawls on the dot, so ask whether the real schedule would, once the clock is put right."""
        error, self._clock.error = self._clock.error, 0
        tracked.health.check_schedule(self._product.next_crawl(tracked.plot.site.name), self._clock.now)
        self._clock.error = error

    def _crawl(self, tracked):
        world, plot, product = self._world, tracked.plot, self._product
        rng, server = world.dice(plot.site.name, "run"), ModelServer(plot.site, world.day)
        kill_at = rng.randint(1, rng.choice((4, 15, 100))) if plot.kills else None
        plot.kills = max(0, plot.kills - 1)
        engine = StandInEngine(product.settings(), server, self._clock, rng)
        ending = engine.run(plot.site.name, kill_at, product.frozen)
        for line in server.log if self._logs_requests else ():
            self._log(f"    {line}")
        for crash in (*engine.crashes, *product.crashes, *["the run never ends"] * (ending == "endless")):
            self._report("crash", crash, crash)
        product.crashes.clear()
        machine = (world.is_clock_ahead, world.is_disk_full)
        visit = Visit(plot, world.day, ending, engine.pages_asked, server.served, *machine, tracked.follows_hijack)
        return visit, len(server.log)

    def _read_output(self, changed):
        changed.resources.read(self._product.rows(changed.plot.site.name))
        material_of = {id_: m for each in self._sites.values() for id_, m in each.resources.material_of.items()}
        self._feeds.read(self._product.feeds(FeedChecks.filters(self._sites)), self._product.digest(), material_of)

    def _report(self, kind, subject, detail):
        """A fault is told once, however long it lasts."""
        if (kind, subject) not in self._reported:
            self._reported.add((kind, subject))
            first = self._todays_breaches.get(kind, Breach(self._world.day, kind, detail, 0))
            self._todays_breaches[kind] = first._replace(count=first.count + 1)

    def _log(self, line):
        self.history.log.append(f"day {self._world.day:3} {line}")
