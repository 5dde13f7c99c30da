"""The resources' pages that fields are guessed from, and what a finder gives on them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.fields import FieldReader
from coursecrawl.extract.furniture import lies_in_navigation
from coursecrawl.extract.metadata import read_metadata
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import HtmlScope
from coursecrawl.learn.selectors import plain_selectors
from coursecrawl.rules.fields import Finder

MAX_NODES = 20
MAX_SELECTORS = 60
MAX_VALUE = 200

Written = str | dict[str, Any]


class SampledPage(NamedTuple):
    page: HtmlPage
    link_texts: Sequence[str]
    """What other pages call it."""


class Samples:
    def __init__(self, samples: Sequence[SampledPage], listing: HtmlPage) -> None:
        self.each = samples
        self.pages = [sample.page for sample in samples]
        self.listing = HtmlScope(listing)
        self._scopes = list(map(HtmlScope, self.pages))

    def __len__(self) -> int:
        return len(self.each)

    def values(self, name: str, finder: Written) -> list[Any]:
        reader = _reader(name, finder)
        return [reader.read(scope).get(name, "") for scope in self._scopes]

    def on_listing(self, name: str, finder: Written) -> Any:
        return _reader(name, finder).read(self.listing).get(name, "")

    def declare(self, name: str) -> bool:
        """Whether all have it in their metadata."""
        return all(name in read_metadata(page) for page in self.pages)

    def nodes(self, selector: str, outside_navigation: bool = True) -> list[LexborNode]:
        found = (
            [node for node in page.tree.css(selector)[:200] if not (outside_navigation and lies_in_navigation(node))]
            for page in self.pages
        )
        return [node for nodes in found for node in nodes[:MAX_NODES]]


def _reader(name: str, written: Written) -> FieldReader:
    return FieldReader({name: [Finder.model_validate(written)]})


def selectors_of(nodes: Iterable[LexborNode]) -> list[str]:
    found = dict.fromkeys(each for node in nodes for each in plain_selectors(node))
    return sorted(list(found)[:MAX_SELECTORS], key=lambda selector: selector.count(" "))


def covering(candidates: Iterable[tuple[Written, Sequence[Any]]]) -> list[Written]:
    """Each finder, in order, that has a value for a page on which those before it have none."""
    chosen: list[Written] = []
    covered: set[int] = set()
    for finder, values in candidates:
        if filled := {index for index, value in enumerate(values) if value} - covered:
            chosen.append(finder)
            covered |= filled
    return chosen
