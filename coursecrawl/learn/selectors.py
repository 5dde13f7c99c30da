"""Short selectors for an element."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")
_ONLY_LOOKS = re.compile(r"(?:col|row|text|font|bg|d|[mp][trblxy]?|w|h|flex|btn|clear(?:fix)?|odd|even|active)(?:-|$)")


def selectors_for(node: LexborNode) -> list[str]:
    """The plainest first. Each matches the element, and perhaps others."""
    tag = _tag(node)
    own = [tag, *(tag + name for name in _names(node))]
    around = [name for above in islice(ancestors(node), 6) for name in _names(above) or _landmark(above)]
    return own + [f"{name} {inner}" for name in around[:6] for inner in own[:2]]


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and node.tag.isalnum() and node.tag.isascii() else "*"


def _landmark(node: LexborNode) -> list[str]:
    return [_tag(node)] if node.tag in ("article", "main", "table", "ul", "ol", "h2", "h3", "address") else []


def _names(node: LexborNode) -> list[str]:
    written = [("#", node.attrs.get("id") or ""), *((".", name) for name in (node.attrs.get("class") or "").split())]
    return [sign + name for sign, name in written if _NAME.fullmatch(name) and not _ONLY_LOOKS.match(name)][:3]
