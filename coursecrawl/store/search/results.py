"""A page of ranked results, with counts."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from peewee import Case, fn
from pyroaring import BitMap

from coursecrawl.store.models import Resource, Withheld
from coursecrawl.store.query import COLUMNS, NEWEST_FIRST, Query, SqlMatcher
from coursecrawl.store.search.census import Census, current_census
from coursecrawl.store.search.dialects import FIELDS, TITLE, holder_ids
from coursecrawl.store.search.matching import Matcher
from coursecrawl.store.search.units import Phrase
from coursecrawl.store.search.words import Name, Words

_MOST_RESOURCES = 2**31


@dataclass
class Results:
    ids: list[int]
    total: int | None = None
    counts: dict[str, dict[Any, int]] = field(default_factory=dict)
    """By field of Query, how many of all results have each value, the most frequent first. Sites go by name."""


def search(query: Query, offset: int = 0, limit: int = 20, counts: bool = True) -> Results:
    """Best first, or newest first without words. Counts and total are exact.

    A process's first call with counts reads every resource's filing. Without counts there is no such cost, and no total.
    """
    offset, limit = (max(0, min(number, _MOST_RESOURCES)) for number in (offset, limit))
    if not counts:
        return Results(_ranked_in_sql(query, offset, limit))
    # The index is read before the census is locked, so that threads do not wait for each other's words.
    holders = _holders(query.words) if query.words else {}
    with current_census() as census:
        found = census.shown(query.tolerated(Withheld.UNJUDGED))
        for name, values in query.filters():
            found &= census.having(name, values)
        tiers: Iterator[BitMap] = iter([BitMap()])
        if query.words:
            matcher = _SetMatcher(query.words, census, holders)
            found &= matcher.matches()
            tiers = matcher.tiers()
        ids = _ranked(found, tiers, census, offset + limit)[offset:] if offset < len(found) else []
        return Results(ids, len(found), {name: census.count(name, found) for name in COLUMNS})


def _holders(words: Words) -> dict[tuple[str, Phrase], BitMap]:
    spellings = (name.spelling for name in words.names)
    anywhere = [(part, phrase) for phrase in chain(words.plain, *spellings, *words.excluded) for part in FIELDS]
    return {key: BitMap(holder_ids(*key)) for key in {*anywhere, *((TITLE, phrase) for phrase in words.typed)}}


class _SetMatcher(Matcher):
    def __init__(self, words: Words, census: Census, holders: dict[tuple[str, Phrase], BitMap]) -> None:
        super().__init__(words)
        self.everything, self.nothing = census.everything, BitMap()
        self._census, self._holders = census, holders

    def holding(self, field: str, phrase: Phrase) -> BitMap:
        return self._holders[field, phrase]

    def filed(self, name: Name) -> BitMap:
        return self._census.having(name.field, name.values)

    def without(self, kept: BitMap, dropped: BitMap) -> BitMap:
        return kept - dropped


def _ranked(found: BitMap, tiers: Iterator[BitMap], census: Census, wanted: int) -> list[int]:
    """In the first tier, a shorter title is more about the words. All else goes by date."""
    order, lengths = census.order, census.title_lengths
    ranked = heapq.nlargest(wanted, found & (first := next(tiers)), key=lambda id_: (-lengths[id_], order[id_]))
    left = found - first
    for tier in chain(tiers, [found]):
        if len(ranked) == wanted:
            break
        # Reversed, since later finds tend to be newer, and the heap then seldom changes.
        ranked += heapq.nlargest(wanted - len(ranked), (left & tier).to_array()[::-1], key=order.__getitem__)
        left -= tier
    return ranked


def _ranked_in_sql(query: Query, offset: int, limit: int) -> list[int]:
    ranks = []
    if query.words and query.words.typed:
        first, *others = SqlMatcher(query.words).tiers()
        # No title is that long.
        later = [(tier, _MOST_RESOURCES + place) for place, tier in enumerate(others)]
        ranks = [Case(None, [(first, fn.length(Resource.title)), *later], _MOST_RESOURCES + len(others))]
    matching = query.select(Resource.id, despite=Withheld.UNJUDGED)
    return list(matching.order_by(*ranks, *NEWEST_FIRST).limit(limit).offset(offset).scalars())
