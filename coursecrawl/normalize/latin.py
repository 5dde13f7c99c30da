"""How English and Vietnamese write grades."""

import re
from bisect import bisect
from collections.abc import Iterator

from coursecrawl.normalize.builtin import grade_span, load
from coursecrawl.normalize.folding import LETTER
from coursecrawl.normalize.lexicon import ALONE, HINTS, WORDS
from coursecrawl.normalize.numbers import CARDINALS, KINDERGARTEN, ORDINALS, RANGE_WORD, VIETNAMESE, numbers_in, rising
from coursecrawl.normalize.passage import Mention, Passage, term_of
from coursecrawl.normalize.subjects import SCIENCES
from coursecrawl.normalize.systems import LAST_GRADE, Grades, System

_END = f"(?![{LETTER}])"
_DIGITS = r"(?:1[0-3]|0?[1-9])(?!\d|\.\d)"
_ORDINAL = rf"(?:{_DIGITS}(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
_ITEM = rf"(?:{_DIGITS}(?:st|nd|rd|th)?|(?:{KINDERGARTEN}|{'|'.join(CARDINALS)}){_END})"
_JOINT = rf"(?:,? (?:and|or|và|va) | ?[,/&+] ?|-| (?:{RANGE_WORD}) )"
# The last number of a list is not a count: Grade 3 - 10 worksheets, lớp 6, 7 đề.
_NO_COUNT = (
    r"(?![a-z]? ?-?(?:digit|page|week|day|minute|min|lesson|question|worksheet|step|times|d\b|x\b|%"
    r"|(?:đề|de|bài|bai|câu|cau|phút|phut|tiết|tiet|cột|cot|tuần|tuan)\b(?! ?\d)))"
)
_MORE = rf"(?:{_JOINT}{_ITEM}{_NO_COUNT}){{0,14}}"
_NO_AGE = r"(?!(?: ?- ?\d)? ?(?:tuổi|tuoi|years? old|olds?\b))"
_VIETNAMESE = "|".join(sorted([*VIETNAMESE, "mot", "bon"], key=len, reverse=True)).replace("năm", "năm(?! học| \\d)")
_START = rf"(?<![{LETTER}\d])"
_WORD_FIRST = re.compile(
    rf"(?=[gyklc]){_START}(?:"
    rf"(?P<word>grade levels?:?|grades?:?|gr\.?|years?|yrs?\.?|y|key ?stages?|ks|class|lớp:?|lop|khối|khoi)[ -]?"
    rf"(?P<list>{_ITEM}{_NO_AGE}{_MORE}(?: {_DIGITS}(?= \d|$| [a-zđ])){{0,11}})"
    rf"|lớp (?P<spelt>{_VIETNAMESE}){_END}{_NO_AGE})"
)
_NUMBER_FIRST = re.compile(
    rf"{_START}(?:"
    rf"(?P<ordinals>(?:(?:{_ORDINAL}|{KINDERGARTEN})(?:{_JOINT}| )|{_DIGITS}[-/]){{0,12}}{_ORDINAL})"
    rf"[ -]?(?:grade(?:rs?|s)?|gr){_END}"
    rf"|(?P<span>(?:{KINDERGARTEN})(?: ?- ?| to | through ){_DIGITS}(?:st|nd|rd|th)?){_END})"
)
# Spares most titles the slow pattern above.
_NUMBER_FIRST_SIGN = re.compile(r"[tdh][ -]?gr|[kgnr](?: ?- ?| to | through )\d")
_DIGIT = re.compile(r"\d")
_MOVING_UP = re.compile(r"(?<!\w)(?:vào|vao|lên|len|tuyển sinh|tuyen sinh) $")
_TRACK = "(?: nâng cao| nang cao| cơ bản| tự chọn)?"
_AFTER_SUBJECT = re.compile(
    rf"{_TRACK}[ _-]?(?P<letter>[gl])?(?P<list>{_DIGITS}(?:(?:, ?|-| và ){_DIGITS}{_NO_COUNT}){{0,6}})"
)
_VIETNAMESE_COUNT = re.compile(
    r"[/%]|-\d| ?(?:phút|phut|điểm|diem|chữ|chu so|tuổi|tuoi|dòng|câu(?! \d| hỏi)|bước|ngày(?! \d)|lần(?! \d)|mặt|ẩn)\b"
)
_ONE_PERIOD = re.compile(r" ?1 ti[ếe]t(?! \d)")
_COURSE_END = re.compile(r"$| ?[:|)(,]| - | (?:unit|chapter|module|quarter|final|review|exam)")
_NUMBERED_COURSES = ("math", "english", "science", "social_studies")


def mentions(passage: Passage, system: System, in_field: bool, vietnamese: bool) -> Iterator[Mention]:
    text = passage.masked
    matches = list(_WORD_FIRST.finditer(text))
    if _NUMBER_FIRST_SIGN.search(text):
        # In "2nd grade 5 senses", the word grade is taken.
        first = list(_NUMBER_FIRST.finditer(text))
        matches = first + [one for one in matches if not any(m.start() < one.start() < m.end() for m in first)]
    for match in matches:
        if _MOVING_UP.search(text, max(match.start() - 12, 0), match.start()):
            continue
        word = (match["word"] or "") if match.re is _WORD_FIRST else ""
        grades = _grades(match, word, passage, system, in_field)
        if grades := grades[: bisect(grades, LAST_GRADE)]:
            yield Mention(*match.span(), grades, weak=word in ("y", "class"))
    if _DIGIT.search(text):
        yield from _after_subjects(passage, system, vietnamese)


def _grades(match: re.Match[str], word: str, passage: Passage, system: System, in_field: bool) -> Grades:
    written = match[match.lastgroup or 0]
    if word and not word.endswith("s") and not passage.closes(match.end()):
        written = written.partition(" - ")[0]  # Grade 1 - 5 senses
    numbers = numbers_in(written)
    # Only a run such as lớp 6 7 8 is a list without commas.
    spaced = word and " " in written and re.search(r"(?<=\d) \d", written)
    if spaced and (len(numbers) < 3 or numbers != tuple(range(numbers[0], numbers[0] + len(numbers)))):
        numbers = numbers_in(written[: spaced.start()])
    grades = rising(numbers)
    if word.startswith("y"):
        algebra = word == "y" and (match[0][1] in " -" or not written[0].isdigit() or "=" in match.string)
        return () if algebra or not grades[0] else tuple(year - 1 for year in grades)
    if word.startswith(("ks", "key")):
        stages = load("systems")["england"]["key_stages"]
        return tuple(grade for stage in grades if str(stage) in stages for grade in grade_span(stages[str(stage)]))
    if word.startswith(("kh", "l", "class")) and not written[0].isdigit():
        return ()
    if in_field:
        return grades
    if word.startswith("gr") and (system.name == "england" or _is_mark(passage)):
        return ()
    # K-12 in a title is a word for "school".
    return () if match.lastgroup == "span" and grades[-1] == LAST_GRADE else grades


def _is_mark(passage: Passage) -> bool:
    """In GCSE grade 9 and piano grade 5, the grade is a mark."""
    return any(sign in passage.text for sign in ("gcse", "abrsm", " a level", "piano", "violin"))


def _after_subjects(passage: Passage, system: System, vietnamese: bool) -> Iterator[Mention]:
    """Toán 7 and Đại số 9; Math 7 and English 10."""
    text = passage.masked
    for hit in passage.hits:
        if not (subject := term_of(hit, "subject")) or not (match := _AFTER_SUBJECT.match(text, hit.end)):
            continue
        grades = rising(numbers_in(match["list"]))
        if subject.strength in (ALONE, HINTS) or grades[-1] > LAST_GRADE:
            continue
        if match["letter"] == "g":
            fits = len(grades) == 1 or "," in match["list"]
        elif subject.language == "vi" or (vietnamese and subject.language is None):
            # Vật lý 1 and Giải tích 2 are university courses.
            late = subject.value in SCIENCES or (subject.value == "math" and subject.strength < WORDS)
            counts = _VIETNAMESE_COUNT.match(text, match.end()) or _ONE_PERIOD.match(text, hit.end)
            fits = not counts and not (late and grades[0] < 6)
        elif subject.language == "en" and subject.value in _NUMBERED_COURSES and subject.strength >= WORDS:
            course = system.name == "us" and grades[0] >= 6 and _COURSE_END.match(text, match.end())
            fits = len(grades) == 1 and bool(vietnamese or course)
        else:
            fits = False
        if fits:
            yield Mention(*match.span("list"), grades, weak=True)
