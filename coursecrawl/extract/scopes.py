"""The places in which a rule's finders look: a whole document, or one part of it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from selectolax.lexbor import LexborNode

from coursecrawl.extract.labels import LabelIndex
from coursecrawl.extract.nodes import attribute_values, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.rules.fields import Finder

_LINK_ATTRIBUTES = ("href", "src", "data", "content")


class Wanted(NamedTuple):
    """What kind of value a field is after."""

    links: bool = False
    prose: bool = False
    """Whether the value may itself hold words and colons, as a title does."""
    other_labels: Sequence[str] = ()


class Scope(Protocol):
    url: str

    def absolute(self, href: str) -> str | None: ...

    def texts(self, finder: Finder, wanted: Wanted) -> Iterable[str]:
        """The texts at the place that the finder names."""

    def whole(self) -> Iterator[tuple[str, bool]]:
        """All of the scope, for a finder that names no place: each form of it, and whether that is markup."""


class HtmlScope:
    def __init__(self, page: HtmlPage, node: LexborNode | None = None) -> None:
        self.page = page
        self.url = page.url
        self.node = node or page.root

    def absolute(self, href: str) -> str | None:
        return self.page.absolute(href)

    def select(self, finder: Finder) -> Sequence[LexborNode | str]:
        if finder.css:
            return self.node.css(finder.css)
        return self.page.xpath(finder.xpath, self.node) if finder.xpath else [self.node]

    def texts(self, finder: Finder, wanted: Wanted) -> Iterator[str]:
        # With a regex or delimiters, an address is cut out of text, such as a script's.
        follows_links = wanted.links and not finder.between
        attributes = (finder.attr.lower(),) if finder.attr else _LINK_ATTRIBUTES if follows_links else ()
        for found in self.select(finder):
            if isinstance(found, str):
                yield found
                continue
            text, nodes = None, [found]
            if finder.label:
                index = self._labels if found is self.node else LabelIndex(found)
                if not (value := next(index.values(finder.label, wanted.other_labels, wanted.prose), None)):
                    continue
                text, nodes = value
            if values := list(attribute_values(nodes, attributes)) if attributes else None:
                yield from values
            elif not finder.attr:
                text = (
                    text
                    if text is not None
                    else found.attrs.get("content") or ""
                    if found.tag == "meta"
                    else text_of(found)
                )
                if not follows_links or finder.regex or text.startswith(("http://", "https://")):
                    yield text

    def whole(self) -> Iterator[tuple[str, bool]]:
        yield self._text, False
        yield self.page.source if self.node is self.page.root else self.node.html or "", True

    @cached_property
    def _text(self) -> str:
        return text_of((self.page.tree.body if self.node is self.page.root else None) or self.node)

    @cached_property
    def _labels(self) -> LabelIndex:
        return LabelIndex(self.node)
