"""Which of the subject words in a text say what it is about."""

import re
from collections import Counter
from dataclasses import dataclass

from coursecrawl.normalize.lexicon import ALONE, BRANCHES, HINTS, NAMES, OTHER, SHORT, WORDS, Hit, Term
from coursecrawl.normalize.passage import Mention, Passage, term_of

# Ranks. From NAMED up the text names its subject; below that it only suggests one.
STRAND, BRANCH, EVERYDAY, NAMED, ANCHORED = 2, 4, 6, 8, 10

SCIENCES = ("physics", "chemistry", "biology")
"""Subjects that primary schools teach as one."""

_CONJUNCTION = re.compile(" ?(?:[,、/&+和与及]|,? ?and|và|va) ?")
_INTRODUCED = re.compile(r"(?:\bm[ôo]n(?: học)?:?|科目:?|学科:?|subject:) ?$")
_SUFFIX = re.compile("科(?!学|技)|领域|学科|课(?!文)")
_SEGMENT_START = re.compile(r"(?:^|[|:(\[【·>]|\s-) ?$")
_SEGMENT_END = re.compile(r" ?(?:$|[|:()\[\]】·>]|-\s)")
_QUOTED = re.compile("《[^《》]*》|“[^“”]*”|「[^「」]*」|〈[^〈〉]*〉")
_CONTEXT = ("stage", "volume", "kind", "edition")


@dataclass(slots=True)
class SubjectCandidate:
    rank: int
    hit: Hit
    term: Term


def ranked(
    passage: Passage, found: list[tuple[Hit, Term]], mentions: list[Mention], in_field: bool
) -> list[SubjectCandidate]:
    candidates = []
    for hit, term in found:
        if term.strength in (HINTS, BRANCHES):
            rank = STRAND if term.strength == HINTS else BRANCH
        else:
            rank = _rank(passage, hit, term, mentions, in_field)
        if rank:
            candidates.append(SubjectCandidate(rank - (term.value == OTHER and rank > EVERYDAY), hit, term))
    return candidates


def _rank(passage: Passage, hit: Hit, term: Term, mentions: list[Mention], in_field: bool) -> int:
    text, start, end = passage.text, hit.start, hit.end
    after_grade = before_grade = False
    for mention in mentions:
        if mention.subject == term.value and mention.start <= start < mention.end:
            return ANCHORED
        after_grade |= mention.end <= start and text[mention.end : start] in ("", " ", ")", "册", " - ")
        before_grade |= end <= mention.start and text[end : mention.start] in ("", " ", "-", " - ")
    if term.strength == NAMES and (after_grade or before_grade or in_field):
        return ANCHORED
    han = text[start] >= "\u3400"
    suffixed = han and end - start > 1 and _SUFFIX.match(text, end) is not None
    apart = (after_grade or passage.opens(start)) and (before_grade or suffixed or passage.closes(end))
    if in_field:
        return ANCHORED if term.strength >= WORDS or (apart and _all_known(passage, hit, mentions)) else 0
    if term.strength == ALONE:
        return 0
    if not han and _INTRODUCED.search(text, max(start - 10, 0), start):
        return ANCHORED
    segment = _SEGMENT_END.match(text, end) and _SEGMENT_START.search(text, max(start - 3, 0), start)
    if term.strength == SHORT:
        if term.value in SCIENCES and any(mention.grades[-1] < 6 and not mention.relative for mention in mentions):
            return 0
        if han and end - start == 1:
            return ANCHORED if apart and (after_grade or before_grade) else 0
        if han:
            is_backed = after_grade or before_grade or end - start == len(text) or _beside_context(passage, hit)
            return 0 if not apart else NAMED if is_backed else EVERYDAY
        if before_grade or (apart and after_grade) or end - start == len(text):
            return ANCHORED
        return EVERYDAY if segment and term.language == "en" else 0
    if text.startswith(" of ", end) and term.strength == WORDS and (topic := passage.starts.get(end + 4)):
        named = term_of(topic, "subject")
        if named and named.strength >= WORDS:  # The history of music is music.
            return 0
    if han and not apart and any(quote.start() < start < quote.end() for quote in _QUOTED.finditer(text)):
        return BRANCH if term.strength == NAMES else 0
    beside = after_grade or before_grade or segment or suffixed or _beside_context(passage, hit)
    if beside and (apart or not han or term.strength == NAMES):
        return ANCHORED
    # The 物理 of 向量在物理中的应用 is part of a topic.
    in_phrase = han and not passage.opens(start) and (not passage.closes(end) or text.startswith("中的", end))
    return NAMED if term.strength == NAMES and not in_phrase else EVERYDAY


def _all_known(passage: Passage, hit: Hit, mentions: list[Mention]) -> bool:
    """One character is a subject only in a run of them, as in 语数英."""
    return (
        hit.end - hit.start > 1
        or bool(mentions)
        or all(other.end - other.start == 1 or other.terms[0].strength >= WORDS for other in passage.hits)
    )


def _beside_context(passage: Passage, hit: Hit) -> bool:
    for neighbour in (
        passage.ends.get(hit.start) or passage.ends.get(hit.start - 1),
        passage.starts.get(hit.end) or passage.starts.get(hit.end + 1),
    ):
        if neighbour and any(term.facet in _CONTEXT and term.strength > SHORT for term in neighbour.terms):
            return True
    return False


def _without_groups(candidates: list[SubjectCandidate]) -> list[SubjectCandidate]:
    """理综 names three subjects, and 理综物理 one."""
    sizes = Counter(candidate.hit.start for candidate in candidates)
    single = {each.term.value for each in candidates if sizes[each.hit.start] == 1 and each.rank >= EVERYDAY}
    narrowed = {each.hit.start for each in candidates if sizes[each.hit.start] > 1 and each.term.value in single}
    return [candidate for candidate in candidates if candidate.hit.start not in narrowed]


def winners(text: str, candidates: list[SubjectCandidate], in_field: bool) -> list[SubjectCandidate]:
    """The best-placed name with those listed beside it; else the subject that most strands point to."""
    if len(candidates) < 2:
        return candidates
    if not in_field and len({candidate.hit.start for candidate in candidates}) < len(candidates):
        candidates = _without_groups(candidates)
    best = max(candidates, key=lambda candidate: candidate.rank)
    top = [candidate for candidate in candidates if candidate.rank == best.rank]
    names = [candidate for candidate in candidates if candidate.rank >= EVERYDAY]
    if in_field:
        return names or top
    if best.rank < EVERYDAY:
        (subject, votes), *others = Counter(candidate.term.value for candidate in top).most_common(2)
        tied = others and others[0][1] == votes
        return [] if tied else [candidate for candidate in top if candidate.term.value == subject]
    group = [names[0]]
    for candidate in names[1:]:
        last = group[-1].hit
        between = text[last.end : candidate.hit.start]
        # Side by side, 语文数学 is a list, but the 音乐 of 语文音乐之都 begins a topic.
        abutting = not between and min(candidate.rank, group[-1].rank) >= NAMED
        if candidate.hit is last or abutting or _CONJUNCTION.fullmatch(between):
            group.append(candidate)
        elif best in group:
            break
        else:
            group = [candidate]
    return group
