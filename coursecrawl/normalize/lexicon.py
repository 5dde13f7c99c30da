"""Dictionary terms, and finding them in a text."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from coursecrawl.normalize.folding import LETTER

FACETS = ("grade", "stage", "subject", "kind", "edition", "volume")
OTHER = "other"
"""A subject that has no id, such as French. It is never given, but it keeps weaker words from deciding."""

_TOKEN = re.compile(rf"[{LETTER}]+|\d+|\w")
_INSIDE_TOKEN = re.compile(rf"(?<=[{LETTER}])[{LETTER}]|(?<=\d)\d")


class Strength(IntEnum):
    """How much a term says. The built-in dictionaries list their terms under these names."""

    ALONE = 0
    SHORT = 1
    HINTS = 2
    BRANCHES = 3
    WORDS = 4
    NAMES = 5


class Entry(NamedTuple):
    """One line of a user's or a site's dictionary."""

    field: str
    raw: str
    meaning: tuple[tuple[str, Any], ...]
    """(facet, value) pairs; none for an ignored value."""
    place: str
    """file:line"""


class Term(NamedTuple):
    facet: str
    value: Any
    """An id, or a tuple of grades. None says that these words mean nothing for this facet."""
    strength: Strength = Strength.NAMES
    language: str | None = None
    entry: Entry | None = None
    unaccented: bool = False
    """A Vietnamese syllable without its accents. In a text that has accents it is another word: hoa is a flower."""


class Hit(NamedTuple):
    start: int
    end: int
    terms: tuple[Term, ...]


class Lexicon:
    """Finds the longest term at each place, from the left, and never inside a Latin word or a number.

    One regex of all the terms would match as quickly, but compiling it would slow every start.
    """

    def __init__(self, terms: Mapping[str, tuple[Term, ...]], base: "Lexicon | None" = None) -> None:
        self.terms: dict[str, tuple[Term, ...]] = {**base.terms, **terms} if base else dict(terms)
        self._lengths: dict[str, list[int]] = dict(base._lengths) if base else {}
        for text in terms:
            if first := _TOKEN.match(text):
                lengths = self._lengths.get(first[0], [])
                if len(text) not in lengths:
                    self._lengths[first[0]] = sorted([*lengths, len(text)], reverse=True)

    def scan(self, text: str) -> list[Hit]:
        hits = []
        done = 0
        lengths_of, terms_of, size = self._lengths.get, self.terms.get, len(text)
        for token in _TOKEN.finditer(text):
            if (lengths := lengths_of(token[0])) and (start := token.start()) >= done:
                for length in lengths:
                    end = start + length
                    if end <= size and (terms := terms_of(text[start:end])) and not _INSIDE_TOKEN.match(text, end):
                        hits.append(Hit(start, end, terms))
                        done = end
                        break
        return hits
