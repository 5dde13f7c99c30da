"""The promises about what is stored: no notice, one id each, and rows that follow the site."""

import math
from collections import Counter

from simulation.markup import SPAM

RECHECK_DAYS = 90
DOWNLOAD_DAYS = 7
RETURN_DAYS = 14
"""For a resource that was withdrawn while its page was in trouble."""
FEW_RUNS = 4


class ResourceChecks:
    def __init__(self, plot, report):
        self._plot = plot
        self._report = report
        self.material_of = {}
        """By row id, for the rows that now show a resource of the site."""
        self.rows = {}
        """The row that stands for each material."""
        self._owners = {}
        self._uids = {}
        self._graded = set()
        self._unlisted_since = {}
        self._closed_until = {}
        self._wrong_runs = Counter()

    def read(self, rows):
        self.material_of, self.rows = {}, {}
        for row in rows:
            if material := self._plot.site.by_title.get(row.title):
                self._check_identity(row, material)
                self.material_of[row.id] = material
                if row.is_listed or material not in self.rows:
                    self.rows[material] = row
            elif row.title.startswith(SPAM):
                if row.is_listed:
                    self._report("spam-published", row.uid, f"{row.title} at {row.url}")
            elif owner := self._owners.get(row.uid):
                self._report("notice-overwrote", owner.name, f"{owner.name} is now called {row.title}")
            else:
                self._report("notice-stored", row.uid, f"{row.title} at {row.url}")

    def _check_identity(self, row, material):
        if (owner := self._owners.setdefault(row.uid, material)) is not material:
            self._report("id-reused", material.name, f"{material.name} has the id of {owner.name}")
        elif self._uids.setdefault(material, row.uid) != row.uid:
            self._report("second-id", material.name, f"{material.name} has another id, at {row.url}")
        if row.has_grade:
            self._graded.add(row.uid)
        elif self._plot.is_accepted:
            self._graded.discard(row.uid)
        elif row.uid in self._graded:
            self._report("field-erased", material.name, f"{material.name} has lost its grade")

    def after(self, visit):
        for material, row in self.rows.items():
            if material.deleted is not None:
                # A page that is closed to everyone does not show that it is deleted.
                if any(each.until == math.inf and material in each.materials for each in self._plot.site.troubles):
                    self._closed_until[material] = visit.day
                shows_since = max(material.deleted, self._closed_until.get(material, 0))
                is_late = row.is_listed and visit.day >= shows_since + RECHECK_DAYS
                if is_late and visit.is_calm:
                    self._count("deleted-still-listed", material, FEW_RUNS, f"was deleted on day {material.deleted}")
            elif material not in visit.on_offer:
                self._unlisted_since.pop(material, None)
            elif row.is_listed:
                self._unlisted_since.pop(material, None)
                self._check_content(visit, material, row)
            elif visit.day >= self._unlisted_since.setdefault(material, visit.day) + RETURN_DAYS:
                self._count("living-withheld", material, 2, "is stored, and is kept out of the feeds")

    def _check_content(self, visit, material, row):
        site, day, unannounced = self._plot.site, visit.day, material.unannounced
        download = site.download_of(material, day)
        if download and not row.downloads and day >= material.download_from + DOWNLOAD_DAYS:
            self._count("download-missing", material, 1, f"has had a download since day {material.download_from}")
        # Changes to known pages may wait while the rule is broken or a part of the site is.
        if not visit.is_calm:
            return
        is_moved = row.url != site.origin + site.path_of(material)
        if not is_moved and row.downloads in ([], [f"{site.origin}{download}"]):
            self._wrong_runs.pop(("address-stale", material), None)
        elif day >= unannounced.get("url", -RECHECK_DAYS) + RECHECK_DAYS:
            runs = FEW_RUNS if "url" in unannounced else 2
            self._count("address-stale", material, runs, f"is still at {row.url}, with {row.downloads}")
        if row.title != material.title and day >= unannounced["title"] + RECHECK_DAYS:
            self._count("title-stale", material, FEW_RUNS, f"was edited on day {unannounced['title']}")

    def _count(self, kind, material, runs, detail):
        """Report a fault once that many runs have had the chance to put it right."""
        self._wrong_runs[kind, material] += 1
        if self._wrong_runs[kind, material] >= runs:
            self._report(kind, material.name, f"{material.name} {detail}")
