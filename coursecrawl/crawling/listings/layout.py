"""Which links of a listing page are its own rows, what they are called, and which links the rule does not know."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.crawling.listings.links import PageLink, anchors
from coursecrawl.crawling.norms import shape_of
from coursecrawl.extract.nodes import ancestors
from coursecrawl.extract.scopes import Document
from coursecrawl.fetch.site_urls import Role
from coursecrawl.text import clean_line, key_of

MAX_LEVELS = 12
MAX_LABEL = 200
MAX_SHAPES = 300

_QUERY_VALUE = re.compile(r"=[^&]*")


class OwnRows(NamedTuple):
    keys: list[int]
    holders: frozenset[int] = frozenset()
    """The `mem_id` of the elements that hold them, unless that is the whole page."""
    form: str | None = None
    """What those elements look like."""


def own_rows(document: Document | None, items: Sequence[PageLink], pager: Sequence[PageLink]) -> OwnRows:
    """The list that the pager belongs to, or else the longest. The other links to resources are sidebars."""
    if document is None or not items or any(link.node is None for link in items):
        return OwnRows(_keys(items))
    lines = [[above.mem_id for above in islice(ancestors(link.node), MAX_LEVELS)] for link in items if link.node]
    first_key: dict[int, int] = {}
    shared = {
        above
        for link, line in zip(items, lines, strict=True)
        for above in line
        if first_key.setdefault(above, link.target.key) != link.target.key
    }
    lists: defaultdict[Hashable, list[PageLink]] = defaultdict(list)
    holders: defaultdict[Hashable, dict[int, LexborNode]] = defaultdict(dict)
    for link, line in zip(items, lines, strict=True):
        assert link.node is not None
        level = next((level for level, above in enumerate(line) if above in shared), len(line) - 1)
        holder = next(islice(ancestors(link.node), level, None))
        # A grid, or a list in blocks of five, is one list.
        name = (line[level + 1 : level + 2] or [0])[0], holder.tag, holder.attrs.get("class"), holder.attrs.get("id")
        lists[name].append(link)
        holders[name][holder.mem_id] = holder
    pager_node = next((link.node for link in reversed(pager) if link.node), None)
    if pager_node is None or len(lists) == 1:
        best = max(lists, key=lambda name: len(_keys(lists[name])))
    else:
        places = {node.mem_id: place for place, (_, node) in enumerate(anchors(document)) if node}
        best = max(lists, key=lambda name: _nearness(lists[name], pager_node, places))
    inner = {id_: node for id_, node in holders[best].items() if node.tag not in ("body", "html")}
    return OwnRows(_keys(lists[best]), frozenset(inner), next(map(_form_of, inner.values()), None))


def has_list(items: Sequence[PageLink], form: str | None) -> bool:
    """Whether one of the links is in a list of that form."""
    lines = (islice(ancestors(link.node), MAX_LEVELS) for link in items if link.node)
    return form is None or any(_form_of(above) == form for line in lines for above in line)


def _form_of(holder: LexborNode) -> str:
    nodes = filter(None, (holder.parent, holder))
    return shape_of(
        " ".join(
            "body" if node.tag == "body" else f"{node.tag}#{node.id}.{node.attrs.get('class')}"
            for node in nodes
            if node.tag and node.is_element_node
        )
    )


def _nearness(links: Sequence[PageLink], pager: LexborNode, places: dict[int, int]) -> tuple[int, bool, int]:
    last = links[-1].node
    assert last is not None
    common = {above.mem_id for above in ancestors(pager)} & {above.mem_id for above in ancestors(last)}
    distance = places.get(pager.mem_id, 0) - places.get(last.mem_id, 0)
    return len(common), distance > 0, -abs(distance)


def _keys(links: Iterable[PageLink]) -> list[int]:
    return list(dict.fromkeys(link.target.key for link in links))


def labels_of(items: Iterable[PageLink]) -> dict[int, str]:
    """The text of each item's link, where that can be a title: "Download" on every row is none."""
    labels: dict[int, str] = {}
    for target, node in items:
        text = clean_line(node.text()[: MAX_LABEL * 4])[:MAX_LABEL] if node else ""
        if len(text) > len(labels.get(target.key, " ")) and text not in target.url and not text.isdigit():
            labels[target.key] = text
    uses = Counter(labels.values())
    return {key: text for key, text in labels.items() if uses[text] == 1 or uses[text] * 2 < len(labels)}


def unmatched_links(document: Document, links: Iterable[PageLink]) -> dict[int, dict[str, LexborNode | None]]:
    """The hrefs that the rule does not follow, by the form of their address."""
    matched = {link.node.mem_id for link in links if link.node and link.target.role is not Role.DENY}
    by_shape: defaultdict[str, dict[str, LexborNode | None]] = defaultdict(dict)
    for href, node in anchors(document):
        if node and node.mem_id not in matched:
            by_shape[address_shape(href)][href] = node
    return {key_of(shape) >> 32: hrefs for shape, hrefs in islice(by_shape.items(), MAX_SHAPES)}


def address_shape(href: str) -> str:
    path, _, query = shape_of(href.partition("#")[0]).partition("?")
    folder, _, name = path.rstrip("/").rpartition("/")
    stem, dot, ending = name.partition(".")
    is_numbered = "0" in stem and len(stem) <= 12
    return f"{folder}/{stem if is_numbered or query else '*'}{dot}{ending}?{_QUERY_VALUE.sub('', query)}"
