"""The value beside a label, whatever the markup."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import BLOCKS, CELLS, INVISIBLE, ancestors, following, text_of

MAX_CANDIDATES = 50
MAX_VALUE_IN_TEXT = 2_000

_COLONS = ":：﹕︰∶"
_GAP = r"[\s\0]*+"
_OPENING = "【[［〔"
_ENDS_AS_LABEL = re.compile(rf"[^\d{_COLONS}][^{_COLONS}]{{0,30}}[{_COLONS}]\s*")
_STARTS_AS_LABEL = re.compile(
    rf"\s*(?:[\u4e00-\u9fff]{{2,6}}|[^\W\d][\w()]*+(?: [^\W\d][\w()]*+){{0,2}})\s?[{_COLONS}](?!//)"
)
# In running text, the next label is the only sign that a value has ended.
_NEXT_LABEL = re.compile(
    rf"(?:[|｜\u3000\xa0]|\s\s)\s*+[^\W\d][^{_COLONS}|｜\u3000\xa0]{{0,20}}[{_COLONS}](?!//)|【[^】]{{2,6}}】"
    rf"|[\s,，;；][\u4e00-\u9fff]{{2,6}}\s?[{_COLONS}]|\s[A-ZĐ][^\W\d]+(?: [^\W\dA-Z]+){{0,2}}[{_COLONS}]\s"
)
_ENGLISH_WORD = re.compile(r"[A-Za-z]{4}$")
_TRIMMED = " \n|｜;；,，·"


class Labelled(NamedTuple):
    text: str
    nodes: list[LexborNode]

    def first(self) -> str:
        """Of a value that is a row of links, the first."""
        link = next((link for node in self.nodes if (link := node.css_first("a"))), None)
        return text if link and (text := text_of(link)) and self.text.startswith(text) else self.text


class LabelIndex:
    """The text nodes under one element, joined so that a label is found by one search."""

    def __init__(self, scope: LexborNode) -> None:
        self._joined = scope.text(separator="\0") + "\0"
        self._nodes: list[LexborNode] = []
        self._later_nodes = filter(attrgetter("is_text_node"), scope.traverse(include_text=True))

    def _node_at(self, position: int) -> LexborNode:
        """Walking the tree is the slow part, so it goes no further than the last label."""
        index = self._joined.count("\0", 0, position)
        self._nodes += islice(self._later_nodes, max(index + 1 - len(self._nodes), 0))
        return self._nodes[index]

    def values(self, label: str, other_labels: Sequence[str] = (), prose: bool = False) -> Iterator[Labelled]:
        """The values beside the label: first where a colon follows it, then where it stands alone in its element."""
        yield from self._beside(label, other_labels, prose)
        # Templates write "Author:" for one and "Authors:" for two.
        if _ENGLISH_WORD.search(label):
            yield from self._beside(label[:-1] if label[-1] in "sS" else f"{label}s", other_labels, prose)

    def _beside(self, label: str, other_labels: Sequence[str], prose: bool) -> Iterator[Labelled]:
        alone = []
        for match in islice(_label_pattern(label).finditer(self._joined), MAX_CANDIDATES):
            before = self._joined[match.start() - 1]
            if before.isalnum():
                continue
            end = match.end()
            node, rest = self._node_at(end - 1), self._joined[end : self._joined.index("\0", end)]
            if node.parent is None or node.parent.tag in INVISIBLE or node.parent.tag in ("title", "option"):
                continue
            if match["colon"]:
                if value := _value_after(node, _cut(rest, other_labels, prose), bool(rest.strip())):
                    # Where the label is a link's text, that link is the value's.
                    around = [above for above in islice(ancestors(node), 3) if above.tag == "a"]
                    yield Labelled(value.text, value.nodes or around)
            elif not rest.strip() and not self._joined[: match.start()].rpartition("\0")[2].strip():
                alone.append(node)
        # A bare word in a cell or term is surely a label; in a link or a menu it is not.
        for node in sorted(alone, key=lambda node: not _inside(node, ("th", "td", "dt"), 3)):
            if not _inside(node, ("a", "nav", "button"), 4) and (value := _value_after(node, "", False)):
                yield value


@lru_cache(maxsize=1024)
def _label_pattern(label: str) -> re.Pattern[str]:
    letters = []
    for letter in "".join(unicodedata.normalize("NFKC", label).split()):
        forms = {letter, unicodedata.normalize("NFD", letter)}
        for case in {letter.lower(), letter.upper()}:
            forms |= {case, unicodedata.normalize("NFD", case)}
            if len(case) == 1 and "!" <= case <= "~":
                forms.add(chr(ord(case) + 0xFEE0))
        # Spelled out, not IGNORECASE, so that a Chinese label keeps the engine's fast search for its first letter.
        escaped = "|".join(map(re.escape, sorted(forms)))
        letters.append(escaped if len(forms) == 1 else f"(?:{escaped})")
    return re.compile(rf"{_GAP.join(letters)}(?P<colon>{_GAP}(?:[】\]］〕]\s*[{_COLONS}]?|[{_COLONS}]))?")


def _inside(node: LexborNode, tags: Sequence[str], levels: int) -> bool:
    return any(ancestor.tag in tags for ancestor in islice(ancestors(node), levels))


class _Rest(NamedTuple):
    text: str
    is_whole_value: bool


def _cut(text: str, other_labels: Sequence[str], prose: bool) -> _Rest:
    """The part of a label's own text node that belongs to its value."""
    if not text:
        return _Rest(text, False)
    ends = [match.start() for label in other_labels for match in _label_pattern(label).finditer(text) if match["colon"]]
    if not prose and (match := _NEXT_LABEL.search(text, 0, MAX_VALUE_IN_TEXT)):
        ends.append(match.start())
    return _Rest(text[: min(ends)].rstrip(_OPENING), True) if ends else _Rest(text, False)


def _value_after(label: LexborNode, rest: _Rest | str, shares_node: bool) -> Labelled | None:
    text, finished = (rest, False) if isinstance(rest, str) else rest
    nodes: list[LexborNode] = []
    current = label
    while not finished:
        for sibling in following(current):
            tag = sibling.tag
            if tag in INVISIBLE:
                continue
            if tag in BLOCKS or tag in CELLS:
                if text.strip() or nodes:
                    finished = True
                    break
                if tag in ("br", "hr"):
                    continue
                if tag in CELLS or tag == "dd" or text_of(sibling) or sibling.css_first("a"):
                    return _block_value(current, sibling)
                continue
            piece = sibling.text()
            if _is_next_label(sibling, piece, current, bool(text.strip())):
                finished = True
                break
            text += text_of(sibling) if sibling.is_element_node and not piece.isprintable() else piece
            if sibling.is_element_node and (piece.strip() or sibling.css_first("a")):
                nodes.append(sibling)
            # <a>三年级</a><a>四年级</a> are two values, though no space parts them.
            if tag == "a" and sibling.next is not None and sibling.next.tag == "a":
                text += " "
        parent = current.parent
        if text.strip() or nodes or shares_node or parent is None or parent.tag in ("body", "tr", "dl"):
            break
        if not finished and parent.tag in CELLS and (below := _cell_below(parent)):
            return Labelled(text_of(below), [below])
        # The label fills its element, so the value is beside that element.
        if (parent.tag in BLOCKS or parent.tag in CELLS) and _has_text_before(current):
            break
        current = parent
    text = " ".join(text.split()).strip(_TRIMMED)
    return Labelled(text, nodes) if text or nodes else None


def _has_text_before(node: LexborNode) -> bool:
    previous = node.prev
    while previous is not None:
        if any(letter.isalnum() for letter in previous.text()):
            return True
        previous = previous.prev
    return False


def _is_next_label(node: LexborNode, text: str, label: LexborNode, has_value: bool) -> bool:
    if not text.strip():
        return False
    if _ENDS_AS_LABEL.fullmatch(text.strip()):
        return True
    if node.is_text_node:
        return (has_value or label.is_text_node) and bool(_STARTS_AS_LABEL.match(text.lstrip(_TRIMMED)))
    after = node.next
    if after is not None and after.is_text_node and (after.text_content or "").lstrip().startswith(tuple(_COLONS)):
        return True
    if not label.is_element_node:
        return has_value and bool(_STARTS_AS_LABEL.match(text))
    alike = node.tag == label.tag and node.attrs.get("class") == label.attrs.get("class")
    return alike and (has_value or bool(_STARTS_AS_LABEL.match(text)))


def _block_value(label: LexborNode, block: LexborNode) -> Labelled | None:
    text = text_of(block)
    alike = label.is_element_node and block.tag == label.tag and block.attrs.get("class") == label.attrs.get("class")
    if block.tag in ("dt", "th") or _ENDS_AS_LABEL.fullmatch(text):
        return None
    if alike and block.tag not in CELLS and _STARTS_AS_LABEL.match(text):
        return None
    # Past an empty value comes the next section's heading.
    if (
        alike
        and block.attrs.get("class")
        and next(n for n in following(label) if n.is_element_node).mem_id != block.mem_id
    ):
        return None
    blocks = [block]
    if block.tag == "dd":
        for sibling in following(block):
            if sibling.tag == "dd":
                blocks.append(sibling)
            elif sibling.is_element_node:
                break
        text = "\n".join(filter(None, map(text_of, blocks)))
    return Labelled(text, blocks)


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in CELLS]


def _cell_below(cell: LexborNode) -> LexborNode | None:
    """In a table whose labels form its first row, the cell under a label."""
    row = cell.parent
    if row is None or row.parent is None:
        return None
    headings = _cells(row)
    if row.parent.tag != "thead" and any(heading.tag != "th" for heading in headings):
        return None
    sections = [row, row.parent]
    next_row = next((found for part in sections for later in following(part) if (found := _first_row(later))), None)
    below = _cells(next_row) if next_row else []
    column = [heading.mem_id for heading in headings].index(cell.mem_id)
    return below[column] if len(below) == len(headings) else None


def _first_row(node: LexborNode) -> LexborNode | None:
    return node.css_first("tr") if node.is_element_node else None
