"""The player on a page."""

import re
from collections.abc import Iterator

from coursecrawl.extract.nodes import attribute_values
from coursecrawl.extract.page import HtmlPage

_PLAYER_TAGS = ("video", "embed", "object", "iframe")
# Most frames and Flash objects are advertisements, counters or maps, so an address has to look like a player's.
_PLAYER = re.compile(
    r"(?i)\.(?:mp4|m4v|flv|f4v|webm|ogv|mov|wmv|avi|rmvb|m3u8)(?![a-z0-9])|player|youtube(?:-nocookie)?\.com/(?:embed|v)/"
    r"|vimeo\.com|bilibili\.com|youku\.com|v\.qq\.com|iqiyi\.com|tudou\.com|ixigua\.com|dailymotion\.com/embed"
)


def players(page: HtmlPage) -> Iterator[tuple[str, str | None]]:
    """Each player's address and poster, as the page writes them."""
    for tag in _PLAYER_TAGS:
        for node in page.tree.tags(tag):
            sources = [node, *node.css("source, embed")]
            addresses = [
                value for source in sources for name in ("src", "data-src", "data") if (value := source.attrs.get(name))
            ]
            addresses += attribute_values(
                node.css("param[name=movie i], param[name=src i], param[name=url i]"), ["value"]
            )
            if address := next((one for one in addresses if tag == "video" or _PLAYER.search(one)), None):
                yield address, node.attrs.get("poster")
