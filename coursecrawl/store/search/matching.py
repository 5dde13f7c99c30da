"""Which resources match the words, and how well. Written once for sets of ids and for SQL conditions."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import Any

from pyroaring import BitMap

from coursecrawl.store.search.backends import ABOUT, FIELDS, TITLE
from coursecrawl.store.search.phrase_cache import holders
from coursecrawl.store.search.tokens import Phrase
from coursecrawl.store.search.words import Name, Words


class Matcher(ABC):
    """Reads the index when it is made. A subclass gives values that `&` and `|` combine."""

    def __init__(self, words: Words) -> None:
        self._words = words
        anywhere = chain(words.plain, *(name.spelling for name in words.names), *words.excluded)
        needed = {(field, phrase) for phrase in anywhere for field in FIELDS} | {(TITLE, one) for one in words.typed}
        self._holders = {key: holders(*key) for key in needed}

    @abstractmethod
    def among(self, ids: BitMap) -> Any: ...

    @abstractmethod
    def outside(self, ids: BitMap) -> Any: ...

    @abstractmethod
    def filed(self, name: Name) -> Any: ...

    @abstractmethod
    def without_grade(self) -> Any: ...

    def matches(self) -> Any:
        if not (self._words.typed or self._words.excluded):
            return self.among(BitMap())
        dropped = BitMap.union(BitMap(), *(self._spelling(excluded, FIELDS) for excluded in self._words.excluded))
        return self._within(FIELDS) & self.outside(dropped)

    def tiers(self) -> Iterator[Any]:
        """Best first. A match belongs to the first tier that has it, and else comes last."""
        words = self._words
        if not words.typed:
            return
        yield self.among(self._spelling(words.typed, [TITLE]))
        yield self._within([TITLE])
        partly_in_title = self.among(BitMap.union(*(self._holders[TITLE, one] for one in words.plain or words.typed)))
        described = self._within([TITLE, ABOUT])
        yield described & partly_in_title
        yield described
        yield partly_in_title

    def _within(self, fields: Sequence[str]) -> Any:
        plain = self._words.plain
        named = (self._named(name, fields) for name in self._words.names)
        return reduce(
            operator.and_, named, self.among(self._spelling(plain, fields)) if plain else self.outside(BitMap())
        )

    def _named(self, name: Name, fields: Sequence[str]) -> Any:
        spelled = self.among(self._spelling(name.spelling, fields))
        # 高中三年级 spells 三年级 too. What is filed under another grade stays out of a grade's subscription.
        return self.filed(name) | (spelled & self.without_grade() if name.field == "grades" else spelled)

    def _spelling(self, phrases: Sequence[Phrase], fields: Sequence[str]) -> BitMap:
        return BitMap.intersection(*(BitMap.union(*(self._holders[field, one] for field in fields)) for one in phrases))
