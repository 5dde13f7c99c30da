"""What an element's place in its page says about it, and short selectors for it."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")
_ONLY_LOOKS = re.compile(r"(?:col|row|text|font|bg|d|[mp][trblxy]?|w|h|flex|btn|clear(?:fix)?|odd|even|active)(?:-|$)")
_FURNITURE = re.compile(
    r"(?i)menu|nav(?!y)|si[dt]ebar|footer|crumb|(?<![a-z])(?:side|aside|related|rank|hot|tags)(?![a-z])"
)
_STATE = re.compile(r"(?i)(?:has|with|no)[-_]")


def is_furniture(node: LexborNode) -> bool:
    """Whether it lies in a menu, a sidebar or the like."""
    for above in ancestors(node):
        if above.tag in ("main", "body"):
            break
        if above.tag in ("nav", "aside", "footer"):
            return True
        names = f"{above.attrs.get('class') or ''} {above.attrs.get('id') or ''}".split()
        if any(_FURNITURE.search(name) and not _STATE.match(name) for name in names):
            return True
    return False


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
