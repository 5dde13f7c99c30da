"""Dates as sites write them. Nothing is invented: a text that names no day is no date."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from coursecrawl import times
from coursecrawl.normalize.folding import fold

MAX_TEXT = 200
FIRST_YEAR, LAST_YEAR = 1900, 2100
ROC_EPOCH = 1911

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?<![a-z])(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NOT_TIME = r"(?![\d:])"
_WITH_YEAR = [
    r"(?P<year>\d{4}) ?(?P<mark>[-/.]) ?(?P<month>\d\d?) ?(?P=mark) ?(?P<day>\d\d?)(?=\D|$|\d\d:)",
    r"(?P<roc>民国 ?)?(?P<year>\d{2,4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?)(?: ?[日号]|(?!\d))",
    # English date formats, printed with Chinese month names.
    r"(?P<day>\d\d?)[ -](?P<month>\d\d?)月,?[ -](?P<year>\d{4})(?!\d)",
    r"(?P<month>\d\d?)月 ?(?P<day>\d\d?)(?:st|nd|rd|th|日)?(?:, ?| )(?:[\d:]{8} (?:[a-z]{3} )?)?(?P<year>\d{4})(?!\d)",
    rf"{_DAY}(?: of)?[ -]?{_MONTH},?[ -]?(?P<year>\d{{4}}|\d\d){_NOT_TIME}",
    rf"{_MONTH} ?{_DAY}(?:, ?| )(?:[\d:]{{8}} (?:[a-z]{{3}} |[-+]\d{{4}} )?)?(?P<year>\d{{4}})(?!\d)",
    r"(?P<day>\d\d?),? (?:tháng|thang|thg|th) ?(?P<month>\d\d?)(?:,? (?:năm |nam )?|[,/])(?P<year>\d{4})",
    r"(?:tháng|thg) (?P<month>\d\d?) (?P<day>\d\d?), (?P<year>\d{4})",
    r"(?P<roc>民国 ?)?(?<![.v])(?P<a>\d{1,3})(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d?)(?!\d|\.\d)",
    r"(?:^|(?<=:)|(?<=: ))(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?=$|[ t]|\d{6}$)",
]
_WITHOUT_YEAR = [
    r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]",
    rf"{_DAY}(?: of)? {_MONTH}",
    rf"{_MONTH} {_DAY}{_NOT_TIME}",
    r"(?P<day>\d\d?) (?:tháng|thang|thg) (?P<month>\d\d?)(?!\d)",
    r"(?<![-/.])(?P<a>\d\d|\d(?=/))[-/](?P<b>\d\d?)(?=$|[\])]| \d\d?:)",
]
_PATTERNS = [re.compile(rf"(?<!\d){pattern}") for pattern in _WITH_YEAR + _WITHOUT_YEAR]
_ANY_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|\d ?年|[去前]年")
_TIMESTAMP = re.compile(r"(?:/date\()?(\d{9,10})(?:\d{3}|\.\d+)?(?:(?:[-+]\d{4})?\)/)?")
_TIME = re.compile(
    r"(?P<before>上午|下午|晚上|中午|凌晨)? ?(?<![\d:+])(?P<hour>\d\d?)(?::|h:?|[时点] ?)(?P<minute>\d\d)分?"
    r"(?::?(?P<second>\d\d)(?:[.,]\d+|秒)?)?(?: ?(?P<after>[ap]\.?m\.?|sa|ch|sáng|chiều|tối)(?![a-z]))?"
    r"(?: ?\(?(?P<zone>z|utc?|gmt|[ecmp][sd]t|bst|cest|cet|ict|hkt|jst)?(?![a-z])"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/:-]))?)?"
)
_AFTERNOON = ("下午", "晚上", "中午", "pm", "ch", "chiều", "tối")
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "ict": 7, "hkt": 8, "jst": 9}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_DAY_SECONDS = 86400
_UNITS = {
    1: "秒钟?|seconds?|secs?|s|giây",
    60: "分钟?|minutes?|mins?|m|phút",
    3600: "个?小时|个?钟头|hours?|hrs?|h|giờ|tiếng",
    _DAY_SECONDS: "天|日|days?|d|ngày",
    7 * _DAY_SECONDS: "周|个?星期|个?礼拜|weeks?|w|tuần",
    0: "个?月|年|months?|mo|years?|yrs?|y|tháng|năm",  # too rough to name a day
}
_UNIT = "|".join(f"(?P<u{seconds}>{words})" for seconds, words in _UNITS.items())
_COUNT = r"(?<![\d月.])(?P<count>\d{1,4}|半|\ban?|\bone|\bmột|vài|几|a few) ?"
_AGO = re.compile(rf"(?P<since>cách đây )?{_COUNT}(?:{_UNIT})(?(since)\b| ?(?:[以之]?前|ago\b|trước))")
_NAMED_DAYS = {"今天": 0, "今日": 0, "today": 0, "hôm nay": 0, "昨天": 1, "昨日": 1, "yesterday": 1, "hôm qua": 1}
_NAMED_DAYS |= {"大前天": 3, "前天": 2, "hôm kia": 2}
_NAMED_DAY = re.compile("|".join(_NAMED_DAYS))
_JUST_NOW = re.compile("刚刚|刚才|just now|moments? ago|vừa xong|vừa mới|mới đây")
_HAN_NUMBER = re.compile("[〇○零一二两三四五六七八九十]+(?=[年月日号天周个分秒小星])")
_HAN_DIGITS = str.maketrans("〇○零一二两三四五六七八九", "0001223456789")


class Published(NamedTuple):
    iso: str
    seconds: int


def _prepared(text: str) -> str:
    return _HAN_NUMBER.sub(_in_digits, " ".join(fold(text[:MAX_TEXT]).split()))


def _in_digits(match: re.Match[str]) -> str:
    tens, ten, units = match[0].translate(_HAN_DIGITS).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens


def is_relative_date(text: str) -> bool:
    """Whether the text counts back from today, and so changes while the date that it means does not."""
    text = _prepared(text)
    if any(pattern.search(text) for pattern in _PATTERNS[: len(_WITH_YEAR)]):
        return False
    return bool(_AGO.search(text) or _NAMED_DAY.search(text) or _JUST_NOW.search(text))


def read_date(text: str, zone: tzinfo, order: str, now: int, roc: bool = False) -> Published | None:
    """`order` is ymd, dmy or mdy, for numbers that could be read several ways. `roc` counts short years from 1912."""
    try:
        moment = _moment(_prepared(text), zone, order, now, roc)
    except (ValueError, OverflowError):  # 31 February, 25:00
        return None
    # 1970-01-01 is what a site prints for a missing date.
    if moment is None or not FIRST_YEAR <= moment.year <= LAST_YEAR or moment.toordinal() == times.EPOCH.toordinal():
        return None
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time(), zone)
    return Published(moment.isoformat(), int(exact.timestamp()))


def _moment(text: str, zone: tzinfo, order: str, now: int, roc: bool) -> date | None:
    if stamp := _TIMESTAMP.fullmatch(text):
        # Ten digits that lie ahead are more likely an id, or 2023090112.
        return times.moment(int(stamp[1]), zone) if int(stamp[1]) <= now + 366 * _DAY_SECONDS else None
    for index, pattern in enumerate(_PATTERNS):
        if index == len(_WITH_YEAR):
            if relative := _relative(text, zone, now):
                return relative
            if _ANY_YEAR.search(text):
                return None
        if match := pattern.search(text):
            day = _day(match.groupdict(), order, times.moment(now, zone).date(), roc)
            rest = text[match.end() :]
            if len(rest) == 6 and rest.isdigit():
                rest = f"{rest[:2]}:{rest[2:4]}:{rest[4:]}"
            clock = _TIME.search(rest[:48]) or _TIME.search(text[: match.start()]) or _TIME.search(match[0])
            return _at(day, clock, zone)
    return None


def _relative(text: str, zone: tzinfo, now: int) -> date | None:
    if match := _AGO.search(text):
        unit = next(seconds for seconds in _UNITS if match[f"u{seconds}"])
        count = match["count"]
        if not unit or (count in ("vài", "几", "a few") and unit > 60):
            return None
        moment = times.moment(
            now - (unit // 2 if count == "半" else unit * (int(count) if count.isdigit() else 1)), zone
        )
        return moment if unit < _DAY_SECONDS else moment.date()
    if match := _NAMED_DAY.search(text):
        return _at(times.moment(now, zone).date() - timedelta(_NAMED_DAYS[match[0]]), _TIME.search(text), zone)
    return times.moment(now, zone) if _JUST_NOW.search(text) else None


def _day(parts: dict[str, str | None], order: str, today: date, roc: bool) -> date:
    year, month, day = parts.get("year"), parts.get("month"), parts.get("day")
    if name := parts.get("name"):
        month = str(_MONTHS.index(name[:3]) + 1)
    if a := parts.get("a"):
        b, c = parts["b"] or "", parts.get("c")
        if c and len(c) < 4 and (order == "ymd" or len(a) == 3):
            year, month, day = a, b, c
        else:
            day_first = int(a) > 12 or (order == "dmy" and int(b) <= 12)
            year, month, day = (c, b, a) if day_first else (c, a, b)
    if year:
        return date(_full_year(year, today, bool(parts.get("roc")), roc), int(month or 0), int(day or 0))
    # The latest such day that is not in the future; for 29 February that can be eight years back.
    for number in range(today.year, today.year - 9, -1):
        try:
            if (candidate := date(number, int(month or 0), int(day or 0))) <= today:
                return candidate
        except ValueError:
            continue
    raise ValueError("no such day")


def _full_year(written: str, today: date, says_roc: bool, roc: bool) -> int:
    year = int(written)
    if len(written) == 4:
        return year
    if says_roc or (len(written) == 3 and year + ROC_EPOCH <= today.year + 1) or (roc and 70 <= year < 100):
        return year + ROC_EPOCH
    if len(written) != 2 or today.year + 1 < 2000 + year < 2070:
        raise ValueError("no such year")
    return year + (2000 if year < 70 else 1900)


def _at(day: date, clock: re.Match[str] | None, zone: tzinfo) -> date:
    if not clock or int(clock["hour"]) > 23 or int(clock["minute"]) > 59:
        return day
    hour = int(clock["hour"])
    if (half := (clock["before"] or clock["after"] or "").replace(".", "")) and hour <= 12:
        hour = hour if half == "中午" and hour > 10 else hour % 12 + 12 * (half in _AFTERNOON)
    written = time(hour, int(clock["minute"]), min(int(clock["second"] or 0), 59))
    # CST is China's time as often as Chicago's, so it is the site's own.
    offset: timedelta | None = timedelta(hours=_ZONES[clock["zone"]]) if clock["zone"] in _ZONES else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = -offset if clock["sign"] == "-" else offset
    return datetime.combine(day, written, zone if offset is None else timezone(offset)).astimezone(zone)
