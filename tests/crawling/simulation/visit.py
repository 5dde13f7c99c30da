"""What one run could have seen, by the model's truth alone."""

import math
from dataclasses import dataclass
from functools import cached_property

from simulation.server import spoils_page
from simulation.world import Plot


@dataclass
class Visit:
    plot: Plot
    day: int
    ending: str
    """`finished`, `killed`, `refused`, `endless`, or the reason that the spider gave for stopping."""
    pages_asked: int
    served: set
    is_clock_wrong: bool
    is_disk_full: bool
    follows_hijack: bool
    """Whether this is the first whole look since a hijack, which may take two to clear."""

    @cached_property
    def misfits(self):
        return self.plot.rule.misfits()

    @cached_property
    def passing_troubles(self):
        return [trouble for trouble in self.plot.site.troubles if trouble.until < math.inf]

    @cached_property
    def is_whole(self):
        """Whether nothing from outside cut the run short. One that gives up by itself is still owed its news."""
        is_at_limit = self.ending == "max_pages" and self.plot.rule.max_pages
        return not (self.ending == "killed" or is_at_limit or self.is_disk_full)

    @cached_property
    def is_site_down(self):
        return any(trouble.is_site_wide and not trouble.after_requests for trouble in self.passing_troubles)

    @cached_property
    def is_troubled(self):
        is_machine_unwell = self.is_clock_wrong or self.is_disk_full
        return bool(self.passing_troubles or self.misfits or self.plot.site.hijack or is_machine_unwell)

    @cached_property
    def is_calm(self):
        return self.is_whole and not self.is_troubled

    @cached_property
    def can_read_site(self):
        site = self.plot.site
        is_blocked = any(trouble.is_site_wide for trouble in site.troubles) or site.hijack or self.follows_hijack
        # A crawler that distrusts its clock may do nothing.
        is_blocked = is_blocked or self.is_clock_wrong or {"file", "origin", "links"}.intersection(self.misfits)
        return self.is_whole and not is_blocked

    def good_pages(self, section):
        """How many pages of the listing could be read, counted from its first."""
        if not self.can_read_site or not self.plot.rule.covers(section):
            return 0
        spoiled = ((trouble.page or 1) - 1 for trouble in self.passing_troubles if trouble.section is section)
        return min([self.plot.site.page_count(section), *spoiled])

    @cached_property
    def on_offer(self):
        """The materials that were served properly, and so was their listing as far as their row."""
        site, offered = self.plot.site, set()
        for section in site.sections:
            if section.heading in self.plot.rule.headings:
                offered.update(site.listed(section)[: self.good_pages(section) * site.rows])
        for trouble in site.troubles:
            offered = {material for material in offered if not spoils_page(trouble, material)}
        return offered
