"""What a page that was read is, by its own text and its own lists."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from coursecrawl.extract.metadata import read_metadata
from coursecrawl.learn.addresses import Address
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.pager import Pager, pager_of
from coursecrawl.learn.survey.scripted_pager import pages_behind_scripts
from coursecrawl.learn.survey.seen_page import LinkList, SeenLink, SeenPage
from coursecrawl.learn.survey.site_map import SiteMap

MIN_FILES = 6
MAX_ROW_BYTES = 1_000
"""A row whose link is no heading counts for this much at most: it may be a section of an article."""
LITTLE_TEXT = 200
TEXT_OF_A_LESSON = 2_000


class PageKind(Enum):
    RESOURCE = auto()
    LISTING = auto()
    LATER_PAGE = auto()
    OTHER = auto()
    UNKNOWN = auto()


@dataclass(eq=False)
class PageFindings:
    seen: SeenPage
    kind: PageKind
    lists: list[LinkList]
    """Its own lists of pages, the one with the most text first."""
    menus: list[LinkList]
    """The lists that other pages have too."""
    files: list[SeenLink]
    """Those that it offers, and the other pages do not."""
    text_size: int
    """In bytes, of what only this page says outside its lists."""
    pager: Pager | None

    @property
    def is_table_of_files(self) -> bool:
        return len(self.files) >= MIN_FILES


class PageJudge:
    def __init__(self, site: SiteMap) -> None:
        self._site = site
        self._texts = Counter(text for seen in site.pages for text in set(seen.texts))
        self._files = Counter(url for seen in site.pages for url in {link.url for link in seen.links if link.is_file})
        self._usual = max(3, len(site.pages) * 0.3)

    def findings(self, seen: SeenPage) -> PageFindings:
        sizes = [0, *accumulate(len(text.encode()) * (self._texts[text] < self._usual) for text in seen.texts)]
        of_pages = [each for each in seen.lists if not each.is_of_files]
        unshared = [each for each in of_pages if not self._is_shared(seen, each)]
        own = [each for each in unshared if not each.links[0].in_navigation]
        # A list that is named like a menu is all that some pages have.
        is_hub = seen is self._site.start or self._site.has_children(seen.address)
        if is_hub and not any(len(each.links) > 1 for each in own):
            own += [each for each in unshared if len(each.links) > 2 and not self._is_trail(seen, each)]
        lists = [each for each in (self._onward(seen, each) for each in own) if each.links]
        lists.sort(key=lambda each: -sum(20 + min(len(link.text.encode()), 60) for link in each.links))
        listed = self._size_of([each for each in lists if len(each.links) > 1], seen, sizes)
        pager = pager_of(seen) if lists else None
        is_listing = self._is_listing(seen, lists, sizes, pager)
        if is_listing and not pager and self._site.paging and (count := pages_behind_scripts(seen)):
            pager = Pager([], self._site.paging, count, count > 2)
        files = [link for link in seen.links if link.is_file and not (link.in_navigation or link.is_citation)]
        files = list({link.url: link for link in files if self._files[link.url] < self._usual}.values())
        # A blog's listing shows the files of its posts.
        rows = [
            row
            for each in lists
            if is_listing and len(each.links) > 1
            for link, row in zip(each.links, each.rows, strict=True)
            if link.in_heading or len(each.links) > 2
        ]
        in_rows = {node.mem_id for row in rows for node in row.css("a")}
        files = [link for link in files if link.node.mem_id not in in_rows]
        kind = PageKind.LISTING if is_listing else PageKind.RESOURCE
        menus = [each for each in of_pages if each not in own]
        return PageFindings(seen, kind, lists, menus, files, sizes[-1] - listed, pager if is_listing else None)

    def _is_trail(self, seen: SeenPage, links: LinkList) -> bool:
        return any(seen.address.lies_under(address.steps) and not address.query for address in links.addresses)

    def _is_shared(self, seen: SeenPage, links: LinkList) -> bool:
        """A menu gives itself away: the pages that it leads to have it too, or most pages do."""
        placed, others = {(links.place, address) for address in links.addresses}, []
        for other in self._site.pages:
            if (
                other is not seen
                and len(placed & other.placed) >= 0.7 * len(placed - {(links.place, other.address)}) > 0
            ):
                others.append(other)
        families = {self._site.family(address) for address in list(links.addresses)[:50]}
        is_on_its_pages = any(other.address in links.addresses for other in others)
        is_on_their_like = sum(self._site.family(other.address) in families for other in others) > 1
        return is_on_its_pages or is_on_their_like or len(others) >= max(4, len(self._site.pages) * 0.6)

    def _onward(self, seen: SeenPage, links: LinkList) -> LinkList:
        """Without the links that lead up, to tags, or to the site's own affairs."""
        pairs = [pair for pair in zip(links.links, links.rows, strict=True) if self._leads_on(seen, pair[0].address)]
        return LinkList([link for link, _ in pairs], [row for _, row in pairs])

    def _leads_on(self, seen: SeenPage, address: Address) -> bool:
        is_above = seen.address.lies_under(address.steps) and not address.query
        is_index = signs.index_kind(address) and not address.lies_under(seen.address.steps or ("",))
        is_own_affair = signs.is_about_the_site(self._site.below_root(address))
        return not (
            is_above or is_index or is_own_affair or signs.is_numbered_page(address) or self._site.is_view(address)
        )

    def _size_of(self, lists: list[LinkList], seen: SeenPage, sizes: list[int]) -> int:
        """How much of the page's own text stands in the rows of these lists."""
        spans = [
            (*seen.spans.get(row.mem_id, (0, 0)), link.in_heading)
            for each in lists
            for link, row in zip(each.links, each.rows, strict=True)
        ]
        total = position = 0
        for start, end, in_heading in sorted(spans, key=lambda span: (span[0], -span[1])):
            if end > position:
                size = sizes[end] - sizes[max(start, position)]
                total += size if in_heading else min(size, MAX_ROW_BYTES)
                position = end
        return total

    def _is_listing(self, seen: SeenPage, lists: list[LinkList], sizes: list[int], pager: Pager | None) -> bool:
        if seen is self._site.start or signs.index_kind(seen.address):
            return True
        family, later = self._site.family(seen.address), set(pager.later if pager else ())

        def is_of_its_like(each: LinkList) -> bool:
            alike = sum(self._site.family(link.address).shape == family.shape for link in each.links[:30])
            return 2 * alike >= len(each.links[:30])

        several = [each for each in lists if len(each.links) > 1 and each.links[0].url not in later]
        # A resource links to its like as well: to related ones, or to the rest of its series.
        of_others = [each for each in several if not is_of_its_like(each)]
        count = max((len(each.links) for each in of_others), default=0)
        share = self._size_of(of_others, seen, sizes) / (sizes[-1] or 1)
        below = (
            address for each in lists for address in each.addresses if len(address.steps) > len(seen.address.steps)
        )
        leads_down = not seen.address.query and any(address.lies_under(seen.address.steps) for address in below)
        if leads_down or self._site.has_children(seen.address):
            return share >= 0.3 or sizes[-1] * (1 - share) < TEXT_OF_A_LESSON or count >= 10
        if count and (share >= 0.5 or not sizes[-1] or (share >= 0.2 and (count >= 10 or pager is not None))):
            return count > 2 or not self._has_date(seen)
        is_all_list = self._size_of(several, seen, sizes) >= 0.7 * sizes[-1]
        return is_all_list and any(len(each.links) >= 5 for each in several) and not self._has_date(seen)

    def _has_date(self, seen: SeenPage) -> bool:
        return "published" in read_metadata(seen.page, needs_title=False) and seen.address.leaf_form != "*"
