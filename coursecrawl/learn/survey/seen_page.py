"""One page as the survey sees it: its text, and its links in the lists that they form."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.furniture import is_navigation
from coursecrawl.extract.nodes import BLOCKS, CELLS, INVISIBLE, ancestors, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.fetch.site_urls import SiteUrls, without_fragment, without_visitor
from coursecrawl.learn.addresses import Address, address_of, grouped, is_page
from coursecrawl.normalize.link_kinds import is_download, is_drive, is_file
from coursecrawl.text import one_line

MAX_LINKS = 5_000
MAX_DEPTH = 100
MAX_ROW_LEVELS = 8
_HEADINGS = ("h1", "h2", "h3", "h4")
_NAMED_BY_CLASS = ("div", "section")
_FIRST_CLASS = re.compile(r"\s*([A-Za-z_-]*)")


@dataclass(eq=False, slots=True)
class SeenLink:
    url: str
    address: Address
    text: str
    node: LexborNode
    place: str
    """The elements above it."""
    is_file: bool
    in_navigation: bool
    in_sentence: bool
    in_heading: bool
    is_citation: bool


@dataclass(eq=False)
class LinkList:
    """The links that stand in the same kind of place, each address once."""

    links: list[SeenLink]
    rows: list[LexborNode] = field(default_factory=list)
    """For each link, the largest element that has no other link of the list."""

    @cached_property
    def addresses(self) -> set[Address]:
        return {link.address for link in self.links}

    @property
    def place(self) -> str:
        return self.links[0].place

    @property
    def is_of_files(self) -> bool:
        return self.links[0].is_file


class _Inside(NamedTuple):
    place: str = ""
    in_navigation: bool = False
    in_heading: bool = False
    block_start: int = 0
    depth: int = 0


class SeenPage:
    def __init__(self, page: HtmlPage, site: SiteUrls) -> None:
        self.page = page
        self.address = address_of(page.url)
        self.texts: list[str] = []
        """Each text node outside the navigation."""
        self.spans: dict[int, tuple[int, int]] = {}
        """For each element, by its `mem_id`, its stretch of `texts`."""
        self.links: list[SeenLink] = []
        self._site = site
        self._walk()
        usable = (link for link in self.links if not link.in_sentence and link.address != self.address)
        self.lists = list(map(_as_list, grouped(usable, lambda link: (link.place, link.is_file)).values()))

    @cached_property
    def heading(self) -> str:
        return " ".join(one_line(text_of(node)) for node in self.page.tree.css("title, h1, h2")[:4])

    @cached_property
    def placed(self) -> set[tuple[str, Address]]:
        return {(link.place, link.address) for link in self.links}

    def _walk(self) -> None:
        # Some themes name the whole page after its sidebar. What holds the content is no navigation.
        marks = self.page.tree.css("main, [role=main], h1:not(:has(a))")[:5]
        marks += (
            [max(paragraphs, key=lambda node: len(node.text()))] if (paragraphs := self.page.tree.tags("p")) else []
        )
        frame = {node.mem_id for mark in marks for node in (mark, *ancestors(mark)) if node.tag != "footer"}
        waiting: list[tuple[LexborNode, _Inside | int]] = [(self.page.root, _Inside())]
        while waiting:
            node, outer = waiting.pop()
            if isinstance(outer, int):
                self.spans[node.mem_id] = (outer, len(self.texts))
            elif node.is_text_node:
                if not outer.in_navigation and (text := one_line(node.text_content or "")):
                    self.texts.append(text)
            elif node.is_element_node and outer.depth < MAX_DEPTH:
                if node.tag in ("a", "area", "frame", "iframe") and len(self.links) < MAX_LINKS:
                    self._add_link(node, outer)
                if node.tag not in INVISIBLE and node.tag != "head":
                    inside = self._inside(node, outer, node.mem_id in frame)
                    waiting.append((node, len(self.texts)))
                    waiting += [(child, inside) for child in reversed(list(node.iter(include_text=True)))]

    def _inside(self, node: LexborNode, outer: _Inside, is_frame: bool) -> _Inside:
        tag, classes = node.tag or "", node.attrs.get("class")
        name = _FIRST_CLASS.findall(classes or "")[0] if tag in _NAMED_BY_CLASS else ""
        place = outer.place if tag in ("b", "strong", "font", "em") else f"{outer.place} {tag}.{name}"
        return _Inside(
            # A tree of nested lists is one list.
            re.sub(r"( ul\. li\.)\1$", r"\1", place) if tag == "li" else place,
            outer.in_navigation or (not is_frame and tag != "a" and is_navigation(tag, classes, node.attrs.get("id"))),
            outer.in_heading or tag in _HEADINGS,
            len(self.texts) if tag in BLOCKS or tag in CELLS else outer.block_start,
            outer.depth + 1,
        )

    def _add_link(self, node: LexborNode, inside: _Inside) -> None:
        absolute = self.page.absolute(node.attrs.get("href") or node.attrs.get("src") or "#")
        if absolute is None:
            return
        url = without_visitor(without_fragment(absolute))
        is_offer = is_file(url) or is_drive(url)
        if not (is_offer or (self._site.owns(url) and is_page(url))):
            return
        before = self.texts[inside.block_start :][-1:] if node.prev and node.prev.is_text_node else []
        is_after_words = bool(before and ((node.prev and node.prev.text_content) or "").strip())
        self.links.append(
            SeenLink(
                url,
                address_of(url),
                text_of(node) if node.tag == "a" else "",
                node,
                inside.place,
                is_offer,
                inside.in_navigation,
                is_after_words and len(before[0].encode()) > 20 and not is_offer,
                inside.in_heading or node.css_first(", ".join(_HEADINGS)) is not None,
                is_offer and not is_download(absolute),
            )
        )


def _as_list(links: list[SeenLink]) -> LinkList:
    distinct = [max(same, key=lambda link: len(link.text)) for same in grouped(links, lambda link: link.url).values()]
    lines = [[link.node, *list(ancestors(link.node))[:MAX_ROW_LEVELS]] for link in distinct]
    holding = Counter(node.mem_id for line in lines for node in line)
    rows = [[node for node in line if holding[node.mem_id] == 1][-1] for line in lines]
    return LinkList(distinct, rows)
