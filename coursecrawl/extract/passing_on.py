"""Where a page passes its reader on to: by a refresh, or by a script that only sets `location`."""

import re
from typing import NamedTuple

from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.script_redirects import scripted_href

MAX_STUB_TEXT = 200
MAX_STUB_LINKS = 3

_REFRESH = re.compile(r"""(?is)\s*(\d{1,9})?[\d.]*(?:\s*[;,]\s*|\s+|$)(?:url\s*=\s*)?(['"]?)(.*)""")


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
    url = page.absolute(href) if (href := scripted_href(page)) else None
    return Onward(url, 0) if url else None
