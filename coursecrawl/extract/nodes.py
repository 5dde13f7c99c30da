"""The text of HTML nodes, as a reader sees it."""

import re
from collections.abc import Container, Iterable, Iterator

from selectolax.lexbor import LexborNode

from coursecrawl.extract.code import MAY_HOLD_CODE, Code, code_of, is_code, is_gutter, is_line_numbers
from coursecrawl.extract.html_tree import TooComplex, parse_html

BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table tbody tfoot thead tr ul".split()
)
CELLS = frozenset(("td", "th"))
INVISIBLE = frozenset(("script", "style", "noscript", "template", "iframe", "svg", "rt", "rp", "-comment"))

_BREAK = "\0"
_SAMPLE = "\x01"
_PLAIN_SPACE = re.compile(r"[ \t\r\n]+")
_OPENS_CODE = re.compile(r"[{(\[:;]$|[{:;] ?(?:#|//)|^(?:begin|var)$")
_ANCHOR_SIGN = re.compile(r"\s*(?:[¶#§🔗⚓\u200b\ue000-\uf8ff][\ufe0e\ufe0f]?|Permalink|Link to this heading)\s*")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|<!--|&#?\w+;")


def text_of(node: LexborNode) -> str:
    """One line for each block, with runs of white space made single except in code."""
    child = node.first_child
    if child is None:
        return " ".join((node.text_content or "").split())
    if child.next is None and child.is_text_node:
        text = child.text_content or ""
        if node.tag != "pre" and "\n" not in text:
            return " ".join(text.split())
    return "\n".join(blocks_of(node))


def blocks_of(node: LexborNode, without: Container[int] = ()) -> list[str]:
    """The lines of prose, and each code sample whole. `without` has the `mem_id` of elements to leave out."""
    pieces: list[str] = []
    samples: list[Code] = []
    # An explicit stack, since pages nest deeper than Python recurses.
    waiting: list[LexborNode | str] = [node]
    while waiting:
        current = waiting.pop()
        if isinstance(current, str):
            pieces.append(current)
        elif (tag := current.tag) == "-text":
            pieces.append(current.text_content or "")
        elif without and current.mem_id in without:
            pieces.append(_BREAK if tag in BLOCKS else " ")
        elif tag == "a" and current is not node and _is_heading_anchor(current):
            continue
        elif tag in MAY_HOLD_CODE and is_code(current, tag):
            samples.append(code_of(current))
            pieces.append(f"{_BREAK}{_SAMPLE}{_BREAK}")
        elif current is node or not (tag in INVISIBLE or (tag in ("td", "ul") and is_gutter(current))):
            if edge := _BREAK if tag in BLOCKS else " " if tag in CELLS else "":
                pieces.append(edge)
                waiting.append(edge)
            child = current.last_child
            while child is not None:
                waiting.append(child)
                child = child.prev
    return _lines("".join(pieces), iter(samples))


def _is_heading_anchor(link: LexborNode) -> bool:
    """The sign with which generators link a heading to itself."""
    return "#" in (link.attrs.get("href") or "") and bool(_ANCHOR_SIGN.fullmatch(link.text()))


def _lines(text: str, samples: Iterator[Code]) -> list[str]:
    lines: list[str] = []
    for written in text.split(_BREAK):
        line = " ".join(written.split())
        if line == _SAMPLE:
            line = next(samples, "")
            if lines and isinstance(lines[-1], Code) and is_line_numbers(lines[-1]):
                lines.pop()
        elif "\xa0" in written and line and lines and _is_indented_code(written, line, lines[-1]):
            line = Code(_PLAIN_SPACE.sub(" ", written).lstrip(" ").replace("\xa0", " ").rstrip())
        if line:
            lines.append(line)
    return lines


def _is_indented_code(written: str, line: str, previous: str) -> bool:
    """Code pasted into an editor is indented with no-break spaces. So is prose, but not after such a line."""
    return (
        written.lstrip(" \t\n").startswith("\xa0")
        and line[0].isascii()
        and (isinstance(previous, Code) or bool(_OPENS_CODE.search(previous)))
    )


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
    try:
        body = parse_html(f"<body>{markup}").body
    except TooComplex:
        return ""  # One such description does not cost a feed its other entries.
    return text_of(body) if body else ""
