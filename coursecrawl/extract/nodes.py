"""The text of HTML nodes, as a reader sees it."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table tbody tfoot thead tr ul".split()
)
CELLS = frozenset(("td", "th"))
INVISIBLE = frozenset(("script", "style", "noscript", "template", "iframe", "svg", "rt", "rp", "-comment"))

_BREAK = "\0"
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|<!--|&#?\w+;")


def text_of(node: LexborNode) -> str:
    """One line for each block, with runs of white space made single."""
    child = node.first_child
    if child is None:
        return " ".join((node.text_content or "").split())
    if child.next is None and child.is_text_node and node.tag != "pre":
        return " ".join((child.text_content or "").split())
    pieces: list[str] = []
    code: list[str] = []
    # An explicit stack, since pages nest deeper than Python recurses.
    waiting: list[LexborNode | str] = [node]
    while waiting:
        current = waiting.pop()
        if isinstance(current, str):
            pieces.append(current)
        elif (tag := current.tag) == "-text":
            pieces.append(current.text_content or "")
        elif tag == "pre":
            code.append(_code_of(current))
            pieces.append(f"{_BREAK}\x01{_BREAK}")
        elif tag not in INVISIBLE or current is node:
            if edge := _BREAK if tag in BLOCKS else " " if tag in CELLS else "":
                pieces.append(edge)
                waiting.append(edge)
            child = current.last_child
            while child is not None:
                waiting.append(child)
                child = child.prev
    lines = (" ".join(line.split()) for line in "".join(pieces).split(_BREAK))
    samples = iter(code)
    return "\n".join(filter(None, (next(samples, "") if line == "\x01" else line for line in lines)))


def _code_of(pre: LexborNode) -> str:
    """Preformatted text keeps its white space, with the no-break spaces of highlighters made plain."""
    pieces = []
    for node in pre.traverse(include_text=True):
        if node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.tag == "br" or (node.tag in BLOCKS and pieces and not pieces[-1].endswith("\n")):
            pieces.append("\n")
    return "".join(pieces).replace("\xa0", " ").rstrip().lstrip("\n")


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def following(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.next
    while sibling is not None:
        yield sibling
        sibling = sibling.next


def attribute_values(nodes: Iterable[LexborNode], names: Iterable[str]) -> Iterator[str]:
    """For each node, the first of these attributes that it has; failing that, those of its descendants."""
    for node in nodes:
        if node.is_element_node:
            for name in names:
                own = node.attrs.get(name)
                inside = [own] if own else [inner.attrs.get(name) for inner in node.traverse() if inner.is_element_node]
                if values := [value for value in inside if value]:
                    yield from values
                    break


def markup_to_text(markup: str) -> str:
    """The text of a piece of HTML. What has no tags or entities is text already, and keeps its lines."""
    if not _MARKUP.search(markup):
        return markup.strip()
    body = LexborHTMLParser(f"<body>{markup}").body
    return text_of(body) if body else ""
