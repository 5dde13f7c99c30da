"""Code samples, as they would be typed: white space kept, highlighters' markup and line numbers gone."""

import re
from functools import lru_cache
from textwrap import dedent

from selectolax.lexbor import LexborNode

MAY_HOLD_CODE = frozenset(("pre", "xmp", "code", "textarea", "div", "table", "ol", "ul", "td"))

_VERBATIM = frozenset(("pre", "xmp", "textarea"))
_LINES = frozenset(("div", "p", "li", "tr", "pre", "ol", "ul", "table", "tbody"))
_NOT_CODE = frozenset(("script", "style", "button", "svg", "-comment"))
_SAMPLE = re.compile(
    r"syntaxhighlighter|dp-highlighter|blockcode|codeblock|code-block|crayon-code|codemirror-code|codecolorer|hljs"
    r"|hljs-ln|prettyprint|js-file-line-container|example_code|w3-code|code"
)
_GUTTER = re.compile(r"gutter|rouge-gutter|linenos?|line[-_]numbers|hljs-ln-numbers|pre-numbering|blob-num|crayon-nums")
_TRIMMING = re.compile(
    r"(?:[\w-]+-)?(?:gutter(?:-wrapper)?|line-?number)|linenos?|linenodiv|lnt?|line-numbers-rows"
    r"|hljs-ln-numbers|pre-numbering|blob-num|crayon-nums|toolbar|tools|hljs-button|copy|copy-?(?:btn|button|code)"
)
_KEEPS_SPACE = re.compile(r"white-space:\s*pre\s*(?:;|$)")
_SOURCE_LINE_END = re.compile(r"\n[ \t\n]*")
_SPACES = str.maketrans({"\xa0": " ", "\u2002": " ", "\u2003": " ", "\u200b": None})


class Code(str):
    """Text whose white space matters."""

    __slots__ = ()


def is_code(node: LexborNode, tag: str) -> bool:
    if tag in _VERBATIM:
        return True
    if tag == "code":
        return _stands_alone(node)
    attributes = node.attributes
    if not attributes:
        return False
    return _names(_SAMPLE, attributes.get("class")) or bool(_KEEPS_SPACE.search(attributes.get("style") or ""))


def is_gutter(node: LexborNode) -> bool:
    """Whether this cell or list, beside a sample, holds its line numbers."""
    return _names(_GUTTER, node.attrs.get("class"))


def _is_trimming(node: LexborNode) -> bool:
    """Whether this element, within a sample, holds line numbers or buttons."""
    return _names(_TRIMMING, node.attrs.get("class"))


@lru_cache(maxsize=4096)
def _names(pattern: re.Pattern[str], classes: str | None) -> bool:
    return any(map(pattern.fullmatch, (classes or "").lower().split()))


def _stands_alone(code: LexborNode) -> bool:
    """Several lines, as opposed to a name in a sentence whose source happens to wrap there."""
    if any(child.tag == "br" or child.tag in _LINES for child in code.iter()):
        return True
    is_in_sentence = any(side is not None and (side.text_content or "").strip() for side in (code.prev, code.next))
    own_text = code.text(deep=False)
    return "\n" in own_text and (not is_in_sentence or own_text.count("\n") > 1)


def code_of(sample: LexborNode) -> Code:
    pieces = _pieces(sample)
    # Where markup ends the lines, the line ends of the page's source are only its layout.
    has_marked_lines = any(kind != "text" and kind != "verbatim" for kind, _ in pieces)
    lines: list[str] = []
    lines_before_row = 0
    line: list[str] = []
    for kind, text in pieces:
        if kind == "verbatim" or (kind == "text" and not has_marked_lines):
            line.append(text)
        elif kind == "text":
            line.append(_SOURCE_LINE_END.sub(" " if line else "", text))
        elif kind == "br" or (written := "".join(line)).strip(" \t\n"):
            lines.append("".join(line) if kind == "br" else written.removesuffix("\n"))
            line = []
        else:
            line = []
        if kind == "row":
            lines_before_row = len(lines)
        elif kind == "/row" and len(lines) == lines_before_row:
            lines.append("")
    text = "\n".join([*lines, "".join(line)]).translate(_SPACES)
    text = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    # Outside <pre>, the margin that all lines share is the page source's own.
    return Code(text if sample.tag in _VERBATIM else dedent(text))


def _pieces(sample: LexborNode) -> list[tuple[str, str]]:
    """In order: text, text within <pre>, line breaks, and the edges of elements that are lines."""
    pieces = []
    waiting: list[tuple[LexborNode | str, bool]] = [(sample, False)]
    while waiting:
        node, is_verbatim = waiting.pop()
        if isinstance(node, str):
            pieces.append((node, ""))
        elif (tag := node.tag) == "-text":
            pieces.append(("verbatim" if is_verbatim else "text", node.text_content or ""))
        elif tag == "br":
            pieces.append(("br", ""))
        elif node is sample or not (tag in _NOT_CODE or _is_trimming(node) or _is_number_cell(node)):
            if tag in _LINES and node is not sample:
                edge = "row" if tag in ("li", "tr") else "edge"
                pieces.append((edge, ""))
                waiting.append((f"/{edge}", False))
            is_verbatim = is_verbatim or tag in _VERBATIM
            waiting += [(child, is_verbatim) for child in node.iter(include_text=True)][::-1]
    return pieces


def _is_number_cell(node: LexborNode) -> bool:
    return node.tag == "td" and node.next is not None and "".join(node.text(deep=False).split()).isdigit()


def is_line_numbers(text: str) -> bool:
    return text.startswith("1\n2") and all(word == str(number) for number, word in enumerate(text.split(), 1))
