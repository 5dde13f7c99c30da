"""Which resources: the one query behind feeds, export, search and web lists."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from peewee import Expression, ModelSelect

from coursecrawl.home import Home
from coursecrawl.store.models import Resource, Site, Withheld

NEWEST_FIRST = (Resource.recency.desc(), Resource.id.desc())
"""The order of lists, and of the index that answers them."""


@dataclass(frozen=True)
class Query:
    """A resource matches if it has one of the values of every field that is not empty."""

    sites: tuple[str, ...] = ()
    grades: tuple[int, ...] = ()
    stages: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    editions: tuple[str, ...] = ()
    volumes: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()

    @classmethod
    def typed(cls, home: Home, values: Mapping[str, Sequence[str]]) -> "Query":
        """Read what a person typed for each field, in any dialect: {"grades": ["三年级"]}. Raises UserError."""
        if not any(values.values()):
            return cls()
        # Loads the dictionaries, which a query without filters does not need.
        from coursecrawl.store.filters import read_filters

        return cls(**read_filters(home, values))

    def select(self, *columns: Any, despite: int = 0) -> ModelSelect:
        """The matching resources that are listed, or withheld only for reasons among the flags `despite`."""
        despite |= Withheld.REPOST if self.sites else 0
        return Resource.select(*columns).where(Resource.withheld.bin_and(~int(despite)) == 0, *self._conditions())

    def _conditions(self) -> Iterator[Expression]:
        if self.sites:
            # `+ 0` keeps SQLite off the site's own index, with which it would sort all of a site to find a few.
            yield (Resource.site + 0).in_(Site.select(Site.id).where(Site.name.in_(self.sites)))
        if self.grades:
            yield Resource.grades.bin_and(Resource.grades.db_value(self.grades)) != 0
        for column, values in ((Resource.subjects, self.subjects), (Resource.topics, self.topics)):
            if values:
                yield reduce(operator.or_, (column.contains(f",{value},") for value in values))
        for column, values in (
            (Resource.stage, self.stages),
            (Resource.kind, self.kinds),
            (Resource.edition, self.editions),
            (Resource.volume, self.volumes),
            (Resource.format, self.formats),
        ):
            if values:
                yield column.in_(values)
