"""Making scraped text harmless where escaping alone does not."""

import re
from urllib.parse import quote

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]", re.IGNORECASE | re.ASCII)
_NOT_IN_ADDRESS = re.compile(r"[^!#-;=?-\[\]_a-z~]+")
_TAG = re.compile(r"<(?=[A-Za-z/!?])([^<>]*>)?")
_ENTITY = re.compile(r"&(?=#|\w+;|[lgLG][tT])")


def web_link(url: str) -> str | None:
    """The address, fit for an attribute, if it is http(s). Nothing else may become a link."""
    if not _WEB_ADDRESS.match(url):
        return None
    return _NOT_IN_ADDRESS.sub(lambda match: quote(match[0], errors="ignore"), url)


def inert(text: str) -> str:
    """Text that shows alike whether a reader takes it for text or for HTML, which RSS leaves open.

    Escaping would show as `&lt;` in half of the readers, so what could start a tag or an entity becomes full-width.
    """
    if "<" in text:
        text = _TAG.sub(lambda match: "＜" + match[0][1:].replace(">", "＞"), text)
    return _ENTITY.sub("＆", text) if "&" in text else text
