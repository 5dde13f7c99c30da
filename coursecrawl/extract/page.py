"""A fetched HTML page, parsed once for its links and its fields."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode

from coursecrawl.extract.urls import resolve

_JSON = re.compile(r"""\s*(?:[\w$.]+\()?(?:\{\s*["}]|\[\s*[\[\]{"\d])""")
_STAMP = "data-coursecrawl-node"
_ROW_WITHOUT_SECTION = re.compile(r"(?<=[^/])/tr\b")
_TAG = re.compile(r"(?i)<(/?)([a-z][^\s/>]{0,20})")
# Elements that are empty or close themselves, and so add no depth.
_FLAT = frozenset("a area br col dd dt embed hr img input li link meta option p param path source td th tr".split())  # noqa: SIM905
# HTML's parsing rules look through all open elements at many a tag. This many looks take about a second.
MAX_NESTING_WORK = 500_000_000


class TooDeep(ValueError):
    """The message completes a sentence that starts with the page's URL."""


class HtmlPage:
    def __init__(self, url: str, source: str, encoding: str = "utf-8") -> None:
        self.url = url
        self.source = source
        self.encoding = encoding
        self.is_data = bool(_JSON.match(source))
        """Whether this is JSON, which many servers send as text/html."""
        if not self.is_data and _is_too_deep(source):
            raise TooDeep("nests its elements deeper than any real page does")
        self.tree = LexborHTMLParser("" if self.is_data else source)
        assert self.tree.root is not None
        self.root: LexborNode = self.tree.root
        declared = next((href for base in self.tree.tags("base") if (href := base.attrs.get("href"))), None)
        self.base = (declared and resolve(declared, url, encoding)) or url

    def absolute(self, href: str) -> str | None:
        return resolve(href, self.base, self.encoding)

    def xpath(self, path: str, context: LexborNode) -> list[LexborNode | str]:
        nodes, elements = self._twin
        element = elements.get(context.attrs.get(_STAMP), elements["0"])
        # The tree has the tbody that browsers imply; a path written from the page's source does not.
        found = evaluate_xpath(path, element) or evaluate_xpath(_ROW_WITHOUT_SECTION.sub("/tbody/tr", path), element)
        return [
            match if isinstance(match, str) else nodes[int(match.get(_STAMP))]
            for match in found
            if isinstance(match, str) or match.get(_STAMP)
        ]

    @cached_property
    def _twin(self) -> tuple[list[LexborNode], dict[str | None, Any]]:
        """The same tree in lxml, which has XPath, with numbers that lead from each element to its node."""
        nodes = [node for node in self.root.traverse() if node.is_element_node]
        for number, node in enumerate(nodes):
            node.attrs[_STAMP] = str(number)
        twin = etree.fromstring((self.root.html or "").encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
        return nodes, {element.get(_STAMP): element for element in twin.iter(etree.Element)}


def _is_too_deep(source: str) -> bool:
    if len(source) < 100_000 or source.count("<") ** 2 < 2 * MAX_NESTING_WORK:
        return False
    still_open: Counter[str] = Counter()
    depth = work = 0
    for closing, name in _TAG.findall(source.lower()):
        step = 0 if name in _FLAT else -min(still_open[name], 1) if closing else 1
        still_open[name] += step
        depth += step
        work += depth
        if work > MAX_NESTING_WORK:
            return True
    return False


@lru_cache(maxsize=1024)
def _compiled(path: str) -> Any:
    return etree.XPath(path, regexp=False, smart_strings=False)


def evaluate_xpath(path: str, element: Any) -> list[Any]:
    """Elements and strings, whatever the type of the expression."""
    result = _compiled(path)(element)
    if isinstance(result, list):
        return result
    if isinstance(result, float):
        return [] if result != result else [f"{result:.15g}"]
    return [str(result)] if result else []
