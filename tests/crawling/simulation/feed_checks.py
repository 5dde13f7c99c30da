"""The promises about what readers get: all news, once, and nothing old."""

from collections import Counter, defaultdict

from simulation.resource_checks import FEW_RUNS, RECHECK_DAYS

FULL = 50
DIGEST = "the digest"
_ACROSS_SITES = {
    "all": {},
    "grade 3": {"grades": (3,)},
    "math": {"subjects": ("math",)},
    "grade 4 chinese": {"grades": (4,), "subjects": ("chinese",)},
}


class FeedChecks:
    def __init__(self, report):
        self._report = report
        self._seen = defaultdict(set)
        self._sizes = {}
        self._arrived = set()
        self._late_runs = Counter()
        self._may_lack_grade = set()

    @staticmethod
    def filters(site_names):
        return _ACROSS_SITES | {name: {"sites": (name,)} for name in site_names}

    def read(self, feeds, digest, material_of):
        for name, ids in feeds.items():
            shown = [material_of[id_] for id_ in ids if id_ in material_of]
            for material in shown if self._sizes.get(name, 0) >= FULL else ():
                if material.is_old and material not in self._seen[name]:
                    self._report("old-in-full-feed", material.name, f"{material.name} entered the feed of {name}")
            self._seen[name].update(shown)
            self._sizes[name] = len(ids)
        for material in filter(None, map(material_of.get, digest)):
            if material.is_old:
                self._report("old-in-digest", material.name, f"{material.name} was sent as news")
            elif material in self._seen[DIGEST]:
                self._report("news-twice", material.name, f"{material.name} was sent again")
            self._seen[DIGEST].add(material)

    def after(self, visit, rows):
        if "grade" in visit.misfits:
            self._may_lack_grade |= visit.served
        for material in visit.plot.site.materials:
            if material in self._arrived or material not in visit.on_offer:
                continue
            is_listed = material in rows and rows[material].is_listed
            lacking = [name for name in self._owed_to(material, visit) if material not in self._seen[name]]
            if is_listed and not lacking:
                self._arrived.add(material)
            elif self._is_overdue(material, visit):
                self._arrived.add(material)
                kind = "backfill-missing" if material.is_old else "news-not-in-feed" if is_listed else "news-missing"
                where = ", ".join(lacking) if is_listed else "any feed"
                self._report(kind, material.name, f"{material.name} of day {material.published} is not in {where}")

    def _is_overdue(self, material, visit):
        if (since := material.unannounced.get("existence")) is None:
            return True
        self._late_runs[material] += visit.day >= since + RECHECK_DAYS
        return self._late_runs[material] >= FEW_RUNS

    def _owed_to(self, material, visit):
        if not material.is_surely_news:
            return []
        # A page that was read while the rule could not find its grade has no grade's feed to be in.
        grade = None if material in self._may_lack_grade else material.grade
        facts = {"grades": (grade,), "subjects": (material.section.subject,)}
        matching = [name for name, wanted in _ACROSS_SITES.items() if wanted.items() <= facts.items()]
        return [visit.plot.site.name, *matching, DIGEST]
