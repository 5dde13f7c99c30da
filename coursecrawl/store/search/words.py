"""What the text in a search box asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from coursecrawl.normalize.folding import has_han, matchable
from coursecrawl.store.search.tokens import Phrase, phrases
from coursecrawl.text import clean_line, one_line

if TYPE_CHECKING:
    from coursecrawl.normalize.normalizer import Normalizer

MAX_TYPED = 400
MAX_PHRASES = 32

_TERM = re.compile(
    r'(?P<minus>(?<!\S)[-－])?(?:["“”＂「『](?P<quoted>[^"“”＂」』]*)["“”＂」』]?|(?P<bare>[^\s"“”＂「『]+))'
)
_FILLERS = ("", "的", "册")


class Name(NamedTuple):
    """Words that the dictionaries read as a grade, a subject or the like."""

    field: str
    """Of Query."""
    values: tuple[Any, ...]
    spelling: tuple[Phrase, ...]


@dataclass(frozen=True)
class Words:
    """A match spells all `plain` phrases, spells or is filed under all `names`, and is not excluded."""

    text: str
    typed: tuple[Phrase, ...] = ()
    """All that is wanted, before names were told apart."""
    plain: tuple[Phrase, ...] = ()
    names: tuple[Name, ...] = ()
    excluded: tuple[tuple[Phrase, ...], ...] = ()
    """A resource that spells all phrases of one of these is left out."""

    @property
    def wanted(self) -> tuple[Phrase, ...]:
        return _distinct([*self.typed, *self.plain, *(phrase for name in self.names for phrase in name.spelling)])


def read_words(text: str, normalizer: "Normalizer") -> Words:
    """Any text is a query. Quoted and excluded words are taken as they are spelled."""
    text = clean_line(one_line(text)[:MAX_TYPED])
    bare, quoted, excluded, room = [], [], [], MAX_PHRASES
    for term in _TERM.finditer(text):
        found = phrases(term["bare"] or term["quoted"])[:room]
        room -= len(found)
        if not found:
            continue
        if term["minus"]:
            excluded.append(tuple(found))
        elif term["bare"]:
            bare.append((term["bare"], found))
        else:
            quoted += found
    names, plain = _tell_apart(bare, normalizer)
    typed = [phrase for _, found in bare for phrase in found]
    return Words(text, _distinct(typed + quoted), _distinct(plain + quoted), tuple(names), tuple(excluded))


def _tell_apart(terms: list[tuple[str, list[Phrase]]], normalizer: "Normalizer") -> tuple[list[Name], list[Phrase]]:
    folded = [matchable(term) for term, _ in terms]
    text = " ".join(folded)
    named = list(_names(text, normalizer))
    # 数学家 is a word of its own, not mathematics and 家.
    named = [one for one in named if not any(_splits_word(_blanked(text, named), end) for _, end in one[2])]
    rest, start, plain = _blanked(text, named), 0, []
    for term, (_, as_typed) in zip(folded, terms, strict=True):
        left = rest[start : start + len(term)]
        start += len(term) + 1
        parts = [part for part in left.split("\0") if part not in _FILLERS]
        plain += as_typed if left == term else [phrase for part in parts for phrase in phrases(part)]
    names = []
    for field, values, spans in named:
        if spelling := [phrase for start, end in spans for word in text[start:end].split() for phrase in phrases(word)]:
            names.append(Name(field, values, _distinct(spelling)))
    return names, plain


_Named = tuple[str, tuple[Any, ...], tuple[tuple[int, int], ...]]


def _names(text: str, normalizer: "Normalizer") -> Iterator[_Named]:
    from coursecrawl.normalize.queries import read_filter, read_query

    said = read_query(normalizer, text)
    for facet, found in normalizer.reader.read(text).items():
        value = getattr(said, f"{facet}s" if facet in ("grade", "subject") else facet, None)
        if facet == "stage" and said.grades:
            # In 初中一年级 the stage is a part of the grade's name.
            yield "grades", said.grades, found.spans
        elif facet == "edition" and value:
            yield "editions", read_filter(normalizer, facet, value, [value]), found.spans
        elif value:
            yield f"{facet}s", value if isinstance(value, tuple) else (value,), found.spans


def _blanked(text: str, named: list[_Named]) -> str:
    for _, _, spans in named:
        for start, end in spans:
            text = text[:start] + "\0" * (end - start) + text[end:]
    return text


def _splits_word(blanked: str, end: int) -> bool:
    after = re.split(r"\W", blanked[end:])[0]
    return len(after) == 1 and has_han(after) and after not in _FILLERS and blanked[end + 1 : end + 2] != "\0"


def _distinct(found: list[Phrase]) -> tuple[Phrase, ...]:
    return tuple(dict.fromkeys(found))
