"""All that the survey has seen of a site: its addresses, in families, and the pages that were read."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coursecrawl.learn.addresses import FOLDER, NUMBER, Address, address_of, form_of
from coursecrawl.learn.patterns import Steps
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.seen_page import SeenPage

MAX_ADDRESSES = 30_000
MIN_CHILDREN = 2
_PART = re.compile(r"(?:(.+)[_-])?\d{1,3}")
_TURNS = re.compile(r"(?i)\W*(?:\d+|[上下末尾]一?[页頁]|next|last|)\W*")


@dataclass(eq=False)
class KnownAddress:
    address: Address
    urls: list[str] = field(default_factory=list)
    """The ways in which the site spells it."""
    texts: list[str] = field(default_factory=list)
    """Of the links to it."""
    linked_from: set[Address] = field(default_factory=set)
    in_feed: bool = False
    in_sitemap: bool = False
    is_tried: bool = False
    is_file: bool = False
    """Whether it answered with a file, which its address did not show."""
    seen: SeenPage | None = None

    @property
    def url(self) -> str:
        return min(self.urls, key=lambda url: ("//" in url[8:], not url.endswith("/"), len(url)))


class Family(NamedTuple):
    """Addresses that probably share a template."""

    section: str
    shape: Hashable


class SiteMap:
    def __init__(self, start: SeenPage, is_whole_site: bool) -> None:
        self.start = start
        address = start.address
        self.is_folder = is_whole_site or (address.ending == FOLDER and not address.query)
        """Whether the start page stands for all the pages below it. Otherwise it stands for those that it lists."""
        self.root: Steps = () if is_whole_site else address.steps if address.ending == FOLDER else address.steps[:-1]
        self.known: dict[Address, KnownAddress] = {}
        self.pages: list[SeenPage] = []
        self.sitemaps: list[str] = []
        self.feeds: list[str] = []
        self.paging: dict[str, Any] | None = None
        """What was found to reach the later pages of listings that have no link to them."""
        self._copies: set[Steps] = set()
        self._families: dict[Address, Family] = {}
        self._children: Counter[Steps] = Counter()
        self._parents_by_name: defaultdict[str, set[Steps]] = defaultdict(set)
        self.add_page(start.page.url, start)

    def note(self, url: str) -> KnownAddress:
        address = address_of(url)
        known = self.known.get(address) or KnownAddress(address)
        if url not in known.urls:
            known.urls.append(url)
        if len(self.known) < MAX_ADDRESSES:
            self.known[address] = known
        return known

    def add_page(self, asked: str, seen: SeenPage) -> None:
        own = self.note(seen.page.url)
        if (before := self.note(asked)) is not own:
            # It only redirects, so it is the same page.
            before.is_tried = True
            own.texts += before.texts
            own.linked_from |= before.linked_from
        if own.seen:
            return
        own.seen, own.is_tried = seen, True
        self.pages.append(seen)
        self._find_copies(seen)
        for link in seen.links:
            if not link.is_file and link.address != seen.address:
                known = self.note(link.url)
                known.linked_from.add(seen.address)
                if link.text and link.text not in known.texts and len(known.texts) < 10:
                    known.texts.append(link.text)
                if link.address.steps and link.address.steps[:-1] == seen.address.steps:
                    self._parents_by_name[link.address.steps[-1]].add(seen.address.steps)

    def below_root(self, address: Address) -> Steps:
        return address.steps[len(self.root) :] if address.lies_under(self.root) else address.steps

    def is_view(self, address: Address) -> bool:
        """Whether it only shows another page again: for print, in part, or in another language or version."""
        known = self.known.get(address)
        if known is None or not address.steps:
            return signs.has_view_parameter(address)
        if address.query and signs.names_a_view(address.steps[-1]):
            return True
        # A lesson may be called "print" too, but it has a title, and it is not below many pages.
        is_icon = bool(known.linked_from) and not known.texts
        marks = (is_icon, signs.names_a_view(address.steps[-1]), len(self._parents_by_name[address.steps[-1]]) > 1)
        is_button = (
            bool(known.texts) and all(signs.is_button(address, text) for text in known.texts) and not known.in_feed
        )
        return (
            is_button
            or sum(marks) > 1
            or signs.has_view_parameter(address)
            or self._is_part(known)
            or self._is_copy(address)
        )

    def _is_part(self, known: KnownAddress) -> bool:
        """Of an article: 12_2.html beside 12.html, or 2/ below it."""
        *folder, name = known.address.steps
        part = _PART.fullmatch(name)
        whole = part and known.address._replace(steps=(*folder, *filter(None, [part[1]])))
        return whole in known.linked_from and all(map(_TURNS.fullmatch, known.texts))

    def _is_copy(self, address: Address) -> bool:
        return any(address.lies_under(folder) for folder in self._copies)

    def _find_copies(self, seen: SeenPage) -> None:
        """A folder named as a language or a version is a copy, if pages link to themselves in it."""
        own = seen.address.steps
        for other in {link.address.steps for link in seen.links if link.address.lies_under(self.root)}:
            at = next((n for n, step in enumerate(other) if own[n : n + 1] != (step,)), 0)
            is_same_page = other[at + 1 :] == own[at:] or (
                other[at + 1 :] == own[at + 1 :] and signs.names_a_copy("".join(own[at : at + 1]))
            )
            is_ours = own[: at + 1] != other[: at + 1] and not self.start.address.lies_under(other[: at + 1])
            is_copy = bool(other) and is_same_page and is_ours and signs.names_a_copy(other[at])
            # A home page may only offer a choice of languages.
            if is_copy and not self._is_copy(seen.address) and (seen is not self.start or self._has_own_content(at)):
                self._copies.add(other[: at + 1])

    def _has_own_content(self, depth: int) -> bool:
        steps = (link.address.steps[depth : depth + 1] for link in self.start.links if not link.is_file)
        return any(step and not signs.names_a_copy(step[0]) for step in steps)

    def count_children(self, addresses: Iterable[Address]) -> None:
        self._families.clear()
        self._children = Counter(each.steps[:depth] for each in addresses for depth in range(len(each.steps)))

    def has_children(self, address: Address) -> bool:
        return self._children[address.steps] >= MIN_CHILDREN and not address.query

    def family(self, address: Address) -> Family:
        if address not in self._families:
            self._families[address] = self._family(address)
        return self._families[address]

    def _family(self, address: Address) -> Family:
        steps = self.below_root(address)
        folders = tuple(step.isdecimal() for step in steps[:-1])
        leaf = form_of(steps[-1]) if steps and not address.query else "".join(steps[-1:])
        shape = folders, leaf, address.ending, address.query_form, self.has_children(address), signs.index_kind(address)
        return Family(NUMBER.sub("0", steps[0]) if len(steps) > 1 else "", shape)
