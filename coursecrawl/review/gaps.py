"""The sections and title words that are frequent among resources with no grade, or no subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coursecrawl.normalize.folding import HAN, LETTER, matchable
from coursecrawl.normalize.normalizer import Normalizer
from coursecrawl.normalize.user_dictionary import counts_in_texts
from coursecrawl.review.readings import Reading

_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_WORD_RUN = re.compile(f"[{LETTER}]+(?: [{LETTER}]+)*")
_LONGEST_HAN, _LONGEST_PHRASE = 8, 3
_MIN_RESOURCES = 2
_MIN_VOTES = 3
_WORDS_WEIGHED = 400
_NEARLY_ALL = 0.8


class Gap(NamedTuple):
    text: str
    source: str
    readings: list[Reading]
    suggestion: str | None
    """The value that nearly all other resources with this text have."""


def common_texts(readings: list[Reading], field: str, normalizer: Normalizer) -> Iterator[Gap]:
    lacking = [one for one in readings if field in one.values and not one.values[field]]
    filed = [one for one in readings if one.values.get(field)]
    for gap in (*_sections(lacking, filed, field), *_words(lacking, filed, field, normalizer)):
        key = matchable(gap.text)
        if counts_in_texts(key) and (field, key) not in normalizer.lookup:
            yield gap


def _sections(lacking: list[Reading], filed: list[Reading], field: str) -> Iterator[Gap]:
    groups = defaultdict(list)
    for reading in lacking:
        for key in reading.steps:
            groups[key].append(reading)
    first_steps = {next(iter(one.steps)) for one in (*lacking, *filed) if one.steps}
    for key, group in groups.items():
        # The step with which every breadcrumb begins is the home page.
        is_home = first_steps == {key} and any(len(one.steps) > 1 for one in group)
        if len(group) >= _MIN_RESOURCES and not is_home:
            others = [one for one in filed if key in one.steps]
            yield from _gap(group[0].steps[key], "breadcrumb", group, others, field)


def _words(lacking: list[Reading], filed: list[Reading], field: str, normalizer: Normalizer) -> Iterator[Gap]:
    groups = defaultdict(list)
    for number, reading in enumerate(lacking):
        for text in set(_phrases(_without_known_words(reading.text, normalizer))):
            groups[text].append(number)
    frequent = [text for text, group in groups.items() if len(group) >= _MIN_RESOURCES and counts_in_texts(text)]
    # The longest first among equals, so that a word is listed and its fragments are not.
    frequent.sort(key=lambda text: (-len(groups[text]), -len(text), text))
    listed: list[set[int]] = []
    for text in frequent[:_WORDS_WEIGHED]:
        group = groups[text]
        if any(len(other.intersection(group)) >= _NEARLY_ALL * len(group) for other in listed):
            continue
        others = [one for one in filed if text in one.text]
        for gap in _gap(text, "title", [lacking[number] for number in group], others, field):
            listed.append(set(group))
            yield gap


def _without_known_words(text: str, normalizer: Normalizer) -> str:
    for hit in normalizer.reader.lexicon.scan(text):
        text = f"{text[: hit.start]}{'|' * (hit.end - hit.start)}{text[hit.end :]}"
    return text


def _phrases(text: str) -> Iterator[str]:
    """Chinese has no spaces, so any few characters in a row may be a word."""
    for run in _HAN_RUN.findall(text):
        for size in range(2, _LONGEST_HAN + 1):
            yield from (run[start : start + size] for start in range(len(run) - size + 1))
    for words in map(str.split, _WORD_RUN.findall(text)):
        for size in range(1, _LONGEST_PHRASE + 1):
            yield from (" ".join(words[start : start + size]) for start in range(len(words) - size + 1))


def _gap(text: str, source: str, lacking: list[Reading], filed: list[Reading], field: str) -> Iterator[Gap]:
    """Nothing for a text that mostly goes with all sorts of values, since no one value would be right for it."""
    value, votes = next(iter(Counter(one.values[field] for one in filed).most_common(1)), (None, 0))
    is_usual = votes >= max(_MIN_VOTES, _NEARLY_ALL * len(filed), len(lacking) / 2)
    if is_usual or len(filed) <= len(lacking):
        yield Gap(text, source, lacking, value if is_usual else None)
