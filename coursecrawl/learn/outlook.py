"""What to expect of a draft: how many resources, and how long a crawl."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from coursecrawl.learn.addresses import FOLDER, Address
from coursecrawl.learn.draft import Outlook
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.judgement import Judgement
from coursecrawl.learn.survey.link_keys import LinkKeys
from coursecrawl.learn.survey.page_kinds import PageFindings, PageKind
from coursecrawl.learn.survey.site_map import KnownAddress
from coursecrawl.rules.model import SiteRule


def estimate(judgement: Judgement, keys: LinkKeys, rule: SiteRule, delay: float) -> Outlook:
    """The resources that were seen, and as many again on each page of a listing that was not read."""
    paged = {each.seen.address: each for each in keys.paged if each.pager}
    # A section lists the resources of its subsections too.
    outer = [each for one, each in paged.items() if not any(_is_inside(one, other) for other in paged)]
    listed = sum(
        each.pager.pages * max(map(judgement.resources_in, each.lists), default=0) for each in outer if each.pager
    )
    pages = max(
        len(keys.resources) + (0 if paged or judgement.site.sitemaps else _behind_unread(judgement, keys)), listed
    )
    is_open = any(each.pager and not each.pager.is_count_known for each in outer) and not judgement.site.sitemaps
    # A section shares its numbers with the rest of the site.
    is_whole_site = judgement.site.is_folder and not judgement.site.root
    if is_open and is_whole_site and (numbered := _count_by_numbers(judgement, outer)) > pages:
        pages, is_open = numbered, False
    files = len({link.url for each in judgement.tables_of_files for link in each.files})
    parts = [_parts(each) for each in keys.resources if each.seen] if rule.continues else []
    later = sum(each.pager.pages for each in paged.values() if each.pager) * pages // max(listed, pages, 1)
    requests = round(pages * (sum(parts) / len(parts) if parts else 1)) + len(keys.listings) + later
    return Outlook(pages + files, requests, round(requests * delay), is_open)


def _is_inside(address: Address, other: Address) -> bool:
    return address != other and not other.query and other.ending == FOLDER and address.lies_under(other.steps)


def _count_by_numbers(judgement: Judgement, listings: Sequence[PageFindings]) -> int:
    """Where rows that follow each other have the next number, the numbers that were seen show how many there are."""

    def numbers(addresses: Iterable[Address]) -> list[int]:
        own = (each for each in addresses if judgement.kinds.get(each) is PageKind.RESOURCE and each.leaf_form == "0")
        return sorted({int(each.steps[-1]) for each in own})

    gaps = [b - a for each in listings for a, b in pairwise(numbers(each.lists[0].addresses if each.lists else ()))]
    seen = numbers(judgement.kinds)
    return seen[-1] - seen[0] if gaps and median(gaps) == 1 else 0


def _behind_unread(judgement: Judgement, keys: LinkKeys) -> int:
    """Each listing that was not read has as many resources of its own as the usual one that was."""
    listings = [
        each for each in keys.listings if not signs.index_kind(each.address) and each.seen is not judgement.site.start
    ]
    only_here = Counter(next(iter(each.linked_from)) for each in keys.resources if len(each.linked_from) == 1)
    own = [only_here[each.address] for each in listings if each.seen]
    return round(median(own) * sum(not each.is_tried for each in listings)) if own else 0


def _parts(known: KnownAddress) -> int:
    assert known.seen is not None
    stem = known.address.steps[-1] if known.address.steps else ""
    numbers = [
        link.text for link in known.seen.links if link.text.isdecimal() and len(link.text) < 3 and stem in link.url
    ]
    return max(map(int, numbers), default=1)
