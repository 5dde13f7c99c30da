"""From the grades that a text mentions to the grades that it is for."""

import re
from collections import Counter
from dataclasses import replace
from operator import attrgetter

from coursecrawl.normalize.numbers import CARDINALS, HAN_NUMBER, KINDERGARTEN, ORDINALS, RANGE_WORD, numbers_in
from coursecrawl.normalize.passage import Mention
from coursecrawl.normalize.systems import LAST_GRADE, Grades

_IS_RELATIVE = attrgetter("relative")
_RANGE = re.compile(f" ?(?:{RANGE_WORD}) ?")
_LIST = re.compile(" ?(?:[,、/&+和与及]|,? ?and|or|và|va)? ?")
_SPELT = "|".join([KINDERGARTEN, *CARDINALS, *ORDINALS])
_NUMBER = rf"(?:[gkl]?\d{{1,2}}(?:st|nd|rd|th|年|级|\.0)?|{HAN_NUMBER}[年级]?|{_SPELT})"
_BARE = re.compile(rf"{_NUMBER}(?:(?: ?(?:{RANGE_WORD}|[,、/&+和]|and|và) ?| ){_NUMBER}){{0,20}}")
_DECORATION = re.compile(r"[gkl](?=\d)|\.0")


def bare_numbers(text: str) -> Grades | None:
    """The numbers of `3`, `三`, `K-2` or `3rd, 4th`, which are grades only in a grade field."""
    if text == "k12":
        text = "k-12"
    if not _BARE.fullmatch(text) or re.search(r"[gkl]0\d", text):  # G04 is some site's own code
        return None
    return tuple(sorted(set(numbers_in(_DECORATION.sub("", text)))))


def in_range(grades: Grades) -> bool:
    return bool(grades) and grades[0] >= 0 and grades[-1] <= LAST_GRADE


def joined(text: str, mentions: list[Mention]) -> list[Mention]:
    """Make one mention of neighbours such as 初一至初三 or Year 3 and Year 4."""
    if len({mention.grades for mention in mentions}) == 1:
        return mentions
    groups: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not groups:
            groups.append(mention)
            continue
        last = groups[-1]
        if mention.end <= last.end:
            continue
        between = text[last.end : mention.start]
        grades = {*last.grades, *mention.grades}
        is_further_book = mention.weak and len(last.grades) > 1 and between in (",", "、")
        if (grades in ({*last.grades}, {*mention.grades}) and not is_further_book) or last.weak != mention.weak:
            groups.append(mention)
            continue
        if _RANGE.fullmatch(between) and last.grades[-1] < mention.grades[0]:
            grades.update(range(last.grades[-1], mention.grades[0]))
        elif not _LIST.fullmatch(between):
            groups.append(mention)
            continue
        relative = last.relative and mention.relative
        if last.stage in ("junior", "senior") and mention.relative and mention.grades[-1] <= 3:
            # 高中一年级至三年级: the stage holds for both.
            first = last.grades[0] - (last.grades[0] - 1) % 3
            grades = {*last.grades, *(first + year - 1 for year in mention.grades)}
            if _RANGE.fullmatch(between):
                grades = set(range(min(grades), max(grades) + 1))
        volume = None if mention.volume and mention.volume != last.volume else last.volume
        groups[-1] = replace(last, end=mention.end, grades=tuple(sorted(grades)), relative=relative, volume=volume)
    return groups


def chosen(mentions: list[Mention]) -> Mention | None:
    """The narrowest firm mention. Of several that disagree, the most repeated; with a tie, none."""
    if len(mentions) == 1:
        return mentions[0]
    if len({mention.grades for mention in mentions}) == 1:
        return min(mentions, key=_IS_RELATIVE)
    firm = [mention for mention in mentions if not mention.weak]
    # A weak mention may still narrow a firm one, as Y4 does KS2.
    candidates = [
        mention
        for mention in mentions
        if not (mention.weak and firm) or any({*mention.grades} <= {*other.grades} for other in firm)
    ]
    # 高一 and 一年级 in one title are the same grade.
    if any(mention.stage in ("junior", "senior") for mention in candidates):
        candidates = [mention for mention in candidates if not (mention.relative and mention.grades[-1] <= 3)]
    narrowest = [one for one in candidates if not any({*other.grades} < {*one.grades} for other in candidates)]
    (best, votes), *others = Counter(mention.grades for mention in narrowest).most_common(2)
    if others and others[0][1] == votes:
        return None
    return min((mention for mention in narrowest if mention.grades == best), key=_IS_RELATIVE)
