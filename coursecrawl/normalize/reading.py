"""What one text says: a title, a step of a breadcrumb, or one value of a field."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from coursecrawl.normalize import chinese, latin, subjects
from coursecrawl.normalize.folding import has_han
from coursecrawl.normalize.grades import bare_numbers, chosen, in_range, joined
from coursecrawl.normalize.lexicon import Entry, Hit, Lexicon, Strength, Term
from coursecrawl.normalize.passage import Mention, Passage
from coursecrawl.normalize.subjects import BRANCH, NAMED
from coursecrawl.normalize.systems import System

MAX_TEXT = 400
"""Characters read of any one text."""

_LATIN = re.compile("[a-z]")
_VIETNAMESE = re.compile("[ăđơưạ-ỹàáâãìíòóôõùúý]")


class Found(NamedTuple):
    value: Any
    """A tuple for grade, stage and subject, where several can be named; else an id."""
    words: str
    rank: int = NAMED
    relative: bool = False
    spans: tuple[tuple[int, int], ...] = ()


Reading = dict[str, Found]
"""By facet."""


class Reader:
    def __init__(self, lexicon: Lexicon, system: System, native: frozenset[str]) -> None:
        self.lexicon = lexicon
        self.system = system
        self.native = native
        self.used: set[Entry] = set()

    def read(self, text: str, field: str | None = None) -> Reading:
        """Read matchable text. `field` is the facet whose own field it stands in, where short forms are safe."""
        text = text[:MAX_TEXT]
        if field == "grade" and (numbers := bare_numbers(text)):
            return self._bare_grades(text, numbers)
        han = has_han(text)
        accented = not han and _VIETNAMESE.search(text) is not None
        hits = self.lexicon.scan(text)
        passage = Passage(text, [hit for hit in hits if not hit.terms[0].unaccented] if accented else hits)
        # In a Chinese or Vietnamese title, English words are the topic of an English lesson.
        quoted_english = not field and "en" not in self.native and (han or accented)
        found: dict[str, list[tuple[Hit, Term]]] = {}
        for hit in passage.hits:
            for term in hit.terms:
                if term.entry:
                    self.used.add(term.entry)
                if term.value is None or (quoted_english and term.language == "en"):
                    continue
                if (
                    term.strength > Strength.SHORT
                    or term.facet == "subject"
                    or _stands_alone(passage, hit, term, field)
                ):
                    found.setdefault(term.facet, []).append((hit, term))

        mentions = self._mentions(passage, found.get("grade", ()), han, field == "grade")
        reading: Reading = {}
        if mentions:
            self._read_grades(reading, text, mentions, field == "grade")
        if "subject" in found:
            candidates = subjects.ranked(passage, found["subject"], mentions, field == "subject")
            if best := subjects.winners(text, candidates, field == "subject"):
                ids = tuple(dict.fromkeys(candidate.term.value for candidate in best))
                reading["subject"] = _found(ids, text, [one.hit for one in best], max(one.rank for one in best))
        if mentions or "stage" in found:
            _read_stage(reading, passage, found.get("stage", []), mentions)
        for facet in ("kind", "edition", "volume"):
            if facet in found:
                # Chinese puts the head of a phrase last: 练习课教案 is a lesson plan.
                order = reversed(found[facet]) if han and facet == "kind" and not field else found[facet]
                hit, term = max(order, key=lambda pair: pair[1].strength)
                rank = BRANCH if term.strength == Strength.HINTS else NAMED
                reading[facet] = Found(term.value, text[hit.start : hit.end], rank, False, (hit[:2],))
        if han:
            _read_chinese_volume(reading, text, mentions, found.get("volume", []))
        return reading

    def _bare_grades(self, text: str, numbers: tuple[int, ...]) -> Reading:
        if self.system.name == "england":
            numbers = tuple(dict.fromkeys(max(year - 1, 0) for year in numbers))
        return {"grade": Found(numbers, text, relative=self.system.restarts)} if in_range(numbers) else {}

    def _mentions(
        self, passage: Passage, terms: Iterable[tuple[Hit, Term]], han: bool, in_field: bool
    ) -> list[Mention]:
        mentions = [
            Mention(hit.start, hit.end, term.value, weak=term.strength == Strength.HINTS) for hit, term in terms
        ]
        if han:
            mentions += chinese.mentions(passage, self.system, "zh-Hant" in self.native)
        if _LATIN.search(passage.text):
            written = latin.mentions(passage, self.system, in_field, "vi" in self.native)
            mentions += (mention for mention in written if not (han and mention.weak))
        return joined(passage.text, mentions) if len(mentions) > 1 else mentions

    @staticmethod
    def _read_grades(reading: Reading, text: str, mentions: list[Mention], in_field: bool) -> None:
        mention = chosen(mentions)
        if mention:
            words = text[mention.start : mention.end].strip()
            spans = tuple(other[:2] for other in mentions if other.grades == mention.grades)
            reading["grade"] = Found(mention.grades, words, NAMED, mention.relative, spans)
        elif in_field:
            grades = tuple(sorted({grade for mention in mentions for grade in mention.grades}))
            reading["grade"] = Found(grades, text, relative=all(mention.relative for mention in mentions))


def _stands_alone(passage: Passage, hit: Hit, term: Term, field: str | None) -> bool:
    if hit.end - hit.start == len(passage.text):
        return term.strength == Strength.SHORT or answers(field, term.facet)
    return answers(field, term.facet) and passage.opens(hit.start) and passage.closes(hit.end)


def answers(field: str | None, facet: str) -> bool:
    """Whether a facet is what a field asks for. Sites put grades and stages into each other's fields."""
    return facet == field or {facet, field} == {"grade", "stage"}


def _found(value: Any, text: str, hits: list[Hit], rank: int) -> Found:
    if len(hits) == 1:
        return Found(value, text[hits[0].start : hits[0].end], rank, False, (hits[0][:2],))
    words = ", ".join(dict.fromkeys(text[hit.start : hit.end] for hit in hits))
    return Found(value, words, rank, False, tuple(hit[:2] for hit in hits))


def _read_stage(reading: Reading, passage: Passage, found: list[tuple[Hit, Term]], mentions: list[Mention]) -> None:
    text = passage.text
    # At the end of a name, 大学 is a publisher or the host of a contest.
    found = [(hit, term) for hit, term in found if text[hit.start : hit.end] != "大学" or passage.opens(hit.start)]
    named = [(hit, term) for hit, term in found if term.strength != Strength.HINTS]
    if pairs := named or found:
        stages = tuple(dict.fromkeys(term.value for _, term in pairs))
        if len(stages) > 1 and has_han(text):
            # A university beside a school is part of the school's name or address.
            stages = tuple(stage for stage in stages if stage != "higher")
        reading["stage"] = _found(stages, text, [hit for hit, _ in pairs], NAMED if named else BRANCH)
    if not named and "grade" in reading:
        for mention in mentions:
            if mention.stage and mention.grades == reading["grade"].value:
                reading["stage"] = Found((mention.stage,), reading["grade"].words)


def _read_chinese_volume(reading: Reading, text: str, mentions: list[Mention], found: list[tuple[Hit, Term]]) -> None:
    if any(term.entry for _, term in found):
        return
    named = "volume" in reading and reading["volume"].rank == NAMED
    if (numbered := chinese.numbered_volume(text)) and not (named and numbered[1]["book"]):
        volume, match = numbered
        reading["volume"] = Found(volume, match[0], spans=(match.span(),))
    elif not named and (mention := next((mention for mention in mentions if mention.volume), None)):
        reading["volume"] = Found(mention.volume, text[mention.start : mention.end], spans=(mention[:2],))
