"""All feeds, as the index, the OPML list and the links between pages show them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from coursecrawl.normalize.names import STAGES
from coursecrawl.publish.feeds import ALL, Feed
from coursecrawl.publish.selection import FeedSurvey
from coursecrawl.publish.wording import Wording, Wordings
from coursecrawl.text import clean_line

HEAT_STEPS = 4


class Listed(NamedTuple):
    feed: Feed
    name: str
    total: int
    heat: int = 0
    """From 1 to HEAT_STEPS: how full it is beside the fullest in the grid."""


@dataclass(frozen=True)
class Overview:
    grades: list[Listed]
    grid: list[tuple[Listed, list[Listed]]]
    """A row for each subject, with a cell for each of `grades`."""
    stages: list[tuple[Listed, list[Listed]]]
    subjects: list[Listed]
    sites: list[Listed]
    topics: list[tuple[Listed, list[Listed]]]
    saved: list[Listed]


class Catalog:
    def __init__(
        self, survey: FeedSurvey, wordings: Wordings, ever_published: Iterable[str], saved: Mapping[Feed, str]
    ) -> None:
        """`saved` are the saved queries' feeds, with their titles."""
        self.survey = survey
        self.totals = survey.totals
        self._wordings = wordings
        sites = survey.sites.values()
        self.sites = {site.name: site for site in sites}
        self.renamed = {
            Feed(site=name): Feed(site=site.name)
            for site in sites
            for name in site.former_names
            if name not in self.sites
        }
        self._saved = saved
        self._topics = {site.topic["name"]: site.topic for site in sites if site.topic}
        self._titles = dict(saved)
        for name, topic in self._topics.items():
            self._titles[Feed(topic=name)] = topic["title"]
            self._titles |= {Feed(topic=f"{name}/{each}"): f"{topic['title']} · {each}" for each in topic["categories"]}
        feeds = {ALL, *self._titles, *survey.picks, *filter(None, map(Feed.at, ever_published))} - self.renamed.keys()
        self.feeds = sorted(feeds, key=lambda feed: feed.stem)
        weights = {site.id: self.totals[Feed(site=site.name)] + 1 for site in sites}
        self.home_wording = self._main_wording(weights) if weights else wordings.default()

        filled = [feed for feed in self.feeds if self.totals[feed]]
        self.grades = sorted({feed.grade for feed in filled if feed.grade is not None})
        self.stages = [stage for stage in STAGES if self.totals[Feed(stage=stage)]]
        self.subjects = self.home_wording.subjects_in_order({feed.subject for feed in filled if feed.subject})

    def wording(self, feed: Feed) -> Wording:
        """The language that most of the feed's items are in."""
        if feed.site in self.sites:
            return self._wordings.of(self.sites[feed.site])
        weights = Counter(site_id for _, _, site_id in self.survey.picks.get(feed, ()))
        return self._main_wording(weights) if weights else self.home_wording

    def title(self, feed: Feed, wording: Wording) -> str:
        _ = wording.gettext
        if feed.site is not None:
            return wording.site_title(self.sites[feed.site]) if feed.site in self.sites else feed.site
        if name := feed.topic or feed.saved:
            return clean_line(self._titles.get(feed, name))
        subject = wording.subject(feed.subject) if feed.subject else ""
        return wording.heading(self._level(feed, wording), subject) or _("All resources")

    def related(self, feed: Feed, wording: Wording) -> list[list[tuple[str, str]]]:
        """Rows of pages and their names: this subject in other grades, and other subjects in this grade."""
        if feed.site or feed.topic or feed.saved:
            return []
        _ = wording.gettext
        levels = [Feed(stage=stage, subject=feed.subject) for stage in self.stages] if feed.stage else []
        levels = levels or [Feed(grade=grade, subject=feed.subject) for grade in self.grades]
        rows = [
            [(Feed(subject=feed.subject), _("All grades")), *((one, self._level(one, wording)) for one in levels)],
            [(replace(feed, subject=None), _("All subjects"))]
            + [(replace(feed, subject=subject), wording.subject(subject)) for subject in self.subjects],
        ]
        linked = [[(one.html, name) for one, name in row if self.totals[one]] for row in rows]
        return [row for row in linked if len(row) > 1]

    def overview(self, wording: Wording | None = None) -> Overview:
        wording = wording or self.home_wording
        _ = wording.gettext
        fullest = max((self.totals[Feed(grade=grade)] for grade in self.grades), default=0)

        def listed(feed: Feed, name: str | None = None) -> Listed:
            total = self.totals[feed]
            heat = math.ceil(HEAT_STEPS * math.sqrt(min(1, total / max(1, fullest))))
            return Listed(feed, name or self.title(feed, wording), total, heat)

        def by_subject(level: Feed) -> list[Listed]:
            feeds = {subject: replace(level, subject=subject) for subject in self.subjects}
            return [listed(feed, wording.subject(subject)) for subject, feed in feeds.items() if self.totals[feed]]

        subjects = by_subject(ALL)
        grid = [
            (head, [listed(replace(head.feed, grade=grade)) for grade in self.grades])
            for head in (listed(ALL, _("All subjects")), *subjects)
        ]
        return Overview(
            grades=[listed(Feed(grade=grade)) for grade in self.grades],
            grid=[(head, cells) for head, cells in grid if any(cell.total for cell in cells)],
            stages=[(listed(Feed(stage=stage)), by_subject(Feed(stage=stage))) for stage in self.stages],
            subjects=subjects,
            sites=[listed(Feed(site=name)) for name in sorted(self.sites)],
            topics=[
                (listed(Feed(topic=name)), [listed(Feed(topic=f"{name}/{each}"), each) for each in topic["categories"]])
                for name, topic in sorted(self._topics.items())
            ],
            saved=list(map(listed, self._saved)),
        )

    def _main_wording(self, weights_by_site: dict[int, int]) -> Wording:
        weights: Counter[Wording] = Counter()
        for site_id, weight in weights_by_site.items():
            weights[self._wordings.of(self.survey.sites[site_id])] += weight
        languages: Counter[str] = Counter()
        for wording, weight in weights.items():
            languages[wording.language] += weight
        return max(weights, key=lambda wording: (languages[wording.language], weights[wording], wording.key))

    @staticmethod
    def _level(feed: Feed, wording: Wording) -> str:
        if feed.grade is not None:
            return wording.names.grade(feed.grade)
        return wording.names.stage(feed.stage) if feed.stage else ""
