"""The parts of a page that are not its content, told by their tags, classes and ids.

Navigation leads to other pages: menus, sidebars, footers, breadcrumbs and related links. Furniture is navigation and
all else that is no part of the main text, such as a byline or a pager, in which a rule may still find a field.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors

_NAVIGATION_TAGS = frozenset(("nav", "aside", "footer", "select", "menu"))
_FURNITURE_TAGS = _NAVIGATION_TAGS | {"button", "label", "dialog", "video", "audio"}
_FURNITURE_ROLES = frozenset(("navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu"))

_NAVIGATION_WORDS = (
    r"(?:top|main|sub|side|foot)?(?:nav|menu)(?:bar|igation)?|si[dt]ebar|side|aside|(?:page)?footer|topbar"
    r"|(?:bread)?crumbs?|related|recommend(?:ed|ations)?|xiangg?uan|tuijian|tags|friendlinks?|flink"
)
# These are too unsure to cut text out for, but enough to prefer other links and values.
_LIKELY_NAVIGATION_WORDS = r"\w*(?:menu|nav(?!y)|si[dt]ebar|footer|crumb)\w*|hot|rank|popular|similar"
_OTHER_FURNITURE_WORDS = (
    r"(?:page)?foot|masthead|pager|pagination|pagenav|pages|pagelist|prenext|share|sharing|bdsharebuttonbox|bshare"
    r"|social|comments?|commentlist|feedback|disqus|pinglun|copyright|ads?|advert\w*|cookies?|modal|popup|login|search"
    r"|toolbar|byline|meta|metadata|toc|offcanvas|drawer|newsletter|subscribe|sr only|visually hidden|material icons"
    r"|(?:new)?digg|infolist|labeltitle"
)
_NAVIGATION_NAME = re.compile(rf"\b(?:{_NAVIGATION_WORDS}|{_LIKELY_NAVIGATION_WORDS})\b")
_FURNITURE_NAME = re.compile(rf"\b(?:{_NAVIGATION_WORDS}|{_OTHER_FURNITURE_WORDS})\b")
_CONTENT_NAME = re.compile(
    r"\b(?:(?:article|post|entry|news|main|lesson) ?(?:body|content|text)|content|abstract|intro|description|zoom)\b"
)

# has-sidebar is no sidebar.
_LAYOUT_CLASS = re.compile(r"(?i)(?<!\S)(?:has|with|no)[-_]\S*")
# Blogs also put an article's state, tags and categories among its classes.
_DESCRIBING_CLASS = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category)-\S*")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_HIDDEN = re.compile(r"display:\s*none")


@lru_cache(maxsize=4096)
def is_navigation(tag: str | None, classes: str | None, id_: str | None) -> bool:
    """Whether an element with these names is likely to be a menu, a sidebar or the like."""
    names = _LAYOUT_CLASS.sub("", f"{classes or ''} {id_ or ''}")
    return tag in _NAVIGATION_TAGS or bool(_NAVIGATION_NAME.search(_words(names)))


def lies_in_navigation(node: LexborNode) -> bool:
    for above in ancestors(node):
        if above.tag in ("main", "body"):
            break
        if is_navigation(above.tag, above.attrs.get("class"), above.attrs.get("id")):
            return True
    return False


def role_of(node: LexborNode, tag: str) -> str | None:
    """For the main text: "furniture", "content", or None where the element does not say."""
    if tag in _FURNITURE_TAGS:
        return "furniture"
    attributes = node.attributes
    if not attributes:
        return None
    get = attributes.get
    if get("role") in _FURNITURE_ROLES or (tag != "textarea" and _HIDDEN.search(get("style") or "")):
        return "furniture"
    if "hidden" in attributes:
        return "furniture"
    if get("itemprop") in ("articleBody", "description"):
        return "content"
    # The ids of sections and headings are anchors that an author's words made.
    return _role_by_name(get("class"), get("id") if tag in ("div", "ul", "ol", "td", "table", "p") else None)


@lru_cache(maxsize=4096)
def _role_by_name(classes: str | None, id_: str | None) -> str | None:
    # An id of many words is made from a heading, such as "comments-in-python", and says nothing of the layout.
    names = f"{_DESCRIBING_CLASS.sub('', classes or '')} {id_ if id_ and id_.count('-') < 2 else ''}"
    words = _words(names)
    return "furniture" if _FURNITURE_NAME.search(words) else "content" if _CONTENT_NAME.search(words) else None


def _words(names: str) -> str:
    return " ".join(_NAME_PARTS.findall(names)).lower()
