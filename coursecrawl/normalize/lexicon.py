"""Dictionary terms, and finding them in a text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from coursecrawl.normalize.folding import LETTER

OTHER = "other"
"""A subject that has no id, such as French. It is never given, but it keeps weaker words from deciding."""

_TOKEN = re.compile(rf"[{LETTER}]+|\d+|.", re.DOTALL)
_INSIDE_TOKEN = re.compile(rf"(?<=[{LETTER}])[{LETTER}]|(?<=\d)\d")


# How much a term says, weakest first, under the names that the built-in dictionaries use.
# Plain numbers, because an Enum is slow to read in Python 3.11.
ALONE, SHORT, HINTS, BRANCHES, WORDS, NAMES = range(6)
STRENGTHS = {"alone": ALONE, "short": SHORT, "hints": HINTS, "branches": BRANCHES, "words": WORDS, "names": NAMES}


class DictionaryEntry(NamedTuple):
    """One line of a user's or a site's dictionary."""

    field: str
    raw: str
    meaning: tuple[tuple[str, Any], ...]
    """(facet, value) pairs; none for an ignored value."""
    place: str
    """file:line"""


@dataclass(slots=True)
class Term:
    facet: str
    value: Any
    """An id, or a tuple of grades. None says that these words mean nothing for this facet."""
    strength: int = NAMES
    language: str | None = None
    entry: DictionaryEntry | None = None
    unaccented: bool = False
    """A Vietnamese syllable without its accents. In a text that has accents it is another word: hoa is a flower."""


@dataclass(slots=True)
class Hit:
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
        lengths_of, terms_of, size = self._lengths.get, self.terms.get, len(text)
        end = done = 0
        for token in _TOKEN.findall(text):
            start = end
            end += len(token)
            if start >= done and (lengths := lengths_of(token)):
                for length in lengths:
                    stop = start + length
                    if stop <= size and (terms := terms_of(text[start:stop])) and not _INSIDE_TOKEN.match(text, stop):
                        hits.append(Hit(start, stop, terms))
                        done = stop
                        break
        return hits
