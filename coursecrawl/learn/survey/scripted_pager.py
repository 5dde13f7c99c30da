"""Later pages to which only a script, a button or a drop-down list leads."""

import re
from collections.abc import Iterator
from typing import Any

from coursecrawl.crawling.listings.next_link import NEXT_WORDS
from coursecrawl.learn.addresses import FOLDER
from coursecrawl.learn.survey.seen_page import SeenPage
from coursecrawl.text import one_line

_COUNT_IN_TEXT = re.compile(r"(?i)(?:共|\b1 ?/) ?(\d{1,5}) ?[页頁]|\b(?:page 1 of|trang 1 ?/) ?(\d{1,5})\b")
_COUNT_IN_SCRIPT = re.compile(
    r"""(?i)(?:(?:count|total)_?pages?|page_?(?:count|total))["']?\s*[=:]\s*["']?(\d{1,5})\b|page\w{0,9}\((\d{1,5}),"""
)
_LOADS_MORE = re.compile(r"(?i)\W*(?:(?:点击)?(?:加载|載入|加載)更多|load more(?: \w+)?|tải thêm)\W*")
_BUTTONS = "button, [onclick], a:not([href]), a[href='#'], a[href^=javascript i], [class*=more i]"


def pages_behind_scripts(seen: SeenPage) -> int:
    """How many pages a listing says that it has. Two, if it only says that there are more, and 0 if it says nothing."""
    tree = seen.page.tree
    scripts = " ".join(node.text() for node in tree.css("body script:not([src])"))
    said = _COUNT_IN_TEXT.search(" ".join(seen.texts)) or _COUNT_IN_SCRIPT.search(scripts)
    if said:
        count = int(said[1] or said[2])
        return count if count > 1 else 0
    labels = (one_line(node.text()) for node in tree.css(_BUTTONS)[:200])
    has_button = any(
        _LOADS_MORE.fullmatch(label) or ("页" in label and NEXT_WORDS.fullmatch(label)) for label in labels
    )
    return 2 if has_button or _option_for_page_two(seen) else 0


def likely_pagings(seen: SeenPage) -> Iterator[dict[str, Any]]:
    """Values for a rule's `paging`, each relative to the listing, so that it fits the site's other listings too."""
    address = seen.address
    if value := _option_for_page_two(seen):
        name = value.rpartition("/")[2]
        if number := re.search(r"[12](?=\D*$)", name):
            url = f"{name[: number.start()]}{{page}}{name[number.end() :]}"
            yield {"url": url} | ({"first": 0} if number[0] == "1" else {})
    if address.query:
        return
    if address.ending == FOLDER:
        ending = re.search(r"\.s?html?\b", " ".join(link.url for link in seen.links[::-1]))
        numbered = f"index_{{page}}{ending[0] if ending else '.html'}"
        yield from ({"url": numbered, "first": 0}, {"url": numbered}, {"url": "page/{page}/"})
    yield {"url": "?page={page}"}


def _option_for_page_two(seen: SeenPage) -> str | None:
    options = (node for node in seen.page.tree.css("option[value]")[:500] if node.text().strip(" 第页頁") == "2")
    return next((value for node in options if re.search("[./?]", value := node.attrs.get("value") or "")), None)
