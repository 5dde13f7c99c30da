"""Making scraped text harmless where escaping alone does not."""

import re
from urllib.parse import quote

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]", re.IGNORECASE | re.ASCII)
# RFC 3986 has brackets only around an IPv6 address, one #, and no % but in an escape.
_NOT_IN_ADDRESS = re.compile(r"^https?://\[[\da-f:.]+\]|([^!#-;=?-Z_a-z~]+|%(?![\da-f]{2}))", re.IGNORECASE | re.ASCII)
_TAG = re.compile(r"<(?=[A-Za-z/!?])([^<>]*>)?")
_ENTITY = re.compile(r"&(?=#|\w+;|[lgLG][tT])")


def web_link(url: str) -> str | None:
    """The address, fit for an attribute, if it is http(s). Nothing else may become a link."""
    if not _WEB_ADDRESS.match(url):
        return None
    url = _NOT_IN_ADDRESS.sub(lambda match: quote(match[1], errors="ignore") if match[1] else match[0], url)
    before, mark, fragment = url.partition("#")
    return before + mark + fragment.replace("#", "%23")


def inert(text: str) -> str:
    """Text that shows alike whether a reader takes it for text or for HTML, which RSS leaves open.

    Escaping would show as `&lt;` in half of the readers, so what could start a tag or an entity becomes full-width.
    """
    if "<" in text:
        text = _TAG.sub(lambda match: "＜" + match[0][1:].replace(">", "＞"), text)
    return _ENTITY.sub("＆", text) if "&" in text else text
