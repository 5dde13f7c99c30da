"""All that events act on: the sites, their rules, and the machine that crawls them."""

import random
from dataclasses import dataclass

from simulation.model import ModelSite
from simulation.rule import ModelRule


@dataclass(eq=False)
class Plot:
    """One site, its rule, and what is in store for its runs."""

    site: ModelSite
    rule: ModelRule
    kills: int = 0
    """How many of the next runs are killed."""
    limited_until: int = -1
    hasty_command: str | None = None
    """`accept` or `reject`, which the operator will type the next time that something is wrong."""
    was_hijacked: bool = False
    """Since the site was last healthy."""
    is_accepted: bool = False
    """Whether the operator has said, with `accept`, that what her rule no longer finds is gone."""
    causes: int = 0
    """How many things have gone wrong so far."""
    is_quiet: bool = False
    """Whether nothing has happened since the last run."""

    @property
    def is_known(self):
        return all(section.was_walked for section in self.site.menu)


class World:
    def __init__(self, seed, home):
        self.seed = seed
        self.home = home
        self.day = 0
        self.interval = self.dice("interval").randint(1, 7)
        self.is_clock_ahead = False
        self.disk_full_until = -1
        self.plots = []
        self.add_site("alpha")

    def dice(self, *purpose):
        """Each purpose and day has its own, so that switching off one kind of event does not move the others."""
        return random.Random(repr((self.seed, self.day, purpose)))

    def add_site(self, name):
        rng = self.dice("site", name)
        site = ModelSite(name, rng, self.day)
        self.plots.append(Plot(site, ModelRule(site, self.home, self.interval, rng)))
        return site

    @property
    def next_run(self):
        """Today, if there is a run today: events come before it."""
        return self.day + -self.day % self.interval

    @property
    def is_disk_full(self):
        return self.day <= self.disk_full_until
