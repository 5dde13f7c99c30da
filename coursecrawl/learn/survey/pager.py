"""A listing's later pages, and whether it shows its newest resources first."""

import re
import time
from collections.abc import Sequence
from datetime import UTC
from itertools import pairwise
from typing import Any, NamedTuple

from coursecrawl.crawling.listings.next_link import NEXT_WORDS, postback_label
from coursecrawl.extract.nodes import ancestors
from coursecrawl.learn.addresses import FOLDER, NUMBER, address_of, path_of, without_numbers
from coursecrawl.learn.patterns import HOST, escape, with_any_numbers
from coursecrawl.learn.survey.seen_page import LinkList, SeenLink, SeenPage
from coursecrawl.normalize.dates import read_date
from coursecrawl.text import one_line

PAGER_NAME = re.compile(r"(?i)pag(?:e[rs]|in|e[-_]?(?:list|nav|bar|link|num|item))")
_PAGER_TEXT = re.compile(r"(?i)\W*(?:\d{1,5}|[末尾][页頁]|last|(?:trang )?cuối)\W*|»|>>")
_NAMES_PAGE_TWO = re.compile(r"(?i)(?:\bpage[d/=_-]?|\bindex[_-])2(?:/|\.\w+|/index\.html)?$")
_PAGE_PARAMETER = re.compile(r"(?i)(?:^|&)(?:page\w*|pn)=\d+")
_PAGE_COUNT = re.compile(r"(?i)共 ?(\d{1,5}) ?[页頁]|\b1 ?(?:/|of|trên) ?(\d{1,5})\b(?!/)")
_DATE = re.compile(
    r"\d{4}[-/年.]\d\d?[-/月.]\d\d?|\d\d?/\d\d?/\d{4}|[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}"
)


class Pager(NamedTuple):
    later: list[str]
    """The addresses that it shows, the next page's first."""
    paging: dict[str, Any] | None
    """For the rule, where no pattern finds the later pages among the links."""
    pages: int = 2
    is_count_known: bool = False
    """Whether `pages` is all of them, and not just as far as the pager shows."""


def pager_of(seen: SeenPage) -> Pager | None:
    if label := postback_label(seen.page):
        return Pager([], {"next": label})
    # "Next" also leads to the next lesson, which the page calls by its title somewhere else.
    titled = {
        link.address
        for link in seen.links
        if len(link.text) > 3 and not (_turns(link) or _NAMES_PAGE_TWO.search(link.url))
    }
    links = [link for link in seen.links if link.address != seen.address and not link.is_file]
    links = [link for link in links if link.address not in titled and _is_sequel(seen, link)]
    following = next((link for link in links if _says_next(link)), None)
    following = following or next((link for link in links if _is_page_two(seen, link)), None)
    if following is None:
        return None
    form = without_numbers(following.url)
    if form == path_of(following.url) or not _is_small(seen, following):
        text = one_line(following.text)
        return Pager([following.url], {"next": text if NEXT_WORDS.fullmatch(text) else {"css": "a[rel~=next]"}})
    later = (link.url for link in links if _turns(link) and without_numbers(link.url) == form)
    urls = list(dict.fromkeys([following.url, *later]))
    return Pager(urls, None, *_count_pages(following, urls))


def _count_pages(following: SeenLink, urls: list[str]) -> tuple[int, bool]:
    columns = zip(*(NUMBER.findall(path_of(url)) for url in urls), strict=True)
    numbers = sorted(map(int, max(columns, key=lambda column: (len(set(column)), "2" in column))))
    for around in list(ancestors(following.node))[:3]:
        if len(text := around.text(separator=" ")) < 500 and (said := _PAGE_COUNT.search(one_line(text))):
            return int(said[1] or said[2]), True
    if "2" not in NUMBER.findall(path_of(following.url)):
        return len(urls) + 1, False  # Offsets, or pages that count from another number.
    # A pager that skips numbers shows its last page, and so does a short one.
    return numbers[-1], numbers[-1] > len(numbers) + 1 or 1 < len(numbers) < 4


def _says_next(link: SeenLink) -> bool:
    return "next" in (link.node.attrs.get("rel") or "").lower().split() or bool(NEXT_WORDS.fullmatch(link.text))


def _turns(link: SeenLink) -> bool:
    return bool(NEXT_WORDS.fullmatch(link.text) or _PAGER_TEXT.fullmatch(link.text))


def _is_sequel(seen: SeenPage, link: SeenLink) -> bool:
    """Whether its address can be that of the same listing."""
    own, other = seen.address, link.address
    if other.steps == own.steps:
        return bool(other.query)
    is_numbered = bool(other.steps) and any(map(str.isdecimal, other.steps[-1]))
    return is_numbered and (other.leaf_form != "*" or other.steps[-1].startswith(own.steps[-1:] or ("page",)))


def _is_small(seen: SeenPage, following: SeenLink) -> bool:
    """A page's number or an offset is, and a cursor is not."""
    new = set(NUMBER.findall(path_of(following.url))) - set(NUMBER.findall(path_of(seen.page.url)))
    values = [value for _, value in set(following.address.query) - set(seen.address.query)]
    return all(len(number) < 5 for number in new) and not any(re.fullmatch(r"(?=.*\d)(?=.*\D).+", v) for v in values)


def _is_page_two(seen: SeenPage, link: SeenLink) -> bool:
    """Lessons and days are numbered too, but a pager is named as one, or leaves out the page that it is on."""
    # Whatever its text is, or an icon.
    stem = re.escape(seen.address.steps[-1]) if seen.address.steps else "index"
    if _NAMES_PAGE_TWO.search(path_of(link.url)) or (
        len(link.text) < 3 and re.fullmatch(rf"{stem}[_-]?2", "".join(link.address.steps[-1:]))
    ):
        return True
    if link.text.strip("[] ") != "2":
        return False
    around = [link.node, *ancestors(link.node)][:4]
    if any(PAGER_NAME.search(f"{node.attrs.get('class')} {node.attrs.get('id')}") for node in around):
        return True
    return not any(
        other.text == "1" and other.place == link.place and other.node.parent != link.node.parent
        for other in seen.links
    )


def earlier_addresses(seen: SeenPage) -> list[str]:
    """Where the listing may begin, if this is one of its later pages."""
    url, (path, _, query) = seen.page.url, seen.page.url.partition("?")
    if (plain := _PAGE_PARAMETER.sub("", query).lstrip("&")) != query:
        return [f"{path}?{plain}" if plain else path]
    if seen.address.query or not NUMBER.search("".join(seen.address.steps[-1:])):
        return []
    named = [link.url for link in seen.links if link.text.strip("[] ") == "1" and not link.is_file]
    folder = re.sub(r"(?i)(?:/(?:page|trang))?/[^/]+/?(?:index\.html?)?$", "/", url)
    return [folder, *named[:1]]


def later_page_ending(listing: str, later: str) -> str:
    """A regex for how the addresses of later pages end, in this listing and its like."""
    own, other = address_of(listing), address_of(later)
    if added := [name for name, value in other.query if (name, value) not in own.query and value.isdecimal()]:
        return rf"[?&]{escape(added[-1])}\d+"
    path = path_of(later)
    shared = next((n for n, (a, b) in enumerate(zip(own.steps, other.steps, strict=False)) if a != b), len(own.steps))
    rest = "/" + path.lstrip("/").split("/", min(shared, max(len(other.steps) - 1, 0)))[-1]
    stem = own.steps[-1] if own.steps and own.leaf_form == "*" else None
    rest = rest.removeprefix(f"/{stem}") if stem and shared < len(own.steps) else rest
    return with_any_numbers(rest.rstrip("/")) + ("/?$" if other.ending == FOLDER and "." not in rest else "$")


def later_page_pattern(listing: str, later: Sequence[str]) -> str:
    """For this listing alone."""
    pieces, own = [NUMBER.split(path_of(url)) for url in later], NUMBER.split(path_of(listing))
    naming = {(own[n - 1][-3:], own[n]) for n in range(1, len(own), 2)}
    pattern = ""
    for n, column in enumerate(zip(*pieces, strict=True)):
        # A number that the listing's own address has too names the section. Any other may change.
        is_fixed = n % 2 == 0 or (len(set(column)) == 1 and (pieces[0][n - 1][-3:], column[0]) in naming)
        pattern += escape(column[0]) if is_fixed else r"\d+"
    return f"{HOST}{pattern}$"


def is_newest_first(rows: LinkList) -> bool | None:
    """By the rows' dates, or else by the numbers in their addresses. None if neither is in any order."""
    now = int(time.time())
    texts = (
        _DATE.search(f"{path_of(link.url)} {row.text(separator=' ')}")
        for link, row in zip(rows.links, rows.rows, strict=True)
    )
    dates = [[date.seconds] for text in texts if text and (date := read_date(text[0], UTC, "dmy", now))]
    numbers = [[int(each[:18]) for each in NUMBER.findall(path_of(link.url))][-1:] for link in rows.links]
    for values in (dates, list(filter(None, numbers))):
        down, up = (sum(a > b for a, b in pairwise(values)), sum(a < b for a, b in pairwise(values)))
        # A few pinned rows are out of order.
        if 2 * len(values) > len(rows.links) and max(down, up) >= max(2, 0.7 * (down + up)):
            return down > up
    titles = [link.text.casefold() for link in rows.links]
    return False if len(titles) > 4 and titles == sorted(titles) else None
