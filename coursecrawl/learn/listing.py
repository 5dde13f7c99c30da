"""What one listing page shows: its repeated links, and its later pages."""

import re
from collections.abc import Container, Hashable, Sequence
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.crawling.listings.links import PageLink
from coursecrawl.crawling.listings.pager_links import PagerLinks
from coursecrawl.extract.furniture import lies_in_navigation
from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.fetch.site_urls import Role, SiteUrls, Target, without_fragment, without_visitor
from coursecrawl.learn.patterns import Address, grouped, matches, path_of, without_numbers
from coursecrawl.learn.selectors import plain_selectors
from coursecrawl.normalize.formats import read_format
from coursecrawl.text import one_line

MAX_LINKS = 5_000
_PAGER_TEXT = re.compile(r"(?i)\W*(?:\d{1,5}|[末尾][页頁]|last|(?:trang )?cuối)\W*|»|>>")
_SEARCH = re.compile(r"(?i)/(?:search|tags?|authors?)[/?.]")
PAGER_NAME = re.compile(r"(?i)pag(?:e[rs]|in|e[-_]?(?:list|nav|bar|link|num|item))")


class ListingLink(NamedTuple):
    url: str
    text: str
    node: LexborNode
    place: str
    """The tags above it."""
    is_file: bool


def links_of(page: HtmlPage, addresses: SiteUrls) -> list[ListingLink]:
    """To the site's other pages, and to files anywhere."""
    links = []
    for node in page.tree.css("a[href]")[:MAX_LINKS]:
        absolute = page.absolute(node.attrs.get("href") or "")
        url = without_visitor(without_fragment(absolute)) if absolute else page.url
        is_file = read_format("", [url.partition("?")[0]], "") is not None
        if url != page.url and (is_file or addresses.owns(url)):
            place = " ".join(above.tag or "" for above in ancestors(node) if above.tag not in ("b", "strong", "font"))
            links.append(ListingLink(url, one_line(text_of(node)), node, place, is_file))
    return links


class Listing:
    def __init__(self, page: HtmlPage, addresses: SiteUrls, behind: Container[str] = ()) -> None:
        """`behind` are the pages of the same listing that came before."""
        self.page = page
        self.links = links_of(page, addresses)
        self.next = self._next_link(behind)
        form = without_numbers(self.next.url) if self.next else None
        turning = (link for link in self.links if link is self.next or _PAGER_TEXT.fullmatch(link.text))
        self.later = list(dict.fromkeys(link.url for link in turning if without_numbers(link.url) == form))

    def _next_link(self, behind: Container[str]) -> ListingLink | None:
        links = [link for link in self.links if not link.is_file and link.url not in behind]
        roles = (Role.OLDER if self._is_page_number(link) else Role.FOLLOW for link in links)
        targets = [Target(link.url, role, index) for index, (link, role) in enumerate(zip(links, roles, strict=True))]
        target = PagerLinks(PageLink(target, links[target.key].node) for target in targets).next_page(())
        return links[target.key] if target else None

    def _is_page_number(self, link: ListingLink) -> bool:
        """Lessons and days are numbered too, but a pager is named as one, or leaves out the page that it is on."""
        if not _PAGER_TEXT.fullmatch(link.text) or not any(map(str.isdecimal, path_of(link.url))):
            return False
        around = [link.node, *ancestors(link.node)][:4]
        if any(PAGER_NAME.search(f"{node.attrs.get('class')} {node.attrs.get('id')}") for node in around):
            return True
        return link.text.strip("[]") == "2" and not any(
            other.text == "1" and other.place == link.place and other.node.parent != link.node.parent
            for other in self.links
        )

    def repeated(self, everywhere: Container[tuple[str, str]] = (), wanted: Sequence[str] = ()) -> list[ListingLink]:
        """The links that the page is there to show, each once.

        `everywhere` has the places and addresses of links that other pages have too. `wanted` are item patterns.
        """
        links = [
            link
            for link in self.links
            if link.url not in self.later
            and (link.place, link.url) not in everywhere
            and not self.page.url.startswith(link.url.rstrip("/") + "/")
            and (matches(wanted, link.url) if wanted else not _SEARCH.search(path_of(link.url)))
        ]
        groups = [_distinct(group) for group in grouped(links, _kind).values()]
        return max((group for group in groups if len(group) > 1), key=_weight, default=[])

    def feeds(self) -> list[str]:
        nodes = self.page.tree.css("link[rel~=alternate i]:is([type*=rss i], [type*=atom i], [type*='feed+json' i])")
        return [url for node in nodes if (url := self.page.absolute(node.attrs.get("href") or ""))]

    def rows(self, items: Sequence[ListingLink]) -> dict[str, Any]:
        """The rule's `rows`, for resources that their addresses do not tell from other pages."""
        urls = {link.url for link in items}

        def misfit(selector: str) -> int:
            found = (self.page.absolute(node.attrs.get("href") or "") or "" for node in self.page.tree.css(selector))
            return len(urls ^ set(map(without_fragment, found)))

        endings = sorted({Address.of(link.url).ending.lower() for link in items if link.is_file})
        by_ending = ", ".join(f'a[href*="{ending}" i]' for ending in endings if ending[1:].isalnum())
        selector = min([*plain_selectors(items[0].node)[::-1], *filter(None, [by_ending])], key=misfit)
        row = next((above for above in ancestors(items[0].node) if above.tag == "tr"), None)
        if row is None or len({link.text for link in items}) > len(items) / 2:
            return {"each": selector}
        # The links all say "Download", so the title is in another cell.
        cells = [len(text_of(cell)) * (not cell.css_first("a")) for cell in row.iter()]
        link = by_ending or "a"
        title = f"td:nth-child({cells.index(max(cells)) + 1})"
        return {"each": f"tr:has({link}):not(:has(tr))", "link": link, "fields": {"title": title}}


def _kind(link: ListingLink) -> Hashable:
    address = Address.of(link.url)
    form = "file" if link.is_file else (address.ending.strip("/"), tuple(name for name, _ in address.query))
    return link.place, lies_in_navigation(link.node), form


def _distinct(links: Sequence[ListingLink]) -> list[ListingLink]:
    return [max(same, key=lambda link: len(link.text)) for same in grouped(links, lambda link: link.url).values()]


def _weight(links: Sequence[ListingLink]) -> tuple[bool, int]:
    """Titles are longer than the names of sections and authors. In UTF-8, Chinese counts for what it says."""
    texts = {link.text for link in links}
    return not lies_in_navigation(links[0].node), 4 * len(links) + sum(min(len(text.encode()), 60) for text in texts)
