"""What one text says: a title, a step of a breadcrumb, or one value of a field."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from coursecrawl.normalize import chinese, latin, standards, subjects
from coursecrawl.normalize.builtin import load
from coursecrawl.normalize.folding import has_han
from coursecrawl.normalize.grades import bare_numbers, chosen, in_range, joined
from coursecrawl.normalize.lexicon import (
    HINTS,
    SHORT,
    WORDS,
    DictionaryEntry,
    Hit,
    Lexicon,
    Term,
)
from coursecrawl.normalize.passage import Mention, Passage, term_of
from coursecrawl.normalize.subjects import BRANCH, NAMED
from coursecrawl.normalize.systems import System

MAX_TEXT = 400
"""Characters read of any one text."""

_LATIN = re.compile("[a-z]")
_DOUBTED = ("kind", "exam")
_AFTER_A_KIND = re.compile(
    "[题卷册本集版及含附带与和之共半一二三四五六七八九十]|下载|全|大全|合集|汇编|打包|分享|资[料源]|精[选品]|讲解|免费|百度|电子|内容|小学|初[中一二三]"
)
_VIETNAMESE = re.compile("[ăđơưạ-ỹàáâãìíòóôõùúý]")


@dataclass(slots=True)
class Found:
    value: Any
    """A tuple for grade, stage and subject, where several can be named; else an id."""
    words: str
    rank: int = NAMED
    relative: bool = False
    spans: tuple[tuple[int, int], ...] = ()


TextReading = dict[str, Found]
"""By facet."""


class TextReader:
    def __init__(self, lexicon: Lexicon, system: System, native: frozenset[str]) -> None:
        self.lexicon = lexicon
        self.system = system
        self.native = native
        self._variants = load("vocabulary")["edition_variants"]
        self.used: set[DictionaryEntry] = set()

    def read(self, text: str, field: str | None = None) -> TextReading:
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
                    term.strength <= WORDS
                    and term.facet in _DOUBTED
                    and not (field or term.entry)
                    and _is_by_chance(passage, hit, term)
                ):
                    continue
                if term.strength > SHORT or term.facet == "subject" or _stands_alone(passage, hit, term, field):
                    found.setdefault(term.facet, []).append((hit, term))

        mentions = self._mentions(passage, found.get("grade", ()), han, field == "grade")
        codes = list(standards.mentions(text)) if "." in text or "-" in text else []
        mentions += codes
        reading: TextReading = {}
        if mentions:
            self._read_grades(reading, text, mentions, field == "grade")
        if "subject" in found:
            candidates = subjects.ranked(passage, found["subject"], mentions, field == "subject")
            best = subjects.winners(text, candidates, field == "subject")
            if len(best) == 1:
                reading["subject"] = _found((best[0].term.value,), text, [best[0].hit], best[0].rank)
            elif best:
                ids = tuple(dict.fromkeys(candidate.term.value for candidate in best))
                reading["subject"] = _found(ids, text, [one.hit for one in best], max(one.rank for one in best))
        if codes and ("subject" not in reading or reading["subject"].rank < NAMED):
            named = tuple(dict.fromkeys(code.subject for code in codes))
            reading["subject"] = Found(named, text[codes[0].start : codes[0].end], NAMED - 1)
        if "stage" in found or (han and mentions):
            _read_stage(reading, passage, found.get("stage", []), mentions)
        for facet in ("kind", "edition", "volume", "exam"):
            if facet in found:
                # Chinese puts the head of a phrase last: 练习课教案 is a lesson plan.
                order = reversed(found[facet]) if han and facet == "kind" and not field else found[facet]
                hit, term = max(order, key=_strength) if len(found[facet]) > 1 else found[facet][0]
                rank = BRANCH if term.strength == HINTS else NAMED
                reading[facet] = Found(term.value, text[hit.start : hit.end], rank, False, ((hit.start, hit.end),))
        if (edition := reading.get("edition")) and edition.value in self._variants:
            _read_variant(edition, text, self._variants[edition.value])
        if han:
            _read_chinese_volume(reading, text, mentions, found.get("volume", []))
        return reading

    def _bare_grades(self, text: str, numbers: tuple[int, ...]) -> TextReading:
        if self.system.name == "england":
            numbers = tuple(dict.fromkeys(max(year - 1, 0) for year in numbers))
        return {"grade": Found(numbers, text, relative=self.system.restarts)} if in_range(numbers) else {}

    def _mentions(
        self, passage: Passage, terms: Iterable[tuple[Hit, Term]], han: bool, in_field: bool
    ) -> list[Mention]:
        mentions = []
        for hit, term in terms:
            mentions.append(Mention(hit.start, hit.end, term.value, weak=term.strength == HINTS))
        if han:
            mentions += chinese.mentions(passage, self.system, "zh-Hant" in self.native)
        if _LATIN.search(passage.text):
            written = latin.mentions(passage, self.system, in_field, "vi" in self.native)
            mentions += [mention for mention in written if not mention.weak] if han else written
        return joined(passage.text, mentions) if len(mentions) > 1 else mentions

    @staticmethod
    def _read_grades(reading: TextReading, text: str, mentions: list[Mention], in_field: bool) -> None:
        mention = chosen(mentions)
        if mention:
            words = text[mention.start : mention.end].strip()
            spans = tuple((other.start, other.end) for other in mentions if other.grades == mention.grades)
            reading["grade"] = Found(mention.grades, words, NAMED, mention.relative, spans)
        elif in_field:
            grades = tuple(sorted({grade for mention in mentions for grade in mention.grades}))
            reading["grade"] = Found(grades, text, relative=all(mention.relative for mention in mentions))


def _strength(pair: tuple[Hit, Term]) -> int:
    return pair[1].strength


def _is_by_chance(passage: Passage, hit: Hit, term: Term) -> bool:
    is_chinese = passage.text[hit.start] >= "\u3400"
    if term.facet == "kind":
        # A phrase's head comes last, so the 视频 of 视频剪辑 is a topic.
        return is_chinese and HINTS <= term.strength <= WORDS and hit.end - hit.start == 2 and _goes_on(passage, hit)
    if term.strength != WORDS:
        return False
    if is_chinese:
        return not (passage.opens(hit.start) or passage.closes(hit.end))  # 学考 may be parts of two other words.
    following = passage.starts.get(hit.end + 1)
    return not (following and term_of(following, "subject"))  # AP Biology, but not "the cat sat".


def _goes_on(passage: Passage, hit: Hit) -> bool:
    return not (passage.closes(hit.end) or _AFTER_A_KIND.match(passage.text, hit.end))


def _stands_alone(passage: Passage, hit: Hit, term: Term, field: str | None) -> bool:
    if hit.end - hit.start == len(passage.text):
        return term.strength == SHORT or answers(field, term.facet)
    return answers(field, term.facet) and passage.opens(hit.start) and passage.closes(hit.end)


def answers(field: str | None, facet: str) -> bool:
    """Whether a facet is what a field asks for. Sites put grades and stages into each other's fields."""
    return facet == field or {facet, field} == {"grade", "stage"}


def _found(value: Any, text: str, hits: list[Hit], rank: int) -> Found:
    if len(hits) == 1:
        return Found(value, text[hits[0].start : hits[0].end], rank, False, ((hits[0].start, hits[0].end),))
    words = ", ".join(dict.fromkeys(text[hit.start : hit.end] for hit in hits))
    return Found(value, words, rank, False, tuple((hit.start, hit.end) for hit in hits))


def _read_stage(reading: TextReading, passage: Passage, found: list[tuple[Hit, Term]], mentions: list[Mention]) -> None:
    text = passage.text
    # At the end of a name, 大学 is a publisher or the host of a contest.
    found = [(hit, term) for hit, term in found if text[hit.start : hit.end] != "大学" or passage.opens(hit.start)]
    named = [(hit, term) for hit, term in found if term.strength != HINTS]
    if pairs := named or found:
        stages = tuple(dict.fromkeys(term.value for _, term in pairs))
        if len(stages) > 1 and not named:
            # 中学 hints at two stages, and 高考 beside it settles which.
            votes = [term.value for _, term in pairs]
            stages = tuple(stage for stage in stages if votes.count(stage) == max(map(votes.count, stages)))
        if len(stages) > 1 and has_han(text):
            # A university beside a school is part of the school's name or address.
            stages = tuple(stage for stage in stages if stage != "higher")
        reading["stage"] = _found(stages, text, [hit for hit, _ in pairs], NAMED if named else BRANCH)
    if not named and "grade" in reading:
        for mention in mentions:
            if mention.stage and mention.grades == reading["grade"].value:
                reading["stage"] = Found((mention.stage,), reading["grade"].words)


def _read_variant(edition: Found, text: str, variants: dict[str, str]) -> None:
    """The A版 of 人教版高中数学A版 stands apart from the rest of the edition's name."""
    for sign, variant in variants.items():
        if (start := text.find(sign)) >= 0:
            edition.value, edition.words = variant, f"{edition.words}, {sign}"
            edition.spans += ((start, start + len(sign)),)
            return


def _read_chinese_volume(
    reading: TextReading, text: str, mentions: list[Mention], found: list[tuple[Hit, Term]]
) -> None:
    if found and any(term.entry for _, term in found):
        return
    named = "volume" in reading and reading["volume"].rank == NAMED
    if (numbered := chinese.numbered_volume(text)) and not (named and numbered[1]["book"]):
        volume, match = numbered
        reading["volume"] = Found(volume, match[0], spans=(match.span(),))
    elif not named and (mention := next((mention for mention in mentions if mention.volume), None)):
        reading["volume"] = Found(
            mention.volume, text[mention.start : mention.end], spans=((mention.start, mention.end),)
        )
