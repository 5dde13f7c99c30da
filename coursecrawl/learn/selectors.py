"""CSS selectors for an element: a few plain ones to guess a field with, or many to try against known values.

The many have a cost each: how likely the selector is to fail on another page or after a redesign.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors
from coursecrawl.learn.outline import Element
from coursecrawl.text import comparable

MAX_LEVELS = 12
MAX_NAMES = 4
POSITION = 1.6

_TELLING_TAGS = {
    "h1": 0.6,
    "title": 1.4,
    "time": 1.2,
    "h2": 1.6,
    "h3": 1.9,
    "address": 1.5,
    "article": 1.3,
    "main": 1.3,
}
_LANDMARKS = ("article", "main", "table", "ul", "ol", "h2", "h3", "address")
_NAMING_ATTRIBUTES = ("itemprop", "property", "name", "rel", "data-field", "data-testid", "data-label", "role", "type")
_IDENTIFIER = re.compile(r"-?[^\W\d][\w-]*")
_PLAIN_NAME = re.compile(r"[\w:. -]{1,40}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
_GENERATED = re.compile(r"\d{3}|\d[A-Za-z]{1,2}\d|^(?:css|sc|jsx|svelte)-|__(?=[\w-]*[\dA-Z][\w-]*[\dA-Z])[\w-]{5,6}$")
_TEMPLATE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")
# The first words of a style sheet's helper classes, such as col-6 and mt-2.
_HELPERS = frozenset(
    "active bg btn clear clearfix col d even flex font h m mb ml mr mt mx my odd p pb pl pr pt px py row text w".split()  # noqa: SIM905
)
_VAGUE = frozenset(("box", "cell", "data", "field", "item", "text", "txt", "value"))
_LOOKS = (_HELPERS - _VAGUE) | frozenset(
    "align alt auto big black block blue bold border bottom center color container current first float fluid gray "  # noqa: SIM905
    "green grey grid hidden inline inner justify large last left lg light margin md medium muted normal orange outer "
    "pad padding pull red right selected sm small span style top white wrap wrapper xl xs".split()
)
_ADDRESS_PART = re.compile(r"(?<!/)/[A-Za-z][A-Za-z_-]+(?=(/|\.\w+\?|\?))|(?<=[?&])[A-Za-z_]{3,}=")
_EXTENSION = re.compile(r"[^/]/[^/?#]*(\.[A-Za-z]\w{1,3})$")


class Selector(NamedTuple):
    cost: float
    css: str


def _words_of(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def plain_selectors(node: LexborNode) -> list[str]:
    """The plainest first. Each matches the element, and perhaps others."""
    tag = _escaped(node.tag or "")
    own = [tag, *(tag + name for name in _plain_names(node))]
    around: list[str] = []
    for above in islice(ancestors(node), 6):
        around += _plain_names(above) or [landmark for landmark in _LANDMARKS if landmark == above.tag]
    return own + [f"{name} {inner}" for name in around[:6] for inner in own[:2]]


class Namer:
    """Names elements for one field, never by the values of its examples."""

    def __init__(self, field: str, values: list[str]) -> None:
        self._words = {word for word in _words_of(field) if len(word) > 2}
        self._values = {bare for value in values if len(bare := _bare(value)) > 2 or not bare.isascii()}
        self.is_constant = len(set(values)) == 1

    def is_apt(self, text: str) -> bool:
        """Whether a name or label says what the field's own name says."""
        return any(word[:6] in text.lower() for word in self._words)

    def gives_away(self, text: str) -> bool:
        return any(value in _bare(text) for value in self._values)

    def selectors(self, element: Element, is_html: bool) -> Iterator[Selector]:
        own = self.names(element, is_html)
        yield from own
        paths = own[:2] + list(_positions(element))
        inner = [*own[:MAX_NAMES], *(Selector(cost + 0.4, css) for cost, css in _positions(element))]
        if element.parent and (index := element.parent.children.index(element)):
            for before in self.names(element.parent.children[index - 1], is_html)[:2]:
                yield Selector(before.cost + 1.2, f"{before.css} + {_escaped(element.tag)}")
        for level, above in enumerate(islice(element.lineage(), 1, MAX_LEVELS)):
            for anchor in self.names(above, is_html)[:MAX_NAMES]:
                if is_html and anchor.css in ("div", "span"):
                    continue
                for cost, css in inner:
                    # A position means little away from its parent.
                    distance = level * (0.3 if "-of-type" in css else 0.05)
                    yield Selector(_joined(anchor.cost, cost, css) + distance, f"{anchor.css} {css}")
                for cost, css in paths:
                    yield Selector(_joined(anchor.cost, cost, css) + 0.15, f"{anchor.css} > {css}")
            steps = [Selector(0.3, _escaped(above.tag)), *_positions(above)]
            longer = (
                Selector(_step(css, cost) + step.cost, f"{step.css} > {css}") for step in steps for cost, css in paths
            )
            # The path with every position is slow, but it is the one that cannot be ambiguous.
            paths = sorted(longer)
            paths = paths[:7] + paths[7:][-1:]

    def names(self, element: Element, is_html: bool) -> list[Selector]:
        """Selectors that look at the element alone, the best first."""
        tag, attributes = _escaped(element.tag), element.attributes
        found = [Selector(_TELLING_TAGS.get(tag, 2.6) if is_html else 0.9, tag)]
        shown_tag = tag if tag in _TELLING_TAGS or tag == "a" else ""
        for mark, name in _id_and_classes(attributes):
            if (cost := self._name_cost(name)) is not None:
                found += [Selector(cost, f"{shown_tag}{mark}{name}"), Selector(cost + 0.1, f"{tag}{mark}{name}")]
        for key in _NAMING_ATTRIBUTES if is_html else filter(_IDENTIFIER.fullmatch, attributes):
            name = attributes.get(key, "")
            if _PLAIN_NAME.fullmatch(name) and (cost := self._name_cost(name)) is not None:
                cost += {"itemprop": -0.3, "role": 0.8, "type": 0.4}.get(key, 0.1) if is_html else 0
                found.append(Selector(cost, f"{tag}[{key}={quoted(name)}]"))
        found += self._by_address(element)
        return sorted({css: Selector(cost, css) for cost, css in reversed(found)}.values())

    def _by_address(self, element: Element) -> Iterator[Selector]:
        for key in ("href", "src"):
            address = element.attributes.get(key, "")
            for match in islice(_ADDRESS_PART.finditer(address), 6):
                part = match[0] + (match[1] or "").rstrip("?")
                if not self.gives_away(part):
                    # Where all examples share a value, the address may spell it in another way.
                    cost = (1.3 if self.is_apt(part) else 2.0) + 1.5 * self.is_constant
                    yield Selector(cost, f"{_escaped(element.tag)}[{key}*={quoted(part)}]")
            if extension := _EXTENSION.search(address):
                yield Selector(2.4, f"{_escaped(element.tag)}[{key}$={quoted(extension[1])}]")

    def _name_cost(self, name: str) -> float | None:
        if _GENERATED.search(name) or self.gives_away(name):
            return None
        words = _words_of(name)
        cost = 1.2 + len(name) / 200 + 0.4 * any(letter.isdigit() for letter in name)
        if self.is_apt(name):
            return cost - 0.5
        telling = {word for word in words - _LOOKS - _VAGUE if len(word) > 1}
        return cost + (0.9 if not telling else 0.3 if words & _LOOKS else 0)


def _id_and_classes(attributes: Mapping[str, str | None]) -> list[tuple[str, str]]:
    """Those that a selector can name as they are written, each after its mark."""
    classes = (attributes.get("class") or "").split()[:8]
    written = [("#", attributes.get("id") or ""), *((".", name) for name in classes)]
    return [(mark, name) for mark, name in written if _IDENTIFIER.fullmatch(name)]


def _plain_names(node: LexborNode) -> list[str]:
    """With no values to try a name against, one that may be this page's own (post-12, post-分数) is left out."""
    return [
        mark + name
        for mark, name in _id_and_classes(node.attributes)
        if _TEMPLATE_NAME.fullmatch(name) and not _GENERATED.search(name) and name.partition("-")[0] not in _HELPERS
    ][:3]


def _joined(anchor: float, cost: float, css: str) -> float:
    return 0.3 + 0.8 * anchor + _step(css, cost) + 0.05 * min(cost, 3)


def _step(css: str, cost: float) -> float:
    """What a selector adds below an anchor, where a bare tag is no longer vague."""
    return cost if " > " in css or "-of-type" in css else min(0.25 * cost, 0.5)


def _positions(element: Element) -> Iterator[Selector]:
    alike = [child for child in element.parent.children if child.tag == element.tag] if element.parent else []
    if len(alike) > 1:
        number = alike.index(element) + 1
        if number == 1:
            yield Selector(POSITION - 0.6, f"{_escaped(element.tag)}:first-of-type")
        else:
            yield Selector(POSITION + min(number, 10) / 20, f"{_escaped(element.tag)}:nth-of-type({number})")
        if number == len(alike):
            yield Selector(POSITION + 0.12, f"{_escaped(element.tag)}:last-of-type")


def _escaped(tag: str) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", tag)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, comparable(text)))
