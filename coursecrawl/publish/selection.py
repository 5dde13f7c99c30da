"""What a feed holds: all news of the last week, filled up with the most recent of the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from peewee import ModelSelect

from coursecrawl.publish.feeds import Feed, feeds_across_sites
from coursecrawl.store.connection import reading
from coursecrawl.store.models import Resource, Site, Withheld, database
from coursecrawl.store.query import NEWEST_FIRST, Query

NEWS_SECONDS = 7 * 24 * 3600
MOST_NEWS = 500
FILLED_TO = 50

K = TypeVar("K")
Pick = tuple[int, int, int]
"""A chosen resource: its id, revision and site id."""
_PICK = (Resource.id, Resource.revision, Resource.site)
_CLASS = (Resource.grades, Resource.stage, Resource.subjects, Resource.topics, Resource.withheld)


def select_feed(query: Query, now: int) -> list[Pick]:
    """One feed's resources, in its order."""

    def first(rows: ModelSelect, limit: int) -> dict[Query, list[Pick]]:
        return {query: database.execute(rows.limit(limit)).fetchall()}

    with reading():
        return _choose(query.select(*_PICK), now, first)[query]


@dataclass
class FeedSurvey:
    """What select_feed would give for every feed that has resources, and how many resources each has in all."""

    sites: dict[int, Site]
    picks: dict[Feed, list[Pick]] = field(default_factory=dict)
    totals: Counter[Feed] = field(default_factory=Counter)


def survey_feeds(now: int) -> FeedSurvey:
    """Choose for all feeds in one pass. A query each would read the whole index for every small feed."""
    listed = Query().select(*_PICK, *_CLASS, despite=Withheld.REPOST)
    with reading():
        survey = FeedSurvey({site.id: site for site in Site.select().order_by(Site.name)})

        def first(rows: ModelSelect, limit: int) -> dict[Feed, list[Pick]]:
            # The last call has all rows, and so leaves the totals.
            hands, survey.totals = _deal(rows, limit, survey.sites)
            return hands

        survey.picks = _choose(listed, now, first)
    return survey


def _choose(
    listed: ModelSelect, now: int, first: Callable[[ModelSelect, int], dict[K, list[Pick]]]
) -> dict[K, list[Pick]]:
    """The one rule of what feeds hold. `first` gives each feed the first of the rows that belong in it."""
    of_the_week = listed.where(Resource.news_at >= now - NEWS_SECONDS)
    news = first(of_the_week.order_by(Resource.news_at.desc(), *NEWEST_FIRST), MOST_NEWS)
    chosen = {}
    for feed, recent in first(listed.order_by(*NEWEST_FIRST), FILLED_TO).items():
        own = news.get(feed, [])
        chosen[feed] = list(dict.fromkeys([*own, *recent]))[: max(FILLED_TO, len(own))]
    return chosen


def _deal(rows: ModelSelect, limit: int, sites: dict[int, Site]) -> tuple[dict[Feed, list[Pick]], Counter[Feed]]:
    """Give each feed the first `limit` rows that belong in it, and count all that do."""
    hands: defaultdict[Feed, list[Pick]] = defaultdict(list)

    @cache
    def feeds_of(grades: int, stage: str | None, subjects: str, topics: str, is_repost: int) -> list[Feed]:
        named = map(Resource.subjects.python_value, (subjects, topics))
        return [] if is_repost else list(feeds_across_sites(Resource.grades.python_value(grades), stage, *named))

    @cache
    def hands_of(*classed: Any) -> list[list[Pick]]:
        return [hands[feed] for feed in feeds_of(*classed)]

    site_feeds = {site_id: Feed(site=site.name) for site_id, site in sites.items()}
    site_hands = {site_id: hands[feed] for site_id, feed in site_feeds.items()}
    by_site: Counter[int] = Counter()
    by_class: Counter[tuple[Any, ...]] = Counter()
    for batch in _batches(rows):
        classes = [row[3:] for row in batch]
        by_class.update(classes)
        by_site.update([row[2] for row in batch])
        # Most hands are soon full, and then most rows need no second look.
        wanted = {classed for classed in set(classes) if min(map(len, hands_of(*classed)), default=limit) < limit}
        wanted_sites = {site_id for site_id, hand in site_hands.items() if len(hand) < limit}
        for row, classed in zip(batch, classes, strict=True):
            if classed in wanted or row[2] in wanted_sites:
                for hand in (site_hands[row[2]], *hands_of(*classed)):
                    if len(hand) < limit:
                        hand.append(row[:3])

    totals = Counter({site_feeds[site_id]: count for site_id, count in by_site.items()})
    for classed, count in by_class.items():
        totals.update(dict.fromkeys(feeds_of(*classed), count))
    return hands, totals


def _batches(rows: ModelSelect) -> Iterator[list[tuple[Any, ...]]]:
    cursor = database.execute(rows)
    while batch := cursor.fetchmany(4000):
        yield batch
