"""Choosing the pages to read, so that few requests show every kind of page that a site has."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from coursecrawl.crawling.listings.rows import RowSource
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.urls import origin_of, resolve
from coursecrawl.extract.xml import XmlPage
from coursecrawl.fetch.errors import NotFetched
from coursecrawl.learn.addresses import NUMBER, Address, address_of, is_page, path_of, without_numbers
from coursecrawl.learn.reading import PageReader
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.judgement import Judgement
from coursecrawl.learn.survey.page_kinds import PageKind
from coursecrawl.learn.survey.pager import Pager, earlier_addresses, pager_of
from coursecrawl.learn.survey.scripted_pager import likely_pagings
from coursecrawl.learn.survey.seen_page import SeenPage
from coursecrawl.learn.survey.site_map import KnownAddress, SiteMap
from coursecrawl.text import key_of

MAX_SITEMAPS = 4
AT_ONCE = 5
"""Pages that are read before all is judged again."""
SAMPLES = 12
"""Of resources, for the fields."""
KEPT_FOR_CHECKS = 6
WORTH_A_REQUEST = 0.3

_FEED_LINKS = "link[rel~=alternate i]:is([type*=rss i], [type*=atom i], [type*='feed+json' i])"


async def explore(reader: PageReader, asked: str, page: HtmlPage, examples: Sequence[str] = ()) -> Judgement:
    """`examples` are the addresses of pages that are known to be resources."""
    start = address_of(asked)
    site = SiteMap(SeenPage(page, reader.addresses), is_whole_site=not start.steps and not start.query)
    wanted = {site.note(url).address for url in examples}
    await read(reader, site, [site.known[address] for address in wanted])
    if site.is_folder:
        await _read_feed(reader, site)
        await _read_sitemaps(reader, site)
    judgement = Judgement(site, wanted)
    for choose, kept in ((_most_telling, KEPT_FOR_CHECKS + 4), (_further_samples, KEPT_FOR_CHECKS)):
        while chosen := choose(judgement)[: max(reader.requests_left - kept, 0)]:
            await read(reader, site, chosen)
            judgement = Judgement(site, wanted)
    site.paging = await _find_paging(reader, judgement)
    return Judgement(site, wanted) if site.paging else judgement


async def read(reader: PageReader, site: SiteMap, chosen: Iterable[KnownAddress]) -> None:
    for known in chosen:
        known.is_tried = True
        page = await reader.optional(known.url)
        known.is_file = known.url in reader.files
        if isinstance(page, HtmlPage) and not page.is_data:
            site.add_page(known.url, SeenPage(page, reader.addresses))


async def first_page(reader: PageReader, page: HtmlPage) -> HtmlPage:
    """A listing's new resources appear on its first page, whichever page the address was copied from."""
    form = without_numbers(page.url)
    for url in earlier_addresses(SeenPage(page, reader.addresses)):
        earlier = await reader.optional(url, is_guess=True)
        pager = pager_of(SeenPage(earlier, reader.addresses)) if isinstance(earlier, HtmlPage) else None
        if isinstance(earlier, HtmlPage) and pager and _turns_to(pager, page.url, form):
            return earlier
    return page


def _turns_to(pager: Pager, url: str, form: str) -> bool:
    """Whether the address differs from that of the second page in one number at most."""
    if not pager.later or without_numbers(pager.later[0]) != form:
        return False
    pairs = zip(NUMBER.findall(path_of(url)), NUMBER.findall(path_of(pager.later[0])), strict=True)
    return sum(own != other for own, other in pairs) <= 1


async def _find_paging(reader: PageReader, judgement: Judgement) -> dict[str, Any] | None:
    """Try the usual addresses of later pages on a listing that has no link to them."""
    for findings in judgement.with_hidden_pages()[:1]:
        rows = max(findings.lists, key=judgement.resources_in)
        for paging in likely_pagings(findings.seen):
            url = findings.seen.page.absolute(paging["url"].replace("{page}", str(paging.get("first", 1) + 1)))
            page = await reader.optional(url, is_guess=True) if url else None
            links = SeenPage(page, reader.addresses).links if isinstance(page, HtmlPage) else []
            if any(link.place == rows.place and link.address not in rows.addresses for link in links):
                return paging
    return None


def spread(candidates: Iterable[KnownAddress], count: int) -> list[KnownAddress]:
    """Those not yet tried, from as many folders as possible, and the same ones every time."""
    members = list(candidates)
    folders = Counter(known.address.steps[:-1] for known in members if known.is_tried)
    untried = sorted((known for known in members if not known.is_tried), key=lambda known: key_of(repr(known.address)))
    chosen: list[KnownAddress] = []
    while untried and len(chosen) < count:
        chosen.append(min(untried[:500], key=lambda known: (not known.linked_from, folders[known.address.steps[:-1]])))
        untried.remove(chosen[-1])
        folders[chosen[-1].address.steps[:-1]] += 1
    return chosen


def _most_telling(judgement: Judgement) -> list[KnownAddress]:
    groups: dict[tuple[Hashable, Hashable], list[KnownAddress]] = {}
    for family, members in judgement.families.items():
        for known in members:
            if known.is_tried or judgement.kinds[known.address] not in (PageKind.LATER_PAGE, PageKind.OTHER):
                is_alone = judgement.stands_alone(known.address)
                groups.setdefault((known.address if is_alone else family, family.shape), []).append(known)
    tried_shapes: Counter[Hashable] = Counter()
    for (_, shape), members in groups.items():
        tried_shapes[shape] += sum(known.is_tried for known in members)
    worth = {key: _worth(judgement, members) for key, members in groups.items()}
    chosen: list[KnownAddress] = []
    while worth and len(chosen) < AT_ONCE:
        best = max(worth, key=lambda key: worth[key] / (1 + tried_shapes[key[1]] / 4))
        if worth.pop(best) / (1 + tried_shapes[best[1]] / 4) < WORTH_A_REQUEST:
            break
        chosen += spread(groups[best], 1)
        tried_shapes[best[1]] += 1
    return chosen


def _worth(judgement: Judgement, members: list[KnownAddress]) -> float:
    """Of reading one more page of this family."""
    if all(known.is_tried for known in members):
        return 0
    addresses: list[Address] = [known.address for known in members]
    is_listed = any(address in judgement.listed_by or address in judgement.in_menu for address in addresses)
    may_lead_on = any(judgement.kinds[address] is not PageKind.RESOURCE for address in addresses)
    worth = math.log2(1 + len(members)) + 2 * is_listed + 2 * (is_listed and may_lead_on)
    worth *= 1 if any(known.linked_from for known in members) else 0.5
    worth *= {None: 1, "category": 0.5}.get(signs.index_kind(addresses[0]), 0.15)
    tries = sum(1 if known.seen else 0.6 for known in members if known.is_tried)
    return float(worth / (1 + tries) ** (1.5 if may_lead_on else 2))


def _further_samples(judgement: Judgement) -> list[KnownAddress]:
    resources = judgement.of_kind(PageKind.RESOURCE)
    # A small site keeps some pages for the check.
    wanted = min(SAMPLES, max(3, len(resources) * 2 // 3))
    is_hopeless = sum(known.is_tried and not known.seen for known in resources) > 2 * SAMPLES
    return [] if is_hopeless else spread(resources, wanted - sum(known.seen is not None for known in resources))


async def _read_feed(reader: PageReader, site: SiteMap) -> None:
    page = site.start.page
    site.feeds = [url for node in page.tree.css(_FEED_LINKS) if (url := page.absolute(node.attrs.get("href") or ""))]
    for url in filter(reader.addresses.owns, site.feeds[:1]):
        await reader.optional(url)
        rule = reader.client.rule.model_copy(update={"feeds": reader.client.rule.starts})
        try:
            rows = RowSource(rule, reader.addresses).rows(reader.responses[url], None)
        except (KeyError, NotFetched):
            continue
        for row in rows:
            if row.link and reader.addresses.owns(row.link) and is_page(row.link):
                known = site.note(row.link.partition("#")[0])
                known.in_feed = True
                known.texts.append(row.raw.get("title", ""))


async def _read_sitemaps(reader: PageReader, site: SiteMap) -> None:
    root = "/".join([origin_of(site.start.page.url), *site.root, "sitemap.xml"])
    named = [url for url in reader.client.sitemaps if reader.addresses.owns(url)]
    firsts = named or [url for url in [resolve(root, root)] if url]
    waiting = list(firsts)
    for _ in range(MAX_SITEMAPS):
        document = await reader.optional(url := waiting.pop(0), is_guess=not named) if waiting else None
        if not isinstance(document, XmlPage):
            continue
        urls = [each for each in map(document.absolute, document.hrefs()) if each and reader.addresses.owns(each)]
        site.sitemaps += [url] if url in firsts and urls else []
        if document.root.tag == "sitemapindex":
            waiting += urls
        for each in filter(is_page, urls if document.root.tag == "urlset" else ()):
            site.note(each).in_sitemap = True
