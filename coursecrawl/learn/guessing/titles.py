"""Where a site's resources have their titles, and what the site calls itself."""

import re
from collections import Counter
from collections.abc import Sequence

from cssselect import GenericTranslator

from coursecrawl.extract.nodes import text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.learn.guessing.samples import MAX_VALUE, Samples, Written, covering, selectors_of
from coursecrawl.learn.patterns import escape
from coursecrawl.text import clean_line, shorten

MAX_FINDERS = 3
_SEPARATOR = re.compile(r"\s*(?:[|｜_–—·•»]+|::|\s-+\s|(?<![\x00-\x7f])-+|-+(?![\x00-\x7f]))\s*")
_LEVELS = ("h1", "h2", "h3")


def guess_title(samples: Samples) -> list[Written]:
    """The heading that says what links and <title> say; failing that, <title> without the site's name."""
    windows = [window_title(page) for page in samples.pages]
    name = common_part(windows)
    others = [
        [*sample.link_texts, _SEPARATOR.split(own)[0], without(name, own)]
        for sample, own in zip(samples.each, windows, strict=True)
    ]
    nodes = samples.nodes("h1", False) + samples.nodes("h2, h3, h4") + samples.nodes("[class*=tit i], [id*=tit i]")
    nodes.sort(key=lambda node: not any(says_the_same(text_of(node), text) for texts in others for text in texts[-2:]))
    ranked = []
    for order, css in enumerate(selectors_of(nodes)):
        selector, texts = _without_extras(css, samples, others)
        found = [text for text in texts if text]
        if not found or max(map(len, found)) > 2 * MAX_VALUE or _is_the_sites(found, name):
            continue
        agreeing = sum(
            any(says_the_same(text, each) for each in said) for text, said in zip(texts, others, strict=True)
        )
        tag = css.split()[-1][:2]
        is_confirmed = agreeing > len(found) / 2
        is_whole = sum("\n" in text for text in found) <= len(found) / 2 or tag == "h1"
        if is_whole and (is_confirmed or tag == "h1"):
            level = tag if tag in _LEVELS else "h4"
            # A heading that most pages have goes before a rare one, which is then no alternative worth naming.
            is_usual = len(found) > len(texts) / 2
            ranked.append(((not is_confirmed, not is_usual, level, -agreeing, order), selector, texts))
    has_own_windows = len(set(windows)) > len(windows) / 2
    # Where the window has the title, no guess about a page or two is needed.
    usable = [
        each
        for each in sorted(ranked, key=lambda each: each[0])
        if not (has_own_windows and each[0][1] and each[0][2] != "h1")
    ]
    chosen = covering((selector, texts) for _, selector, texts in usable)[:MAX_FINDERS]
    is_complete = all(map(any, zip(*(samples.values("title", each) for each in chosen), strict=True)))
    # Where a title is named and not found, the resource is lost.
    return chosen if chosen and is_complete and not has_own_windows else [*chosen, *_from_window(windows, name)]


def _without_extras(css: str, samples: Samples, others: Sequence[Sequence[str]]) -> tuple[Written, list[str]]:
    """Some templates put the date, or a badge, inside the heading."""

    def exact(texts: Sequence[str]) -> int:
        return sum(bool(text) and _bare(text) in map(_bare, said) for text, said in zip(texts, others, strict=True))

    whole = samples.values("title", css)
    if 2 * exact(whole) >= sum(map(bool, whole)):
        return css, whole
    own_text = GenericTranslator().css_to_xpath(css, "//") + "/text()[normalize-space()]"
    parts: list[Written] = [{"css": css, "regex": ".+"}, f"{css} > *", {"xpath": own_text}]
    best = max(((each, samples.values("title", each)) for each in parts), key=lambda pair: exact(pair[1]))
    return best if exact(best[1]) > 0.7 * sum(map(bool, whole)) else (css, whole)


def _is_the_sites(texts: Sequence[str], name: str) -> bool:
    text, times = Counter(texts).most_common(1)[0]
    return (
        (times > 2 and times > len(texts) / 3) or times == len(texts) > 1 or bool(name and _bare(text) == _bare(name))
    )


def _from_window(windows: Sequence[str], name: str) -> list[Written]:
    """Sections' names stand between a page's title and the site's."""
    marks = Counter(
        mark.strip() for title in windows if name and name in title for mark in _SEPARATOR.findall(title)[-1:]
    )
    if not marks or len(set(windows)) == 1:
        return ["title"]
    mark = escape(marks.most_common(1)[0][0])
    if sum(title.startswith(name) for title in windows) > len(windows) / 2:
        return [{"css": "title", "regex": rf"^(?:{escape(name)}\s*{mark})?(.+)"}]
    # A part in the middle that comes again is a section's name.
    sections = Counter(parts[-2] for title in windows if len(parts := _SEPARATOR.split(title)) > 2)
    has_sections = sections.total() > 0.8 * len(windows) and len(sections) < 0.8 * sections.total()
    section = f"[^{mark[-1]}]*{mark}" if has_sections else r"\s*"
    section += r"\s*" if has_sections else ""
    return [{"css": "title", "regex": rf"(?s)^(.+?)(?:\s*{mark}{section}{escape(name)})?$"}]


def window_title(page: HtmlPage) -> str:
    return clean_line(node.text()) if (node := page.tree.css_first("title")) else ""


def common_part(titles: Sequence[str]) -> str:
    """The site's name, which most titles end or begin with."""
    splits = [parts for title in titles if len(parts := _SEPARATOR.split(title)) > 1]
    for counts in (Counter(parts[-1] for parts in splits), Counter(parts[0] for parts in splits)):
        for part, times in counts.most_common(1):
            if times > 1 and times >= len(titles) / 3:
                return part
    return ""


def site_name(start: HtmlPage, pages: Sequence[HtmlPage]) -> str:
    declared = start.tree.css_first("meta[property='og:site_name']")
    own = window_title(start)
    name = (declared and clean_line(declared.attrs.get("content") or "")) or common_part(
        [own, *map(window_title, pages)]
    )
    return shorten(name or _SEPARATOR.split(own)[0], 60)


def without(name: str, title: str) -> str:
    return " ".join(part for part in _SEPARATOR.split(title) if part != name)


def says_the_same(heading: str, other: str) -> bool:
    """A link shortens a title, or adds a number, a date or a summary to it."""
    lines = [other, *other.split("\n")[:3]] if "\n" in other else [other]
    pairs = (sorted((_bare(heading), _bare(line)), key=len) for line in lines)
    return any(shorter and shorter in longer and len(shorter) > 0.3 * len(longer) for shorter, longer in pairs)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text[: 2 * MAX_VALUE].casefold()))
