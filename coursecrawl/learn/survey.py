"""Looking around from a listing: at its later pages, its sections and a few of its resources."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from coursecrawl.errors import UserError
from coursecrawl.extract.furniture import lies_in_navigation
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.urls import origin_of
from coursecrawl.learn.draft import Draft, one_or_more
from coursecrawl.learn.listing import Listing, ListingLink
from coursecrawl.learn.patterns import (
    Address,
    folder_of,
    grouped,
    item_patterns,
    later_page_pattern,
    matches,
    path_of,
    section_pattern,
    without_numbers,
)
from coursecrawl.learn.reading import PageReader, as_start
from coursecrawl.text import clean_line, shorten

MAX_PROBES = 3
MAX_SECTION_SHAPES = 3
MIN_TITLE_BYTES = 16
MIN_SECTION_LINKS = 5


@dataclass
class SiteSurvey:
    first: Listing
    items: list[ListingLink] = field(default_factory=list)
    """From all the listing pages that were read."""
    follow: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)
    next_link: ListingLink | None = None
    """Where no pattern describes the later pages."""
    lister: tuple[Listing, list[ListingLink]] | None = None
    """The first page that lists resources, with them."""

    def patterns(self, examples: Sequence[str] = ()) -> list[str]:
        urls = [*examples, *(link.url for link in self.items if not link.is_file)]
        return item_patterns(urls, folder_of(self.first.page.url))

    def spread(self, count: int) -> list[ListingLink]:
        """All resources, led by `count` from all over the listing, since old pages often differ from new ones."""
        pages = [link for link in self.items if not link.is_file]
        step = max(1, len(pages) // count)
        return [link for start in range(step) for link in pages[start::step]]


async def survey_listing(reader: PageReader, page: HtmlPage, examples: Sequence[str] = ()) -> SiteSurvey:
    """`examples` are addresses of resources, which say which of the page's lists is meant."""
    survey = SiteSurvey(Listing(page, reader.addresses))
    wanted = item_patterns(examples, folder_of(page.url))
    items = (wanted and survey.first.repeated(wanted=wanted)) or await _own_links(reader, survey.first)
    if items:
        await _walk(reader, survey, survey.first, items)
    survey.follow.append(section_pattern([page.url]))
    for sections in _possible_sections(survey)[:MAX_SECTION_SHAPES] if not (items and items[0].is_file) else ():
        section = await reader.optional(sections[0])
        if isinstance(section, HtmlPage):
            listing, known = Listing(section, reader.addresses), survey.patterns(examples)
            shared = {(link.place, link.url) for link in survey.first.links if lies_in_navigation(link.node)}
            if shown := listing.repeated(shared, known) if known else await _own_links(reader, listing):
                survey.follow.append(section_pattern(sections))
                await _walk(reader, survey, listing, shown, sections)
                if not listing.next and (later := _as_in_section(survey.first, section.url)):
                    survey.older.append(later_page_pattern(later, section.url, sections))
    if not survey.items:
        raise UserError(
            f"{page.url} shows no list of links to resources. Give the address of a page that lists them. "
            "If scripts build the list, write the rule by hand: see docs/recipes.md."
        )
    return survey


async def _own_links(reader: PageReader, listing: Listing) -> list[ListingLink]:
    """The listing's resources, or nothing if it only names sections.

    A menu that is not marked as one gives itself away: the pages that it leads to have it too.
    """
    everywhere: set[tuple[str, str]] = set()
    for _ in range(MAX_PROBES):
        items = listing.repeated(everywhere)
        # Some themes name the whole page after its sidebar, so links in one still count if they read as titles.
        are_titles = sum(len(link.text.encode()) for link in items) > MIN_TITLE_BYTES * len(items)
        if not items or (lies_in_navigation(items[0].node) and not are_titles):
            return []
        if items[0].is_file:
            return items
        probe = next(iter((await reader.some((link.url for link in items), 1)).values()), None)
        reached = Listing(probe, reader.addresses) if isinstance(probe, HtmlPage) else None
        there = {(link.place, link.url) for link in reached.links} if reached else set()
        if reached and reached.later and not are_titles and len(reached.repeated()) >= MIN_SECTION_LINKS:
            return []
        missing = [link for link in items if (link.place, link.url) not in there]
        # The page itself is missing from its own links.
        if len(missing) > 1 if probe else not lies_in_navigation(items[0].node):
            return items
        everywhere |= there | {(link.place, link.url) for link in items}
    return []


async def _walk(
    reader: PageReader, survey: SiteSurvey, listing: Listing, items: list[ListingLink], sections: Sequence[str] = ()
) -> None:
    """Note the listing's resources and later pages, reading its second page and the last that it links to."""
    survey.lister = survey.lister or (listing, items)
    survey.items += items
    if listing.next is None:
        return
    later, is_numbered = list(listing.later), without_numbers(listing.next.url) != path_of(listing.next.url)
    last = max(later, key=lambda url: (len(url), url))
    places, shown = {link.place for link in items}, {(link.place, link.url) for link in listing.links}
    for url, page in (await reader.some([listing.next.url, *([] if sections else [last])], 2)).items():
        if isinstance(page, HtmlPage):
            further = Listing(page, reader.addresses, (listing.page.url, url))
            survey.items += [link for link in further.repeated(shown) if link.place in places]
            if url == listing.next.url and further.next and further.next.url not in later:
                later.append(further.next.url)
    if is_numbered and len(set(map(without_numbers, later))) == 1:
        survey.older.append(later_page_pattern(later, listing.page.url, sections))
    else:
        survey.next_link = listing.next


def _as_in_section(listing: Listing, section: str) -> list[str]:
    """The later pages that a section would have if it were as long as the listing."""
    folder, origin = folder_of(listing.page.url), origin_of(section)
    paths = [path for url in listing.later if (path := path_of(url)).startswith(folder)]
    return [origin + folder_of(section) + path.removeprefix(folder) for path in paths if section.endswith("/")]


def _possible_sections(survey: SiteSurvey) -> list[list[str]]:
    """The pages below the listing that are neither its resources nor its later pages, by the shape of their address."""
    folder, known = folder_of(survey.first.page.url), [*survey.patterns(), *survey.older, *survey.follow]
    urls = [link.url for link in survey.first.links if not link.is_file and link.url not in survey.first.later]
    below = [url for url in dict.fromkeys(urls) if path_of(url).startswith(folder) and path_of(url) != folder]
    shapes = grouped((url for url in below if not matches(known, url)), lambda url: Address.of(url).shape)
    return [same for same in shapes.values() if len(same) > 1]


def describe_listing(draft: Draft, survey: SiteSurvey, examples: Sequence[str] = ()) -> None:
    """Write into the draft how the site's resources are found."""
    page, item = survey.first.page, survey.patterns(examples)
    title = page.tree.css_first("title")
    draft.listing = page.url
    draft.keys["name"] = shorten(clean_line(title.text()), 60) if title else ""
    draft.keys["start_urls"] = [as_start(page.url)]
    links = {"item": item, "follow": survey.follow, "older": survey.older}
    draft.keys["links"] = {key: one_or_more(list(dict.fromkeys(found))) for key, found in links.items() if found}
    draft.comments |= {
        "links.item": "A resource's page.",
        "links.follow": "Listings, visited on every crawl.",
        "links.older": "Later pages, read until one has nothing new. If the oldest come first, move this to follow.",
    }
    if link := survey.next_link:
        draft.keys["paging"] = {
            "next": link.text if link.text and not link.text.isdecimal() else {"css": "a[rel~=next]"}
        }
    elif not survey.older:
        draft.notes.append("The listing shows no link to later pages. If it has some, add links.older or paging.")
    assert survey.lister is not None
    listing, items = survey.lister
    # Where the pattern also fits the menu's pages, only a link's place on the listing tells a resource.
    others = [link.url for link in listing.links if link.url not in listing.later]
    listed = {link.url for link in survey.items}
    strays = [url for url in others if url not in listed and matches(item, url)]
    if items[0].is_file or (strays and not all(r"<id>\d+" in pattern for pattern in item)):
        draft.keys["rows"] = listing.rows(items)
        draft.comments["rows"] = "Each of these on the listing is a resource."
        draft.keys["links"].pop("item", None)
    elif turning := [url for url in listing.later if matches(item, url)]:
        pager = later_page_pattern(turning, listing.page.url).removeprefix("^")
        draft.keys["links"]["item"] = one_or_more([f"^(?!.*{pager}).*?{each.removeprefix('^')}" for each in item])
    for feed in survey.first.feeds()[:1]:
        draft.notes.append(f"The site has a feed of its own, which may be all you need: coursecrawl learn {feed}")
        draft.comments["start_urls"] = f"The site also has a feed, which usually has only the newest resources: {feed}"
