"""Where a site's resources name their section, categories and tags, which often hold the grade."""

import re

from coursecrawl.extract.nodes import ancestors
from coursecrawl.learn.addresses import address_of
from coursecrawl.learn.guessing.samples import MAX_NODES, MAX_VALUE, Samples, Written, selectors_of
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.seen_page import MAX_LINKS

MAX_TERMS = 15
_TRAIL = re.compile(r"(?i)\W*(?:[首主][页頁]|home|trang chủ)\s*[>›»/→]")


def guess_trail(samples: Samples) -> list[Written]:
    trails = samples.nodes("[class*=crumb i], [id*=crumb i], [aria-label*=crumb i]", outside_navigation=False)
    for page in samples.pages:
        parents = (link.parent for link in page.tree.css("a:first-of-type")[:MAX_LINKS])
        trails += [node for node in parents if node and _TRAIL.match(node.text()[:MAX_VALUE])]
    for selector in selectors_of(trails[:MAX_NODES]):
        found = [page.tree.css(selector) for page in samples.pages]
        is_one = all(len(nodes) <= 1 for nodes in found) and 2 * sum(map(len, found)) > len(found)
        if (
            is_one
            and not selector.isalnum()
            and all(len(n.text().strip()) < 5 * MAX_VALUE for each in found for n in each)
        ):
            return [f"{selector} li" if all(node.css_first("li") for nodes in found for node in nodes) else selector]
    return []


def terms_selector(samples: Samples, kind: str) -> str | None:
    """For a page's own links to its tags or its categories. A sidebar has them all, on every page."""
    links = [
        (node, href)
        for page in samples.pages
        for node in page.tree.css("a[href]")[:MAX_LINKS]
        if (url := page.absolute(href := node.attrs.get("href") or "")) and signs.index_kind(address_of(url)) == kind
    ]
    marks = [found[0] for _, href in links if (found := re.search(r"(?i)\b(?:tags?|categor(?:y|ies)|cat)[/=]", href))]
    if not marks:
        return None
    link = f'a[href*="{max(set(marks), key=marks.count)}"]'
    places = [
        each.removesuffix("a")
        for each in selectors_of(node for node, _ in links[::-1] if node.text().strip())
        if each.split()[-1] == "a"
    ]
    ranked = []
    for selector in (*(f"{place}{link}" for place in places), f"{link}[rel~=tag]"):
        terms = [[node.text().strip() for node in page.tree.css(selector)] for page in samples.pages]
        filled = [each for each in terms if each]
        on_all = set.intersection(*map(set, filled)) if filled else set()
        is_own = len(on_all) < 2 or len(filled) < 3 or (len(on_all) == 2 and kind == "category")
        nodes = (node for page in samples.pages for node in page.tree.css(selector))
        is_in_menu = any(above.tag in ("nav", "aside") for node in nodes for above in ancestors(node))
        if 3 * len(filled) > len(terms) and max(map(len, filled)) <= MAX_TERMS and is_own and not is_in_menu:
            # The next and the previous post have tags too.
            ranked.append((-len(filled), sum(map(len, filled)), len(selector), selector))
    return min(ranked)[-1] if ranked else None
