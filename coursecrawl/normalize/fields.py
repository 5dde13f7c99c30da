"""Reading a whole field, breadcrumb or keyword list, each of which has parts."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from coursecrawl.normalize.builtin import ignored_values
from coursecrawl.normalize.folding import matchable
from coursecrawl.normalize.grades import bare_numbers
from coursecrawl.normalize.lexicon import OTHER, DictionaryEntry
from coursecrawl.normalize.subjects import NAMED
from coursecrawl.normalize.text_reader import MAX_TEXT, Found, TextReader, TextReading, answers
from coursecrawl.text import one_line

MAX_FIELD = 2000
MAX_PARTS = 40

_PARTS = re.compile(r"[,，、;；|\n\r](?![^()（）]{0,40}[)）])")
_STEPS = re.compile(r"[>＞»›→|\n\\]| / |(?<!\d)/(?!\d)")
_SEVERAL = ("grade", "stage", "subject")

Entries = Mapping[tuple[str, str], DictionaryEntry]
"""By field and matchable raw text."""


class FieldReading(NamedTuple):
    reading: TextReading
    unknown: tuple[str, ...]


def is_ignored(key: str) -> bool:
    """Whether a matchable value says nothing on purpose, as 未知, N/A and a dash do."""
    return key in ignored_values() or not any(character.isalnum() for character in key)


def read_field(reader: TextReader, entries: Entries, field: str, value: str) -> FieldReading:
    readings, unknown = [], []
    for part in _parts(entries, field, value[:MAX_FIELD]):
        key = matchable(part)
        if entry := entries.get((field, key)):
            reader.used.add(entry)
            # The entry settles this field, but 小学数学 as a subject still tells the stage.
            others = reader.read(key).items() if entry.meaning else ()
            reading = {facet: found for facet, found in others if not answers(field, facet) and found.rank >= NAMED}
            for facet, meant in entry.meaning:
                reading[facet] = Found(meant, part)
            readings.append(reading)
        elif not is_ignored(key):
            reading = reader.read(key, field)
            if not _has_answer(field, reading) and " " in key:  # 语 文, spaced out to fill its cell
                squeezed = reader.read(key.replace(" ", ""), field)
                reading = squeezed if _has_answer(field, squeezed) else reading
            if not _has_answer(field, reading):
                unknown.append(part[:MAX_TEXT])
            readings.append(_without_asides(field, reading))
    return FieldReading(_united(readings), tuple(dict.fromkeys(unknown)))


def _without_asides(field: str, reading: TextReading) -> TextReading:
    """Beside its own facet, a field tells only what further words name: the kind Reading is no subject."""
    own = [found.spans for facet, found in reading.items() if answers(field, facet)]
    return {
        facet: found
        for facet, found in reading.items()
        if answers(field, facet) or (found.rank >= NAMED - 1 and (facet == "volume" or found.spans not in own))
    }


def _has_answer(field: str, reading: TextReading) -> bool:
    return any(answers(field, facet) and found.value != (OTHER,) for facet, found in reading.items())


def _parts(entries: Entries, field: str, value: str) -> list[str]:
    if (field, matchable(value)) in entries:
        return [one_line(value)]
    parts: list[str] = []
    continues = False
    for part in filter(None, map(one_line, _PARTS.split(value)[:MAX_PARTS])):
        key = matchable(part)
        own = (field, key) in entries
        bare = field == "grade" and bare_numbers(key) is not None
        # The 4 of "Years 3, 4" and the 二 of 高一、二 go on from the part before.
        if continues and bare and not own and not key.startswith(("g", "l")):
            parts[-1] += f",{part}"
        else:
            parts.append(part)
            continues = field == "grade" and not (own or bare) and (key[-1:].isdigit() or key[-1:] in "一二三四五")
    return parts


def _united(readings: list[TextReading]) -> TextReading:
    """All the grades, stages and subjects of a field's parts, and the first of anything else."""
    united: TextReading = {}
    for reading in readings:
        for facet, found in reading.items():
            if (first := united.setdefault(facet, found)) is not found and facet in _SEVERAL:
                values = dict.fromkeys(first.value + found.value)
                united[facet] = Found(
                    tuple(sorted(values) if facet == "grade" else values),
                    f"{first.words}, {found.words}",
                    max(first.rank, found.rank),
                    first.relative and found.relative,
                )
    return united


def breadcrumb_steps(breadcrumb: str) -> list[str]:
    return [step for step in map(str.strip, _STEPS.split(breadcrumb[:MAX_FIELD])[:MAX_PARTS]) if step]


def deepest(steps: list[TextReading]) -> TextReading:
    """Of a breadcrumb's steps, the deepest among those that speak most firmly."""
    best: TextReading = {}
    for reading in steps:
        for facet, found in reading.items():
            if facet not in best or found.rank >= best[facet].rank:
                best[facet] = found
    return best


def keyword_parts(keywords: str) -> list[str]:
    parts = _PARTS.split(keywords[:MAX_FIELD])
    if len(parts) == 1 and keywords[:1] >= "\u3400":
        parts = parts[0].split()
    return [part for part in map(str.strip, parts[:MAX_PARTS]) if part]


def agreed(keywords: list[TextReading]) -> TextReading:
    """What no keyword contradicts. Many sites list all their grades and subjects on every page."""
    best = deepest(keywords)
    for reading in keywords:
        for facet, found in reading.items():
            if facet in best and found.value != best[facet].value and found.rank >= min(best[facet].rank, NAMED):
                del best[facet]
    if "stage" in best and best["stage"].rank < NAMED:
        del best["stage"]
    return best
