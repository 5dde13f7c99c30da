"""A short summary for feeds and phones: the first sentences that say something."""

import re
from collections.abc import Iterator

from coursecrawl.text import shorten

MAX_SCANNED = 20_000
"""Characters. What a text is about is said before that."""

_LINE = re.compile(r"[^\n]+")
_SENTENCE_END = re.compile(r"""[。！？.!?](?:(?<=[。！？])[。！？”’」』）)]* ?|["”’)]* (?![a-z]))""")
_STOPS = '。！？.!?”’」』"'
_ABBREVIATION = re.compile(r"(?:\b(?:[A-Z]|Dr|Mrs?|Ms|Prof|Fig|No|St|vs|al|e\.g|i\.e|TS|ThS|GS|PGS|TP|Tp)|^\d+)\. $")
# Searched in lower case. Every alternative begins with a plain character, which lets `re` skip the others quickly.
_BOILERPLATE = re.compile(
    r"http(?:s)?://|www\.|├|└|│|┣|┗|\|--|©"
    r"|扫[码描一].{0,12}(?:关注|下载|添加|领取)|掃[碼描].{0,12}(?:關注|下載)|关注.{0,12}公众号|微信公众号|加(?:微信|qq)|qq群"
    r"|下载(?:地址|链接|说明|方式|方法)|下載(?:地址|連結|點)|点击.{0,8}(?:下载|查看|进入)|點擊.{0,8}下載|免费下载|立即下载|本地下载"
    r"|提取(?:密)?码|解压密码|密码[:：]|百度(?:网盘|云)|夸克网盘|版权(?:所有|归|声明)|版權所有|转载请|如有侵权|免责声明"
    r"|click (?:here|the (?:link|button))|download (?:here|now|link|it here)|all rights reserved|follow us\b"
    r"|subscribe to our|tải (?:về|xuống) (?:tại|ngay|máy|miễn)|link tải|nhấn vào đây|bấm vào đây|xem thêm:"
)
_CODE = re.compile(
    r"#include|#define|#!|//|/\*|>>> |\$ |</?\w+[ >]|import [\w.]+(?: as \w+)?$|from [\w.]+ import |return\b"
    r"|(?:def|class|if|elif|else|for|while|try|except|with)\b.*:$|[A-Za-z_][\w.\[\]]* ?[-+:]?= ?[^ ,]+(?: [-+*/] \S+)*$"
    r"|[A-Za-z_][\w.]*(?: = [\w.]+)?\(.*\)$|[ -~]*[{}]$|[ -~]*[()=<>\]+][ -~]{0,80};$"
    r"|(?:using|import|int|package) .*;$",
    re.ASCII,
)
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|pptx?|mp[34]|zip|rar|flv|avi)(?: +[\d.]+ ?[kmg]b?)?$")
_LETTER = re.compile(r"[^\W\d_]")
_HEADINGS = frozenset(
    (
        "abstract",
        "overview",
        "summary",
        "description",
        "简介",
        "内容简介",
        "软件介绍",
        "资源简介",
        "摘要",
        "tóm tắt",
        "mô tả",
    )
)
_NOT_WORD = re.compile(r"\W+")
_CLAUSE_END = re.compile(r".*[，；、,; ]", re.DOTALL)


def summary(title: str, text: str, limit: int = 240) -> str:
    """At most `limit` characters. A sentence is cut only if it is the first and does not fit."""
    title = _NOT_WORD.sub("", title.lower())
    kept = whole = ""
    seen = set()
    for gap, sentence in _sentences(text[:MAX_SCANNED]):
        lowered = sentence.rstrip().lower()
        if lowered in seen or _says_nothing(lowered, title):
            kept += gap if kept and gap and not kept.endswith("\n") else ""
            continue
        seen.add(lowered)
        longer = f"{kept.rstrip()}{gap}{sentence}" if gap and kept else kept + sentence
        if len(longer.rstrip()) > limit:
            # A heading alone is no summary, so the long sentence after it is cut instead.
            return whole or (kept.rstrip() if len(kept) > limit // 2 else _cut(longer, limit))
        kept = longer
        if lowered[-1] in _STOPS:
            whole = kept.rstrip()
    return kept.rstrip()


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence with the space that follows it, and before it the line break, if it begins a line."""
    in_code = False
    for found in _LINE.finditer(text):
        line = found[0].strip()
        in_code = bool(_CODE.match(line[:300])) or (in_code and found[0][0] in " \t")
        if in_code:
            continue
        gap, start = "\n", 0
        for end in _SENTENCE_END.finditer(line):
            if end[0] != ". " or not _ABBREVIATION.search(line[max(start, end.end() - 8) : end.end()]):
                yield gap, line[start : end.end()]
                gap, start = "", end.end()
        if start < len(line):
            yield gap, line[start:]


def _says_nothing(sentence: str, title: str) -> bool:
    if _BOILERPLATE.search(sentence) or _FILE_NAME.search(sentence[-24:]) or not _LETTER.search(sentence):
        return True
    if sentence.rstrip(":：") in _HEADINGS:
        return True
    if not title or len(sentence) > 3 * len(title) + 12:
        return False
    words = _NOT_WORD.sub("", sentence)
    # Chinese sites shuffle the title's words into further lines for search engines.
    if max(title) >= "\u4e00" and len(words) > len(title) / 2 and len(set(words).difference(title)) <= len(words) / 8:
        return True
    # The title, most of it, or the title with a word such as 下载.
    return (words in title and 2 * len(words) > len(title)) or (title in words and len(words) <= 1.25 * len(title))


def _cut(text: str, limit: int) -> str:
    clause = _CLAUSE_END.match(text, limit // 2, limit)
    return text[: clause.end() - 1].rstrip("，；、,; ") + "…" if clause else shorten(text, limit)
