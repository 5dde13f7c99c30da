"""What to expect of a draft: how many resources, how long a crawl, and what looks wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from coursecrawl.crawling.listings.next_link import why_not_followed
from coursecrawl.crawling.notices import wording_of
from coursecrawl.extract.rows import RowReader
from coursecrawl.extract.urls import as_shown
from coursecrawl.fetch.site_urls import Role, SiteUrls
from coursecrawl.items import Raw
from coursecrawl.learn.addresses import FOLDER, Address
from coursecrawl.learn.draft import Outlook
from coursecrawl.learn.guessing.titles import says_the_same, window_title
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.judgement import Judgement
from coursecrawl.learn.survey.link_keys import LinkKeys
from coursecrawl.learn.survey.page_kinds import LITTLE_TEXT, PageFindings, PageKind
from coursecrawl.learn.survey.site_map import KnownAddress
from coursecrawl.rules.model import SiteRule
from coursecrawl.text import counted, one_line, shorten

FEWEST = 3
LONG_TITLE = 120
TOLERATED = 0.25
"""The share of the pages that may look wrong."""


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
    if is_open and not keys.needs_rows and (numbered := _count_by_numbers(judgement, outer)) > pages:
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


def doubts_about(
    judgement: Judgement, rule: SiteRule, checked: Sequence[KnownAddress], raws: Sequence[tuple[KnownAddress, Raw]]
) -> Iterator[str]:
    """`checked` are the resources that were asked for after the draft was made. `raws` are of all that were read."""
    resources, files = judgement.of_kind(PageKind.RESOURCE), sum(len(each.files) for each in judgement.tables_of_files)
    if len(resources) + files < FEWEST:
        yield f"Only {counted(len(resources) + files, 'resource')} could be found."
    pages = [judgement.findings[known.address] for known, _ in raws]
    tried = [known for known in resources if known.is_tried]
    fresh = [judgement.findings[known.address] for known in checked if known.seen]
    titles = Counter(raw.get("title") for _, raw in raws)
    findings = (
        ("could not be read", [known.url for known in tried if not known.seen], 2 * len(tried)),
        (
            "are lists of links, not resources",
            [each.seen.page.url for each in fresh if each.kind is PageKind.LISTING],
            max(len(fresh), 4),
        ),
        ("have no title", [known.url for known, raw in raws if "title" not in raw], len(raws) / 3),
        (
            "have the same title",
            [known.url for known, raw in raws if titles[raw.get("title")] > max(1, len(raws) / 5)],
            len(raws),
        ),
        (
            "have a title that neither their link nor their window has",
            [k.url for k, raw in raws if _is_unconfirmed(k, raw)],
            2 * len(raws),
        ),
        (
            "look like error pages or notices",
            [k.url for k, raw in raws if wording_of(raw.get("title", "")) > 1],
            len(raws),
        ),
        (
            "have next to no text, and no file",
            [k.url for (k, raw), each in zip(raws, pages, strict=True) if _is_empty(each.text_size, raw, k)],
            3 * len(raws),
        ),
    )
    for what, urls, count in findings:
        if len(urls) > TOLERATED * count and len(resources) > files / 10:
            yield f"{len(urls)} of the pages that it takes for resources {what}, such as {as_shown(urls[0])}"
    if (
        not files
        and resources
        and len(resources) < 15
        and all(known.address in judgement.in_menu for known in resources)
    ):
        if not any(known.address in judgement.listed_by for known in resources):
            yield "All its resources are entries of the site's menu, and no page lists them."
    rows = [
        row.raw.get("title", "")
        for each in judgement.tables_of_files
        if rule.rows
        for row in RowReader(rule.rows).read(each.seen.page)
    ]
    if rows and (len(set(rows)) < len(rows) / 2 or median(map(len, rows)) > LONG_TITLE or median(map(len, rows)) < 2):
        yield f"Its files get titles that are of little use, such as “{shorten(one_line(rows[-1]), 80)}”."
    yield from _doubts_about_reach(judgement, rule, len(resources) + files)


def _is_unconfirmed(known: KnownAddress, raw: Raw) -> bool:
    assert known.seen is not None
    others = [*known.texts, window_title(known.seen.page)]
    return (
        "title" in raw
        and any(others)
        and not any(says_the_same(raw["title"], text) or raw["title"] in text for text in others)
    )


def _is_empty(text_size: int, raw: Raw, known: KnownAddress) -> bool:
    assert known.seen is not None
    has_more = known.seen.page.tree.css_first(
        "canvas, iframe, video, audio, embed, object, button, article img, main img"
    )
    return (
        text_size < LITTLE_TEXT / 2 and not has_more and not raw.keys() & {"downloads", "video", "published", "grade"}
    )


def _doubts_about_reach(judgement: Judgement, rule: SiteRule, count: int) -> Iterator[str]:
    addresses = SiteUrls(rule)
    unknown = [each for each in judgement.of_kind(PageKind.UNKNOWN) if addresses.role(each.url) is None]
    left_out = [
        each
        for each in judgement.of_kind(PageKind.RESOURCE)
        if rule.links.item and addresses.role(each.url) is not Role.ITEM
    ]
    if len(missed := [each for each in unknown + left_out if each.linked_from]) > max(5, count / 4):
        yield f"{len(missed):,} other pages may be resources too, and it leaves them out, such as {as_shown(missed[0].url)}"
    taken = [
        each
        for each in judgement.of_kind(PageKind.LISTING, PageKind.LATER_PAGE, PageKind.OTHER)
        if each.linked_from and addresses.role(each.url) is Role.ITEM
    ]
    if len(taken) > max(1, count / 10):
        yield f"It would also store {len(taken):,} pages that are no resources, such as {as_shown(taken[0].url)}"
    for known in judgement.of_kind(PageKind.LISTING):
        findings = judgement.findings.get(known.address)
        if findings and not findings.pager and any(judgement.resources_in(each) > 4 for each in findings.lists):
            if reason := why_not_followed(None, findings.seen.page, addresses, is_first=True):
                yield f"{as_shown(known.url)} {reason}"
                return
