"""The places on one page at which a finder might look for a value."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from coursecrawl.extract.furniture import is_navigation
from coursecrawl.extract.nodes import BLOCKS, CELLS, markup_to_text
from coursecrawl.extract.scopes import LINK_ATTRIBUTES, Scope
from coursecrawl.learn.fields.cuts import FinderCandidate, cuts_around, spans
from coursecrawl.learn.outline import Element, Occurrence, Outline, positions
from coursecrawl.learn.selectors import POSITION, Namer, quoted
from coursecrawl.text import comparable

MAX_PLACES = 10
MAX_LABEL = 40
MAX_JSON_VALUES = 20_000

_COLON = re.compile(r"\s*[:：﹕︰∶】\]]+\s*$")
_LABEL_START = re.compile(r"[\s|｜,，;；。:：【\[]+")
_LABEL_TAGS = frozenset(("th", "td", "dt", "label", "b", "strong", "h4", "h5", "h6"))
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PLAIN_TAG = re.compile(r"[^\W\d][\w-]*")


class Places:
    def __init__(self, scope: Scope, outline: Outline, namer: Namer, takes_one: bool) -> None:
        """`takes_one` says that of several links beside a label, the field is the first."""
        self._scope = scope
        self._outline = outline
        self._namer = namer
        self._takes_one = takes_one

    def of_text(self, value: str) -> Iterator[FinderCandidate]:
        for occurrence in self._outline.occurrences(value)[:MAX_PLACES]:
            aside = _aside_cost(occurrence.holder)
            for found in (self._by_element(occurrence), self._by_label(occurrence), self._by_words(occurrence, value)):
                yield from (FinderCandidate(cost + aside, keys) for cost, keys in found)
        yield from self._in_attributes(value)
        yield from self._in_data(value)

    def of_link(self, address: str) -> Iterator[FinderCandidate]:
        absolute = self._scope.document.absolute
        target = absolute(address)
        holders = (
            (element, key)
            for element in self._outline.elements
            for key, href in element.attributes.items()
            if (key in LINK_ATTRIBUTES or "/" in href or "." in href) and target and absolute(href) == target
        )
        for element, key in islice(holders, MAX_PLACES):
            aside = _aside_cost(element)
            is_default = key == next((name for name in LINK_ATTRIBUTES if name in element.attributes), None)
            attr = {} if is_default else {"attr": key}
            for cost, keys in self._of_link_element(element):
                yield FinderCandidate(cost + aside, keys | attr)
        yield from self.of_text(address)

    def _of_link_element(self, element: Element) -> Iterator[FinderCandidate]:
        yield from self._css(element)
        text = self._outline.text_in(element)
        for cost, words in [(1.4, text), *((2.0, word) for word in re.findall(r"[^\W\d]{2,}", text)[:4])]:
            if 0 < len(words) <= MAX_LABEL and not any(map(str.isdigit, words)):
                yield FinderCandidate(cost + 0.3 * self._namer.is_constant, {"link_text": words})
        for occurrence in self._outline.occurrences(text):
            if occurrence.start == element.start:
                yield from self._by_label(occurrence)

    def _css(self, element: Element, more: float = 0, **keys: Any) -> Iterator[FinderCandidate]:
        for cost, css in self._namer.selectors(element, self._outline.is_html):
            yield FinderCandidate(cost + more, {"css": css, **keys})

    def _by_element(self, occurrence: Occurrence) -> Iterator[FinderCandidate]:
        holder = occurrence.holder
        yield from self._css(holder)
        for level, above in enumerate(islice(holder.lineage(), 1, 5), 1):
            if above.tag not in ("html", "head", "body"):
                is_same = (above.start, above.end) == (holder.start, holder.end)
                names = self._namer.names(above, self._outline.is_html)
                yield from (
                    FinderCandidate(cost + 0.1 * level + 0.3 * (not is_same), {"css": css}) for cost, css in names
                )
                if level == 1:
                    yield from self._css(above, 0.2 if is_same else 0.6)
        run = self._outline.runs[occurrence.run]
        if run.parent is holder and holder.children:
            own = [other for other in self._outline.runs_in(holder) if other.parent is holder]
            number = own.index(run) + 1
            for cost, path in self._xpaths(holder):
                text = f"{path}/text()[normalize-space()]"
                yield FinderCandidate(
                    cost + 0.6 + POSITION * (number > 1), {"xpath": text + f"[{number}]" * (number > 1)}
                )
                if run is own[-1]:
                    yield FinderCandidate(cost + 0.5 + POSITION, {"xpath": f"{text}[last()]"})

    def _xpaths(self, element: Element) -> Iterator[tuple[float, str]]:
        steps = ""
        for level, above in enumerate(islice(element.lineage(), 4)):
            if not _PLAIN_TAG.fullmatch(above.tag):
                return
            for cost, css in self._namer.names(above, self._outline.is_html):
                key = "id" if "#" in css else "class" if "." in css else None
                if css == above.tag:
                    yield cost + 0.4 * level, f"//{above.tag}{steps}"
                elif key and "[" not in css and '"' not in (name := above.attributes[key]):
                    part = re.split("[#.]", css)[1]
                    test = f'@{key}="{name}"' if name == part else f'contains(@{key}, "{part}")'
                    yield cost + 0.4 * level, f"//{above.tag}[{test}]{steps}"
            steps = f"/{above.tag}{steps}"

    def _by_label(self, occurrence: Occurrence) -> Iterator[FinderCandidate]:
        if not self._outline.is_html:
            return
        link = next((above for above in islice(occurrence.holder.lineage(), 3) if above.tag == "a"), None)
        is_one_link = link is not None and (link.start, link.end) == (occurrence.start, occurrence.end)
        for cost, label in self._labels(occurrence):
            if not any(map(str.isalpha, label)) or len(label) > MAX_LABEL or self._namer.gives_away(label):
                continue
            cost += len(label) / 200 + 0.8 * any(map(str.isdigit, label)) - 0.4 * self._namer.is_apt(label)
            yield FinderCandidate(cost, {"label": label})
            if is_one_link and self._takes_one:
                yield FinderCandidate(cost - 0.05, {"label": label, "all": False})
            for above in islice(occurrence.holder.lineage(), 6):
                for more, css in self._namer.names(above, True)[:2]:
                    yield FinderCandidate(cost + 0.3 + more / 3, {"css": css, "label": label})

    def _labels(self, occurrence: Occurrence) -> Iterator[tuple[float, str]]:
        runs, run = self._outline.runs, self._outline.runs[occurrence.run]
        lead = _lead(run.text, occurrence.start - run.start)
        if colon := max(lead.rfind(mark) + 1 for mark in ":：】"):
            yield from _label_endings(lead[:colon], 0.8)
        written = ""
        for distance, earlier in enumerate(runs[max(occurrence.run - 4, 0) : occurrence.run][::-1]):
            # A label may be spread over elements, as in <b>Size</b>: or 年<i></i>级.
            written = earlier.text + (written if len(written) < 3 else "")
            far = 0.4 * (distance - (written != earlier.text))
            if _COLON.search(written):
                yield from _label_endings(written, 0.8 + far)
            else:
                is_marked = earlier.parent.tag in _LABEL_TAGS or "label" in earlier.parent.attributes.get("class", "")
                yield (1.3 if is_marked or self._namer.is_apt(written) else 2.4) + far, written
        cell = next((above for above in islice(occurrence.holder.lineage(), 4) if above.tag in CELLS), None)
        if cell and cell.parent and (section := cell.parent.parent) and (table := section.parent):
            headings = next(row for part in table.children for row in part.children if row.tag == "tr").children
            if (column := cell.parent.children.index(cell)) < len(headings):
                yield 1.3, _COLON.sub("", self._outline.text_in(headings[column]))

    def _by_words(self, occurrence: Occurrence, value: str) -> Iterator[FinderCandidate]:
        """By the words that come before the value, where they are no label in the usual markup."""
        runs, holder = self._outline.runs, occurrence.holder
        for distance, earlier in enumerate(runs[max(occurrence.run - 3, 0) : occurrence.run][::-1], 1):
            words = earlier.text
            if len(words) > MAX_LABEL or '"' in words or not words.isprintable() or self._namer.gives_away(words):
                continue
            if sum(map(str.isalpha, words)) > 1 and not any(map(str.isdigit, words)):
                cost = 2.4 + 0.6 * distance - 0.5 * bool(_COLON.search(words)) - 0.5 * self._namer.is_apt(words)
                cost += len(words) / 30 + 0.8 * (earlier.parent.tag == "a")
                after = f"//text()[normalize-space()={quoted(words)}]/following::"
                yield FinderCandidate(cost, {"xpath": f"{after}text()[normalize-space()][{distance}]"})
                if _PLAIN_TAG.fullmatch(holder.tag):
                    yield FinderCandidate(cost - 0.1, {"xpath": f"{after}{holder.tag}[1]"})
        block = next((above for above in holder.lineage() if above.tag in BLOCKS), holder)
        if block.end - block.start < 1_000:
            text = self._outline.text_in(block)
            for start, end in islice(spans(value, text), 2):
                yield from _unplaced(text, start, end, 2.4)

    def _in_attributes(self, value: str) -> Iterator[FinderCandidate]:
        wanted = comparable(value)
        holders = [
            (len(text), number, key)
            for number, element in enumerate(self._outline.elements)
            for key, text in element.attributes.items()
            if len(text) < len(value) * 2 + 300 and key not in ("class", "style") and wanted in comparable(text)
        ]
        for _, number, key in sorted(holders)[:MAX_PLACES]:
            element = self._outline.elements[number]
            if element.tag == "meta" and key == "content":
                yield from self._css(element, 0.7)
            else:
                more = _aside_cost(element) + (1.2 if self._outline.is_html and not self._namer.is_apt(key) else 0.2)
                yield from self._css(element, more, attr=key)
                if _PLAIN_TAG.fullmatch(key):
                    yield FinderCandidate(more + 1.6, {"css": f"[{key}]", "attr": key})

    def _in_data(self, value: str) -> Iterator[FinderCandidate]:
        wanted = comparable(value)
        leaves = islice(_leaves(list(self._scope.data())), MAX_JSON_VALUES)
        holders = (path for path, text in leaves if wanted in comparable(markup_to_text(text)))
        for path in islice(holders, MAX_PLACES):
            cost = 1.8 + 0.15 * path.count(".") - 0.5 * self._namer.is_apt(path)
            yield FinderCandidate(cost + path.count("["), {"json": path})
            if "[" in path:
                yield FinderCandidate(cost + 0.4, {"json": re.sub(r"\[\d+\]", "[]", path)})
        source = self._scope.document.source
        for start in islice(positions(value, source), MAX_PLACES):
            yield from _unplaced(source, start, start + len(value), 4.5)


def _unplaced(text: str, start: int, end: int, more: float) -> Iterator[FinderCandidate]:
    """The cuts that can do without a place, since a word leads to the value."""
    before = text[max(start - 80, 0) : start]
    for cost, keys in cuts_around(before, text[start:end], text[end : end + 80]):
        opening = keys["between"][0] if "between" in keys else keys["regex"].partition(r"\s*(")[0]
        if ("between" in keys or opening != keys["regex"]) and re.match(r"[^\W\d]{2}", opening):
            yield FinderCandidate(cost + more, keys)


def _lead(text: str, length: int) -> str:
    """The start of the text that is this long when made comparable."""
    for index, letter in enumerate(text):
        if length <= 0:
            return text[:index]
        length -= len(comparable(letter))
    return text


def _label_endings(text: str, cost: float) -> Iterator[tuple[float, str]]:
    """The text before a colon, and its last words, since an earlier value may lead up to the label."""
    text = _COLON.sub("", text)
    starts = [0, *(match.end() for match in _LABEL_START.finditer(text))][-5:]
    for start in starts:
        label = text[start:]
        is_whole = not start or bool(re.search(r"[|｜,，;；。【\[]\s*$", text[:start]))
        if not re.search("[:：|｜【]", label):
            yield cost + 0.3 * (not is_whole), label


def _leaves(values: list[Any]) -> Iterator[tuple[str, str]]:
    """Each text or number in JSON values, with its JMESPath."""
    waiting = [("", value) for value in reversed(values)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            for key, inside in reversed(value.items()):
                step = key if _PLAIN_KEY.fullmatch(key) else json.dumps(key, ensure_ascii=False)
                waiting.append((f"{path}.{step}" if path else step, inside))
        elif isinstance(value, list):
            waiting += reversed([(f"{path}[{index}]", inside) for index, inside in enumerate(value)])
        elif value is not None:
            yield path, str(value)


def _aside_cost(element: Element) -> float:
    """Menus, sidebars and breadcrumbs often repeat a value, on some pages only."""
    near = (above for above in islice(element.lineage(), 6) if above.tag != "body")
    return float(any(is_navigation(each.tag, each.attributes.get("class"), each.attributes.get("id")) for each in near))
