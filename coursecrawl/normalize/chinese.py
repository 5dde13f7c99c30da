"""How Chinese writes grades and numbered volumes."""

import re
from collections.abc import Iterator

from coursecrawl.normalize.lexicon import BRANCHES, HINTS
from coursecrawl.normalize.numbers import HAN_NUMBER, numbers_in, rising
from coursecrawl.normalize.passage import Mention, Passage, term_of
from coursecrawl.normalize.systems import Grades, System, school_system

_DIGITS = r"(?:1[0-2]|0?[1-9])(?!\d)"
_JOINT = "(?: ?[-至到] ?|[、,/和与及])"
_YEARS = (
    rf"{HAN_NUMBER}(?:{_JOINT}?{HAN_NUMBER}){{0,11}}"
    rf"|(?<!\d)(?<!\d[-.]){_DIGITS}(?:{_JOINT}{_DIGITS}){{1,11}}|(?<!\d){_DIGITS}"
)
_HALF = r"(?:\(?(?P<{}>[上下])(?![海载午传面列]|[、/]?下|课(?![件本时文])))"
_GRADE = re.compile(
    r"(?=[\d一二三四五六七八九十初高国小中])(?:"
    rf"(?:(?P<school>初中|国中|高中|高职|小学|国小|初|高)部?)?(?P<years>{_YEARS}) ?(?:年级|年纪(?=[上下语数英])|年段)"
    rf"(?!起(?![步跑])) ?{_HALF.format('half')}?"
    rf"|(?!小.年级)(?P<prefix>[初高国小中])(?P<year>[一二三四五六](?:{_JOINT}[二三四五六](?![年模轮次角单元]))*|[1-6](?![\d.a-z]))"
    rf"{_HALF.format('prefixed_half')}?"
    rf"|(?<![第\d.十周期修册元卷题])(?P<number>{HAN_NUMBER}|[1-9])"
    rf"(?:年?{_HALF.format('bare_half')}|(?P<group>年?\(\w{{1,2}}\)班|年\w{{1,2}}班)"
    r"|(?P<whole>全(?:一?册)?)|(?P<letter>[ab])(?![a-tv-z])))"
)
# 高一倍 is twice as high, and 初三十 is no grade either.
_MEASURE = re.compile(
    "[倍些米尺丈寸筹层截头岁级度千档辈]|点(?!睛|拨)|个(?!性|人)|[厘毫]米|公[分尺里]|分(?:$|[之米钟])"
    "|等(?![差比腰式边效高值])|十(?![一二]?月|校)|百(?!日|校)|万(?!有|能)"
)
_MOVING_UP = re.compile("[升进]入?$")
_LATIN_BEFORE = re.compile("[a-z] ?$|[\\d][-.]$")
_ENGLISH_BOOK = re.compile(r"(?:英语|牛津|译林|版|\d[ab][,、]) ?$")
_UNIT = re.compile(" ?(?:unit|module|u\\d)")
_ROC_YEAR = re.compile(r"(?<!\d)1[01]\d(?!\d)")
_FILE_NUMBER = re.compile(r"[一二三四五六]|(?<![\d.-])[1-6](?![\d.]|-\d)")
_COURSE = re.compile(
    rf"(?P<course>选择性必修|选必|必修|选修) ?\(?(?:第?(?P<number>{HAN_NUMBER}|{_DIGITS})(?P<part>-\d(?!\d))?"
    rf"(?![单章课节年轮])册?|(?P<half>[上中下])(?:册|(?![海载外国华])))|第(?P<book>{HAN_NUMBER}|{_DIGITS})册"
)
_BEFORE_GRADE = ("subject", "stage", "edition")
_STAGES = {"初": "junior", "国": "junior", "高": "senior", "小": "primary"}
_VOLUMES = {"上": "上册", "下": "下册", "a": "上册", "b": "下册"}


def mentions(passage: Passage, system: System, taiwanese: bool) -> Iterator[Mention]:
    spelt_out = False
    for match in _GRADE.finditer(passage.masked):
        if _MOVING_UP.search(passage.masked, max(match.start() - 2, 0), match.start()):
            continue
        mention: Mention | None
        if match["years"]:
            mention, spelt_out = _year(match, system), True
        elif match["prefix"]:
            mention = _prefixed(match, passage, system, taiwanese)
        else:
            mention = _abbreviated(match, passage)
        if mention:
            yield mention
    if taiwanese and not spelt_out:
        yield from _exam_files(passage)


def _year(match: re.Match[str], system: System) -> Mention:
    """三年级, 3-6年级, 一二年级, 高中二年级."""
    years, volume = numbers_in(match["years"]), _VOLUMES.get(match["half"])
    # In 练习一三年级 the 一 belongs to what came before.
    if len(years) > 1 and (years != rising(years) or (len(match["years"]) == 2 and years[1] != years[0] + 1)):
        years = years[-1:]
    if not (school := match["school"]):
        return Mention(*match.span(), years, relative=True, volume=volume)
    stage = "primary" if "小" in school else _STAGES[school[0]]
    return Mention(*match.span(), _within(system, stage, years), stage=stage, volume=volume)


def _within(system: System, stage: str, years: Grades) -> Grades:
    if stage == "junior" and years == (4,):
        return (9,)
    # The words are Chinese ones, whatever school system the site has.
    return (system if system.restarts else school_system("cn")).within(stage, years)


def _prefixed(match: re.Match[str], passage: Passage, system: System, taiwanese: bool) -> Mention | None:
    """初一, 高二下, 小三, Taiwan's 國一 and Hong Kong's 中五."""
    prefix, years = match["prefix"], tuple(sorted(set(numbers_in(match["year"]))))
    half = match["prefixed_half"]
    if passage.inside_term(match.start()) or (not half and _MEASURE.match(passage.text, match.end())):
        return None
    if prefix not in "初高" or match["year"].isdigit():
        # These are everyday syllables too, so the next word must be one that we know.
        if not (half or passage.closes(match.end()) or passage.text[match.end()] in "至到小国中"):
            return None
        if prefix in "国中" and not (
            taiwanese and (passage.opens(match.start()) or passage.text[match.start() - 1] in "至到")
        ):
            return None
    if prefix == "中":
        return Mention(*match.span(), tuple(6 + year for year in years))
    if years[-1] > {"初": 4, "小": 6}.get(prefix, 3) or (prefix == "国" and passage.says("stage", "primary")):
        return None
    stage = _STAGES[prefix]
    return Mention(*match.span(), _within(system, stage, years), stage=stage, volume=_VOLUMES.get(half))


def _abbreviated(match: re.Match[str], passage: Passage) -> Mention | None:
    """七上, 三(1)班, and the 7A of English textbooks."""
    start, end = match.span()
    number, before = match["number"], passage.text[max(start - 4, 0) : start]
    opens, closes = passage.opens(start) or before.endswith("版"), passage.closes(end)
    if previous := passage.ends.get(start):
        # 语文一下 is a textbook, but 练习一下 is "practise a little".
        doubtful = number == "一" or number.isdigit()
        opens = any(
            term.facet in _BEFORE_GRADE and not (doubtful and term.strength == HINTS) for term in previous.terms
        )
    if passage.inside_term(start) or (number.isdigit() and _LATIN_BEFORE.search(before)):
        return None
    if match["letter"]:
        fits = number.isdigit() and bool(_ENGLISH_BOOK.search(before) or _UNIT.match(passage.text, end))
    elif match["whole"]:
        fits = opens and closes and previous is not None
    elif match["group"]:
        fits = True
    elif number == "一" or number.isdigit() or "年" in match[0]:
        fits = opens and (closes or passage.text[end] in "册)")
    else:
        fits = opens or end in passage.starts
    volume = _VOLUMES.get(match["bare_half"] or match["letter"])
    return Mention(start, end, numbers_in(number), relative=True, weak=True, volume=volume) if fits else None


def _exam_files(passage: Passage) -> Iterator[Mention]:
    """Taiwan's primary schools name exam files by subject and grade: 國語1期中, 社六, 四國."""
    primary = passage.says("stage", "primary")
    if not (primary or _ROC_YEAR.search(passage.text)):
        return
    for hit in passage.hits:
        subject = term_of(hit, "subject")
        if not subject or subject.strength in (HINTS, BRANCHES):
            continue
        spans = []
        if primary and (after := _FILE_NUMBER.match(passage.masked, hit.end)):
            spans.append((hit.start, after.end(), after[0]))
        if hit.start and (number := passage.masked[hit.start - 1]) in "一二三四五六":
            spans.append((hit.start - 1, hit.end, number))
        for start, end, number in spans:
            if passage.opens(start) and (passage.closes(end) or passage.text[end] in "中末上下"):
                yield Mention(start, end, numbers_in(number), relative=True, weak=True, subject=subject.value)


def numbered_volume(text: str) -> tuple[str, re.Match[str]] | None:
    """The id of 必修第一册 (必修1), 选修2-1 or 第五册 (第5册), and where it stands."""
    if not ("修" in text or "册" in text or "选必" in text) or not (match := _COURSE.search(text)):
        return None
    if match["book"]:
        return f"第{numbers_in(match['book'])[0]}册", match
    course = "选择性必修" if match["course"] == "选必" else match["course"]
    if match["half"]:
        return f"{course}{match['half']}册", match
    return f"{course}{numbers_in(match['number'])[0]}{match['part'] or ''}", match
