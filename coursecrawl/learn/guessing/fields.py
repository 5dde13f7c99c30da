"""All the fields of a draft, and those that stand beside a label."""

import re
import time
from collections.abc import Callable, Sequence
from datetime import UTC

from coursecrawl.extract.metadata import read_metadata
from coursecrawl.extract.nodes import text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.learn.addresses import tail_of
from coursecrawl.learn.guessing.downloads import guess_downloads
from coursecrawl.learn.guessing.known_labels import KNOWN_LABELS
from coursecrawl.learn.guessing.samples import MAX_VALUE, Samples, Written, covering, selectors_of
from coursecrawl.learn.guessing.taxonomy import guess_trail, terms_selector
from coursecrawl.learn.guessing.titles import guess_title
from coursecrawl.learn.selectors import plain_selectors
from coursecrawl.learn.survey.pager import PAGER_NAME
from coursecrawl.learn.survey.seen_page import MAX_LINKS
from coursecrawl.normalize.dates import read_date
from coursecrawl.normalize.sizes import read_size
from coursecrawl.text import one_line

_DATE = r"\d{4}[-/年.]\d\d?[-/月.]\d\d?日?(?: \d\d:\d\d)?|\d\d?/\d\d?/\d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4}"
_DATE_IN_ADDRESS: Written = {"url": r"/(\d{4}/\d\d/\d\d)/"}
# This line comes before any date of a sidebar's or the text's.
_UNDER_THE_TITLE: list[Written] = [{"css": f"{heading} + *", "regex": _DATE} for heading in ("h1", "h2")]
_DATED = "time, [class*=date i], [class*=time i], [class*=publish i]"
_SAYS_NEXT_PART = re.compile(r"(?i)\W*(?:下一?[页頁]|next(?: page)?|trang (?:sau|tiếp(?: theo)?))\W*")


def guess_fields(samples: Samples, item: Sequence[str]) -> dict[str, list[Written]]:
    fields = {"title": guess_title(samples)} | {name: labelled(samples, name) for name in KNOWN_LABELS}
    fields["published"] = _with_other_kinds(samples, _date(samples, fields["published"]))
    trail = fields["breadcrumb"] or guess_trail(samples)
    categories, tags = terms_selector(samples, "category"), terms_selector(samples, "tag")
    fields["breadcrumb"] = trail or list(filter(None, [categories]))
    fields["keywords"] = list(filter(None, [", ".join(filter(None, (categories if trail else None, tags)))]))
    fields["downloads"] = guess_downloads(samples, item)
    return {name: finders for name, finders in fields.items() if finders}


def guess_continuation(pages: Sequence[HtmlPage], next_text: str = "") -> Written | None:
    """The link to the same page's next part. `next_text` is what the listing calls its own next page."""
    for page in pages:
        stem = page.url.removesuffix(tail_of(page.url))
        for node in page.tree.css("a[href]")[:MAX_LINKS]:
            if _SAYS_NEXT_PART.fullmatch(text := one_line(text_of(node))):
                url = page.absolute(node.attrs.get("href") or "") or ""
                if url.startswith(stem) and re.fullmatch(
                    r"[_/?&.-][\w=.?&]{0,16}\d[\w./]{0,6}", url.removeprefix(stem)
                ):
                    return text
    # Few articles have parts, but the template leaves an empty pager in all of them.
    for node in pages[0].tree.css("[class*=pag i]") if pages and _SAYS_NEXT_PART.fullmatch(next_text) else ():
        for selector in filter(PAGER_NAME.search, plain_selectors(node)[:4]):
            found = [each for page in pages for each in page.tree.css(selector)]
            if len(found) == len(pages) and not any(each.css_first("a") for each in found):
                return {"css": selector, "link_text": next_text}
    return None


def labelled(samples: Samples, name: str) -> list[Written]:
    candidates = []
    for label in KNOWN_LABELS[name]:
        finder = {"label": label}
        texts = samples.values(name, finder)
        found = [text for text in texts if text]
        # A word that few pages have is part of their text, not of the template.
        if 3 * len(found) <= len(texts) or sum(_is_plausible(name, text) for text in found) < 0.9 * len(found):
            continue
        # A bar of filters has the same labels, with every possible value, and the listing has it too.
        is_filter = len(found[0].split()) > 3 and found[0] == samples.on_listing(name, finder)
        if name == "breadcrumb" or not is_filter:
            candidates.append((finder, texts))
    return covering(sorted(candidates, key=lambda candidate: -sum(map(bool, candidate[1]))))


def _date(samples: Samples, by_label: list[Written]) -> list[Written]:
    """The first finder that gives each page a day of its own, and the day in its address if that has one."""
    dated = [node for node in samples.nodes(_DATED) if _is_plausible("published", text_of(node))]
    named = [each for each in selectors_of(dated) if re.search("(?i)date|time|publish", each.split()[-1])]
    in_addresses = list(map(_day, samples.values("published", _DATE_IN_ADDRESS)))
    declared = _declared_days(samples)
    single: list[Written] = [*named, {"css": "time", "attr": "datetime"}, *_UNDER_THE_TITLE, {"regex": _DATE}]
    choices: list[list[Written]] = [*filter(None, [by_label]), [], *([each] for each in single)]
    for finders in choices:
        texts = _first_texts(samples, finders)
        days = list(map(_day, texts)) if finders else declared
        if any(day and own and day != own for day, own in zip(days, in_addresses, strict=True)):
            continue
        is_plain = not finders or finders is by_label
        # One date on every page, in no element that is named for it, is today's or the site's.
        is_own = (
            is_plain or len(set(days)) > 1 or (isinstance(finders[0], str) and not samples.on_listing("", finders[0]))
        )
        needed = 1 / 3 if finders is by_label else 0.9 if finders == [{"regex": _DATE}] else 0.6
        if is_own and sum(map(bool, days)) > needed * len(days) and sum(map(bool, days)) >= 0.9 * sum(map(bool, texts)):
            return finders
    return [_DATE_IN_ADDRESS] if 2 * sum(map(bool, in_addresses)) > len(in_addresses) else []


def _with_other_kinds(samples: Samples, finders: list[Written]) -> list[Written]:
    """Each kind of resource may have its date in a place of its own."""
    for finder in _UNDER_THE_TITLE:
        found = map(_day, _first_texts(samples, finders))
        known = [day or declared for day, declared in zip(found, _declared_days(samples), strict=True)]
        pairs = list(zip(known, map(_day, samples.values("published", finder)), strict=True))
        if len({new for old, new in pairs if new and not old}) > 1 and all(
            old == new for old, new in pairs if old and new
        ):
            finders = [*finders, finder]
    return finders


def _first_texts(samples: Samples, finders: list[Written]) -> list[str]:
    columns = [samples.values("published", finder) for finder in finders]
    return [next(filter(None, (column[at] for column in columns)), "") for at in range(len(samples))]


def _declared_days(samples: Samples) -> list[str]:
    return [_day(next(iter(read_metadata(page, False).get("published", ())), "")) for page in samples.pages]


def _day(text: str) -> str:
    date = read_date(text, UTC, "dmy", int(time.time())) if 0 < len(text) < 80 else None
    # The day as it is written, whatever its time zone.
    return (text[:10] if re.match(r"\d{4}-\d\d-\d\d", text) else date.iso[:10]) if date else ""


def _is_plausible(name: str, text: str) -> bool:
    checks: dict[str, Callable[[], object]] = {"published": lambda: _day(text), "size": lambda: read_size(text, "en")}
    return len(text) <= MAX_VALUE and bool(checks.get(name, lambda: True)())
