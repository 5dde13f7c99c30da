"""One view of an HTML or XML page, in which a typed value is found by a plain search."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import INVISIBLE, markup_to_text
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import Document
from coursecrawl.text import comparable, one_line

MAX_OCCURRENCES = 300


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    parent: "Element | None"
    start: int
    end: int = 0
    """With `start`, its stretch of the outline's text."""
    children: list["Element"] = field(default_factory=list)

    def lineage(self) -> Iterator["Element"]:
        """Itself, then its ancestors."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


class TextRun(NamedTuple):
    """A text node."""

    text: str
    parent: Element
    start: int
    end: int


class Occurrence(NamedTuple):
    holder: Element
    """The smallest element that has all of the value."""
    run: int
    """The number of the run in which it starts."""
    start: int
    end: int


class Outline:
    def __init__(self, document: Document) -> None:
        self.is_html = isinstance(document, HtmlPage)
        self.elements: list[Element] = []
        self.runs: list[TextRun] = []
        describe = _describe_html if self.is_html else _describe_xml
        texts: list[str] = []
        position = 0
        parent: Element | None = None
        waiting: list[Any] = [document.root]
        while waiting:
            current = waiting.pop()
            if isinstance(current, Element):
                current.end, parent = position, current.parent
            elif isinstance(current, str):
                if parent and (text := comparable(current)):
                    self.runs.append(TextRun(one_line(current), parent, position, position + len(text)))
                    texts.append(text)
                    position += len(text)
            else:
                tag, attributes, content = describe(current)
                element = Element(tag, attributes, parent, position)
                if parent:
                    parent.children.append(element)
                self.elements.append(element)
                waiting += [element, *reversed(content)]
                parent = element
        self.text = "".join(texts)
        """All that a reader sees, made comparable."""
        self._starts = [run.start for run in self.runs]

    def occurrences(self, value: str) -> list[Occurrence]:
        """Where the value stands; first where it has the least other text around it."""
        found = []
        wanted = comparable(value)
        for start in islice(positions(wanted, self.text), MAX_OCCURRENCES):
            number, end = bisect_right(self._starts, start) - 1, start + len(wanted)
            holder = next(element for element in self.runs[number].parent.lineage() if element.end >= end)
            found.append(Occurrence(holder, number, start, end))
        return sorted(found, key=self._surplus)

    def runs_in(self, element: Element) -> list[TextRun]:
        return self.runs[bisect_left(self._starts, element.start) : bisect_left(self._starts, element.end)]

    def text_in(self, element: Element) -> str:
        return " ".join(run.text for run in self.runs_in(element))

    def _surplus(self, occurrence: Occurrence) -> int:
        last = self.runs[bisect_left(self._starts, occurrence.end) - 1]
        return occurrence.start - self.runs[occurrence.run].start + last.end - occurrence.end


def positions(part: str, text: str) -> Iterator[int]:
    start = text.find(part) if part else -1
    while start >= 0:
        yield start
        start = text.find(part, start + 1)


def _describe_html(node: LexborNode) -> tuple[str, dict[str, str], list[Any]]:
    # XPath leaves its own numbers on the nodes.
    attributes = {name: value or "" for name, value in node.attributes.items() if "coursecrawl" not in name}
    children = () if node.tag in INVISIBLE else node.iter(include_text=True)
    content = [
        child if child.is_element_node else child.text_content or ""
        for child in children
        if child.is_element_node or child.is_text_node
    ]
    return node.tag or "", attributes, content


def _describe_xml(element: Any) -> tuple[str, dict[str, str], list[Any]]:
    content = [markup_to_text(element.text or "")]
    for child in element:
        content += [child if isinstance(child.tag, str) else "", child.tail or ""]
    return element.tag, dict(element.attrib), content
