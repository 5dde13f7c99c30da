"""Where a page passes its reader on to: by a refresh, or by a script that only sets `location`."""

import re
from typing import NamedTuple

from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.page import HtmlPage

MAX_STUB_TEXT = 200
MAX_STUB_LINKS = 3
MAX_SCRIPT = 5_000

_REFRESH = re.compile(r"""(?is)\s*(\d{1,9})?[\d.]*(?:\s*[;,]\s*|\s+|$)(?:url\s*=\s*)?(['"]?)(.*)""")
_LITERAL = r"""(?P<quote>\\?['"])(?P<url>[^'"\n]*?)(?P=quote)"""
_SETS_LOCATION = re.compile(
    r"(?<![\w$.])(?:(?:window|self|top|parent|document|this)\.)*"
    r"(?:location(?:\.href)?\s*=(?!=)|(?:location\.(?:replace|assign)|navigate)\s*\()"
    # Generators add the old address's query or fragment to the new one.
    rf"\s*(?:{_LITERAL}|(?P<name>[\w$]+))(?:\s*\+\s*(?:\w+\.)?location\.(?:search|hash))*(?P<more>\s*[+.(\[])?"
)
_COMMENT = re.compile(r"""(?s)("[^"\n]*"|'[^'\n]*')|/\*.*?(?:\*/|$)|//[^\n]*""")
_FUNCTION = re.compile(r"function\s+([\w$]+)|([\w$]+)\s*=\s*(?:function\b|\([\w, ]*\)\s*=>)")
_CONDITION = re.compile(r"\b(?:if|switch|catch)\b|&&|\?[^?;\n]*:")
_TIMER = re.compile(r"set(?:Timeout|Interval)")
_DEPENDS_ON_READER = re.compile(r"(?i)navigator\.|screen\.|confirm\(|click|submit|change|key(?:up|down|press)|ajax")


class Onward(NamedTuple):
    url: str
    seconds: int


def is_stub(page: HtmlPage) -> bool:
    """Whether it has nothing to read, besides a line that says where it leads."""
    body = page.tree.body
    if len(page.tree.tags("a")) > MAX_STUB_LINKS or page.tree.css_first("frame, iframe, video, embed, object"):
        return False
    return body is None or len(text_of(body)) <= MAX_STUB_TEXT


def refresh_of(page: HtmlPage, header: str) -> Onward | None:
    metas = (
        meta.attrs.get("content") or ""
        for meta in page.tree.tags("meta")
        if (meta.attrs.get("http-equiv") or "").strip().lower() == "refresh"
        and not any(outer.tag == "noscript" for outer in ancestors(meta))
    )
    match = next(filter(None, map(_REFRESH.fullmatch, filter(None, (header, *metas)))), None)
    if match is None:
        return None
    url = page.absolute(match[3].partition(match[2])[0] if match[2] else match[3])
    return Onward(url, int(match[1] or 0)) if url else None


def scripted_onward(page: HtmlPage) -> Onward | None:
    """Scripts are not run here, so only a plain and certain case counts."""
    onload = (page.tree.body and page.tree.body.attrs.get("onload")) or ""
    scripts = [node.text() for node in page.tree.tags("script") if "json" not in (node.attrs.get("type") or "")]
    scripts = [_COMMENT.sub(r"\1", text) for text in (*scripts, onload) if len(text) <= MAX_SCRIPT]
    everything = "\n".join(scripts)
    hrefs = {
        _href(match, everything)
        for script in scripts
        for match in _SETS_LOCATION.finditer(script)
        if _runs_by_itself(script, match.start(), everything)
    }
    url = page.absolute(href) if len(hrefs) == 1 and (href := hrefs.pop()) else None
    return Onward(url, 0) if url else None


def _runs_by_itself(script: str, position: int, everything: str) -> bool:
    code = re.sub(_LITERAL, "''", script)
    # A countdown has a condition too.
    if _DEPENDS_ON_READER.search(code) or (_CONDITION.search(code) and not _TIMER.search(everything)):
        return False
    for function in _FUNCTION.finditer(script, 0, position):
        name, since = function[1] or function[2], script[function.end() : position]
        is_inside = since.count("{") > since.count("}")
        if is_inside and name != "onload" and len(re.findall(rf"(?<![\w$]){re.escape(name)}\b", everything)) < 2:
            return False
    return True


def _href(match: re.Match[str], everything: str) -> str | None:
    if match["more"]:
        return None
    name = match["name"]
    given = re.search(rf"(?<![\w$.]){re.escape(name)}\s*=\s*{_LITERAL}(?!\s*\+)", everything) if name else match
    return given["url"].replace("\\/", "/") if given else None
