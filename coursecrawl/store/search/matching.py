"""Which resources match the words, and how well. Written once for sets of ids and for SQL conditions."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from coursecrawl.store.search.dialects import ABOUT, FIELDS, TITLE
from coursecrawl.store.search.units import Phrase
from coursecrawl.store.search.words import Name, Words


class Matcher(ABC):
    """A subclass gives values that `&` and `|` combine."""

    everything: Any
    nothing: Any

    def __init__(self, words: Words) -> None:
        self.words = words

    @abstractmethod
    def holding(self, field: str, phrase: Phrase) -> Any: ...

    @abstractmethod
    def filed(self, name: Name) -> Any: ...

    @abstractmethod
    def without(self, kept: Any, dropped: Any) -> Any: ...

    def matches(self) -> Any:
        if not (self.words.typed or self.words.excluded):
            return self.nothing
        dropped = (self._spelled(excluded, FIELDS) for excluded in self.words.excluded)
        return reduce(self.without, dropped, self._within(FIELDS))

    def tiers(self) -> Iterator[Any]:
        """Best first. A match belongs to the first tier that has it, and else comes last."""
        words = self.words
        if not words.typed:
            return
        yield self._spelled(words.typed, [TITLE])
        yield self._within([TITLE])
        partly_in_title = reduce(operator.or_, (self.holding(TITLE, phrase) for phrase in words.plain or words.typed))
        described = self._within([TITLE, ABOUT])
        yield described & partly_in_title
        yield described
        yield partly_in_title

    def _within(self, fields: Sequence[str]) -> Any:
        named = (self.filed(name) | self._spelled(name.spelling, fields) for name in self.words.names)
        return reduce(operator.and_, named, self._spelled(self.words.plain, fields))

    def _spelled(self, phrases: Iterable[Phrase], fields: Sequence[str]) -> Any:
        each = (reduce(operator.or_, (self.holding(field, phrase) for field in fields)) for phrase in phrases)
        return reduce(operator.and_, each, self.everything)
