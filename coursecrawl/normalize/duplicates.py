"""Whether two resources of different sites are one. Equal titles alone prove nothing."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from coursecrawl.items import Raw
from coursecrawl.normalize.folding import fold

MIN_SENTENCE = 12
MIN_DESCRIPTION = 30
MAX_COMPARED = 2_000
MAX_DOWNLOADS = 3

_SENTENCE_END = re.compile(r"[。！？；!?;\n]|\.\s")
_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBERS = re.compile(r"\d+|[零一二三四五六七八九十百]+|[上中下](?=册|学期|$)|(?<![a-z])[a-d](?=卷|版|$)")


def _address(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def marks_of(url: str, raw: Raw, files: Sequence[Mapping[str, Any]] | None) -> list[str]:
    """Texts of which a copy would share at least one. They only find candidates; `Likeness` decides."""
    downloads = [link for link in map(_address, raw.get("downloads", ())[:MAX_DOWNLOADS]) if "/" in link]
    sentences = _SENTENCE_END.split(raw.get("description", "")[:MAX_COMPARED])
    longest = sorted(sentences, key=len)[-2:]
    marks = [
        f"url {_address(url)}",
        *(f"url {link}" for link in downloads),
        *(f"file {file['sha256']}" for file in files or ()),
    ]
    return list(
        {*marks, *(f"text {bare}" for text in longest if len(bare := _NOT_LETTERS.sub("", text)) >= MIN_SENTENCE)}
    )


def contradict(one: Callable[[str], Any], other: Callable[[str], Any], facets: Iterable[str]) -> bool:
    """Whether two filings, each given as a way to look a facet up, both have a facet and share no value of it."""
    pairs = ((one(facet), other(facet)) for facet in facets)
    return any(a and b and (set(a).isdisjoint(b) if isinstance(a, tuple) else a != b) for a, b in pairs)


class Likeness:
    def __init__(self, url: str, raw: Raw, size: int | None) -> None:
        self._raw = raw
        self._address = _address(url)
        self._size = size
        self._title = fold(raw["title"])

    def is_copy_of(self, other: "Likeness", shared_marks: Sequence[str]) -> bool:
        """`shared_marks` are those that both have, and that neither site uses for anything else."""
        if self._address == other._address and f"url {self._address}" in shared_marks:
            return True
        # 第1课 and 第2课, or 上册 and 下册, differ in one character, and may well share a description or a folder.
        numbers = [set(_NUMBERS.findall(each._title)) for each in (self, other)]
        if numbers[0] - numbers[1] and numbers[1] - numbers[0]:
            return False
        titles = _overlap(_pairs(self._title), _pairs(other._title))
        if any(mark.startswith("file ") for mark in shared_marks):
            return titles >= 0.3
        if self._size and other._size and abs(self._size - other._size) > 0.1 * max(self._size, other._size):
            return False
        if any(mark.startswith("url ") for mark in shared_marks):
            return titles >= 0.6
        ours, theirs = self._description, other._description
        return (
            titles >= 0.8
            and min(len(ours), len(theirs)) >= MIN_DESCRIPTION
            and len(ours & theirs) >= 0.75 * len(ours | theirs)
        )

    @cached_property
    def _description(self) -> set[tuple[str, str]]:
        """Without the title, which many descriptions only repeat."""
        return _pairs(fold(self._raw.get("description", "")[:MAX_COMPARED]).replace(self._title, ""))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_NOT_LETTERS.sub("", text)))


def _overlap(one: set[Any], other: set[Any]) -> float:
    """A site's name or 【精品】 added to a title does not lower this."""
    return len(one & other) / (min(len(one), len(other)) or 1)
