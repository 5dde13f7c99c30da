"""A rule's `rows`: for files that a page lists, and for resources that their addresses do not tell from others."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.rows import RowReader
from coursecrawl.fetch.site_urls import without_fragment, without_visitor
from coursecrawl.learn.selectors import plain_selectors
from coursecrawl.learn.survey.judgement import Judgement
from coursecrawl.learn.survey.page_kinds import PageFindings, PageKind
from coursecrawl.learn.survey.seen_page import SeenLink, SeenPage
from coursecrawl.rules.sources import Rows

MAX_TITLE = 200
_SAYS_NOTHING = re.compile(
    r"(?i)\W*(?:(?:\w{0,4}下[载載]|查看|打开|download|view|open|click|link|here|file|pdf|docx?|pptx?|tải|về|xuống|xem)\W*){0,3}"
)
_NAMES_A_CARD = ("h1, h2, h3, h4, h5, h6", "[class*=title]", "[class*=name]", "strong, b")
_BESIDE_LINKS = "text()[normalize-space()][not(ancestor::a)]"
# What a file's title can be made of, the nearest first.
_CONTEXTS = (
    f"ancestor::*[self::tr or self::li or self::p][1]//{_BESIDE_LINKS}",
    *(f"preceding::h{level}[1]" for level in (5, 4, 3, 2, 1)),
)

LinksByPage = Sequence[tuple[SeenPage, Sequence[SeenLink]]]


def rows_of_pages(judgement: Judgement, listers: Sequence[PageFindings]) -> dict[str, Any]:
    def resources(lister: PageFindings) -> list[SeenLink]:
        links = max(lister.lists, key=judgement.resources_in).links
        return [link for link in links if judgement.kinds.get(link.address) is PageKind.RESOURCE]

    wanted = [(each.seen, resources(each)) for each in listers]
    hubs = [
        each.seen
        for each in judgement.of_kind(PageKind.LISTING)
        if each.seen and judgement.findings[each.address] not in listers
    ]
    return {"each": _best_finder([*wanted, *((seen, []) for seen in hubs)], _selectors(wanted))}


def rows_of_files(tables: Sequence[PageFindings]) -> dict[str, Any]:
    wanted = [(each.seen, each.files) for each in tables]
    places = [each.removesuffix(" a") for each in _selectors(wanted) if re.search(r"[^>] a$", each)]
    rows = {"each": _best_finder(wanted, [{"files": True}, *({"css": place, "files": True} for place in places)])}
    title = _title_of_files(rows, wanted)
    return rows | ({"fields": {"title": title}} if title else {})


def _selectors(wanted: LinksByPage) -> list[str]:
    """The most exact first, since other listings have other links around their rows."""
    nodes = [link.node for _, links in wanted for link in (*links[:1], *links[-1:])]
    found = [each for node in nodes for each in plain_selectors(node)]
    for node in nodes:
        tags = [node.tag or "", *(above.tag or "" for above in islice(ancestors(node), 3))]
        paths = [" > ".join(reversed(tags[:count])) for count in (2, 3, 4)]
        named = [each.removesuffix(" a") for each in plain_selectors(node) if each.endswith(" a")]
        found += [f"{name} {paths[0]}" for name in named] + paths
    return sorted(dict.fromkeys(found), key=lambda selector: not re.search("[.#]", selector))


def _best_finder(wanted: LinksByPage, finders: Iterable[Any]) -> Any:
    def misfit(finder: Any) -> int:
        reader, total = RowReader(Rows.model_validate({"each": finder})), 0
        for seen, links in wanted:
            found = {without_visitor(without_fragment(row.link)) for row in reader.read(seen.page) if row.link}
            total += len({link.url for link in links} ^ found)
        return total

    return min(finders, key=misfit)


def _title_of_files(rows: dict[str, Any], wanted: LinksByPage) -> dict[str, Any] | None:
    """None where the links' texts will do. "Mark Scheme" needs its row, and the headings above it."""
    texts = [link.text for _, links in wanted for link in links]
    nodes = [link.node for _, links in wanted for link in links]
    for selector in _NAMES_A_CARD:
        names = [text_of(name) if (name := node.css_first(selector)) else "" for node in nodes]
        if (
            sum(len(text) > len(name) > 2 for name, text in zip(names, texts, strict=True))
            > 0.8 * len(texts)
            <= len(set(names))
        ):
            return {"css": selector}
    if sum("\n" in text for text in texts) > len(texts) / 2:
        return {"xpath": ".", "regex": r".*\w.*"}  # The link is a whole card, whose first line names it.
    is_mute = sum(bool(_SAYS_NOTHING.fullmatch(text)) for text in texts) > len(texts) / 2
    parts = [] if is_mute else ["."]
    best = 0 if is_mute else len(set(texts))
    for context in _CONTEXTS:
        if best >= 0.8 * len(texts) and parts == ["."]:
            break
        titles = _titles(rows, [context, *parts], wanted)
        if len(set(titles)) > best and max(map(len, titles)) <= MAX_TITLE:
            parts, best = [context, *parts], len(set(titles))
    if is_mute and (cell := _title_cell(rows, wanted, best)):
        return {"xpath": cell}
    return None if parts in ([], ["."]) else {"xpath": " | ".join(parts), "all": True}


def _title_cell(rows: dict[str, Any], wanted: LinksByPage, distinct: int) -> str | None:
    """The one column of a table that names its files as well as all its columns do."""
    columns = {path: _titles(rows, [path], wanted) for n in range(1, 7) if (path := f"ancestor::tr[1]/td[{n}]")}
    naming = {
        path: sum(map(len, set(titles))) for path, titles in columns.items() if len(set(titles)) >= 0.9 * distinct
    }
    words = {path: size for path, size in naming.items() if sum(map(str.isalpha, "".join(columns[path]))) > size / 3}
    return max(words, key=words.__getitem__, default=None)


def _titles(rows: dict[str, Any], parts: Sequence[str], wanted: LinksByPage) -> list[str]:
    reader = RowReader(Rows.model_validate(rows | {"fields": {"title": {"xpath": " | ".join(parts), "all": True}}}))
    titles = {row.link: row.raw["title"] for seen, _ in wanted for row in reader.read(seen.page) if "title" in row.raw}
    return list(titles.values()) or [""]
