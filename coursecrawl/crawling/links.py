"""A page's links, sorted by the rule.

Nearly every link on a page has been met before, so each distinct href is resolved and matched only once.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.crawling.addresses import Addresses, Role, Target
from coursecrawl.extract.page import HtmlPage

MAX_REMEMBERED = 300_000

_INDEPENDENT_OF_FOLDER = ("/", "http://", "https://")
_REFRESH = re.compile(r"""(?i)\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""")


class PageLink(NamedTuple):
    target: Target
    node: LexborNode | None


def anchors(page: HtmlPage) -> list[tuple[str, LexborNode]]:
    """Each href, or frame's src, with its element."""
    tags = page.tree.tags
    found = [(href, node) for node in tags("a") + tags("area") if (href := node.attrs.get("href"))]
    return found + [(src, node) for node in tags("frame") + tags("iframe") if (src := node.attrs.get("src"))]


class LinkSorter:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._known: dict[tuple[str, str], dict[str, Target | None]] = {}
        self._remembered = 0

    def all_links(self, page: HtmlPage) -> list[PageLink]:
        links = [PageLink(target, node) for target, node in self._sorted(page, only_unseen=False)]
        return links or self._refresh_link(page)

    def unseen_targets(self, page: HtmlPage) -> list[Target]:
        return [target for target, _ in self._sorted(page, only_unseen=True)]

    def _sorted(self, page: HtmlPage, only_unseen: bool) -> Iterator[tuple[Target, LexborNode]]:
        if self._remembered > MAX_REMEMBERED:
            self._known.clear()
            self._remembered = 0
        folder = page.base.partition("?")[0].partition("#")[0].rpartition("/")[0]
        on_site = self._known.setdefault(("/".join(folder.split("/", 3)[:3]), page.encoding), {})
        in_folder = self._known.setdefault((folder + "/", page.encoding), {})
        for href, node in anchors(page):
            if href in on_site or href in in_folder:
                target = None if only_unseen else on_site.get(href) or in_folder.get(href)
            else:
                url = page.absolute(href)
                target = self._addresses.target(url) if url else None
                # What `?page=2` means depends on the very page, so it cannot be remembered.
                if href.lstrip()[:1] not in ("?", "#", ""):
                    (on_site if href.startswith(_INDEPENDENT_OF_FOLDER) else in_folder)[href] = target
                    self._remembered += 1
            if target:
                yield target, node

    def _refresh_link(self, page: HtmlPage) -> list[PageLink]:
        """A listing with no links may only pass its reader on."""
        meta = page.tree.css_first("meta[http-equiv=refresh i]")
        match = _REFRESH.match(meta.attrs.get("content") or "") if meta else None
        url = page.absolute(match[1]) if match else None
        target = self._addresses.target(url, Role.FOLLOW) if url else None
        return [PageLink(target, None)] if target else []
