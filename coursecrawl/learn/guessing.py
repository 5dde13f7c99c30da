"""A site's fields where no values are given: what its resources' pages have in the usual places."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC
from itertools import islice
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from coursecrawl.extract.fields import FieldReader
from coursecrawl.extract.furniture import lies_in_navigation
from coursecrawl.extract.metadata import read_metadata
from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import HtmlScope
from coursecrawl.extract.urls import host_of
from coursecrawl.learn.known_labels import KNOWN_LABELS
from coursecrawl.learn.listing import MAX_LINKS, PAGER_NAME
from coursecrawl.learn.patterns import Address, matches
from coursecrawl.learn.selectors import plain_selectors
from coursecrawl.normalize.dates import read_date
from coursecrawl.normalize.formats import read_format
from coursecrawl.normalize.sizes import read_size
from coursecrawl.rules.fields import Finder
from coursecrawl.text import comparable, one_line

MAX_NODES = 20
MAX_VALUE = 200
_DATE = r"\d{4}[-/年.]\d\d?[-/月.]\d\d?日?(?: \d\d:\d\d)?|\d\d?/\d\d?/\d{4}"
_DATED = "time, [class*=date i], [class*=time i]"
_USUAL_ENDINGS = {".pdf", ".doc", ".docx", ".ppt", ".pptx", ".zip", ".rar"}
_SAYS_DOWNLOAD = re.compile(r"(?i)网盘|下载|下載|download|tải (?:về|xuống|file)")
_NAMES_DOWNLOADS = re.compile(r"(?i)down|file|attach|xiazai")
_SAYS_NEXT_PART = re.compile(r"(?i)\W*(?:下一?[页頁]|next(?: page)?|trang (?:sau|tiếp(?: theo)?))\W*")
_TRAIL = re.compile(r"(?i)\W*(?:[首主][页頁]|home|trang chủ)\s*[>›»/→]")

Written = str | dict[str, Any]


class SampledPage(NamedTuple):
    page: HtmlPage
    link_text: str
    """What the listing calls it."""


def guess_fields(samples: Sequence[SampledPage], listing: HtmlPage, item: Sequence[str]) -> dict[str, list[Written]]:
    guesser = _Guesser(samples, listing)
    fields = {"title": guesser.title()} | {name: guesser.labelled(name) for name in KNOWN_LABELS}
    fields["published"] = fields["published"] or guesser.date()
    fields["breadcrumb"] = fields["breadcrumb"] or guesser.breadcrumb()
    fields["downloads"] = guesser.downloads(item)
    return {name: finders for name, finders in fields.items() if finders}


def guess_continuation(pages: Sequence[HtmlPage], next_text: str = "") -> Written | None:
    """The link to the same page's next part. `next_text` is what the listing calls its own next page."""
    for page in pages:
        stem = page.url.removesuffix(Address.of(page.url).ending)
        for node in page.tree.css("a[href]")[:MAX_LINKS]:
            if _SAYS_NEXT_PART.fullmatch(text := one_line(text_of(node))):
                url = page.absolute(node.attrs.get("href") or "") or ""
                if url.startswith(stem) and re.match(r"[_/?&.-].*\d", url.removeprefix(stem)):
                    return text
    # Few articles have parts, but the template leaves an empty pager in all of them.
    for node in pages[0].tree.css("[class*=pag i]") if pages and _SAYS_NEXT_PART.fullmatch(next_text) else ():
        for selector in filter(PAGER_NAME.search, plain_selectors(node)[:4]):
            found = [each for page in pages for each in page.tree.css(selector)]
            if len(found) == len(pages) and not any(each.css_first("a") for each in found):
                return {"css": selector, "link_text": next_text}
    return None


class _Guesser:
    def __init__(self, samples: Sequence[SampledPage], listing: HtmlPage) -> None:
        self._samples = samples
        self._scopes = [HtmlScope(sample.page) for sample in samples]
        self._listing = HtmlScope(listing)

    def title(self) -> list[Written]:
        """The heading that says what the listing said; failing that, the highest that differs from page to page."""
        nodes = self._nodes("h1, h2, h3") + self._nodes("[class*=tit i], [id*=tit i]")
        ranked = []
        for order, selector in enumerate(_selectors(nodes)):
            texts = self._values("title", selector)
            found = [text for text in texts if text and len(text) <= 2 * MAX_VALUE and "\n" not in text]
            agreeing = sum(map(_says_the_same, texts, (sample.link_text for sample in self._samples)))
            tag = selector.split()[-1][:2]
            if agreeing or (tag in ("h1", "h2") and len(set(found)) > max(1, len(found) / 2)):
                level = tag if tag in ("h1", "h2", "h3") else "h4"
                is_listed = agreeing > len(texts) / 2
                ranked.append(((not is_listed, level, -len(set(found)), -agreeing, order), selector, texts))
        chosen = _covering((selector, texts) for _, selector, texts in sorted(ranked))
        # Where a title is named and not found, the resource is lost.
        is_complete = all(map(any, zip(*(self._values("title", each) for each in chosen), strict=True)))
        return chosen if is_complete else [*chosen, "title"]

    def labelled(self, name: str) -> list[Written]:
        candidates = []
        for label in KNOWN_LABELS[name]:
            finder = {"label": label}
            texts = self._values(name, finder)
            found = [text for text in texts if text]
            if not found or not all(_is_plausible(name, text) for text in found):
                continue
            # A bar of filters has the same labels, with every possible value, and the listing has it too.
            is_filter = len(found[0].split()) > 3 and found[0] == _value(name, finder, self._listing)
            if name == "breadcrumb" or not is_filter:
                candidates.append((finder, texts))
        candidates.sort(key=lambda candidate: -sum(map(bool, candidate[1])))
        # A word that few pages have is part of their text, not of the template.
        is_usual = candidates and sum(map(bool, candidates[0][1])) > len(self._samples) / 3
        return _covering(candidates) if is_usual else []

    def date(self) -> list[Written]:
        if self._is_declared("published"):
            return []
        dated = [node for node in self._nodes(_DATED) if _is_plausible("published", text_of(node))]
        named = [each for each in _selectors(dated) if re.search("(?i)date|time", each.split()[-1])]
        finders: list[Written] = [*named, {"regex": _DATE}]
        for finder in finders:
            texts = self._values("published", finder)
            # One date on every page, in no element that is named for it, is today's or the site's.
            is_own = len(set(texts)) > 1 or (isinstance(finder, str) and texts[0] != _value("", finder, self._listing))
            if is_own and all(_is_plausible("published", text) for text in texts):
                return [finder]
        return []

    def breadcrumb(self) -> list[Written]:
        trails = [node for sample in self._samples for node in sample.page.tree.css("[class*=crumb i], [id*=crumb i]")]
        for sample in self._samples:
            parents = (link.parent for link in sample.page.tree.css("a:first-of-type")[:MAX_LINKS])
            trails += [node for node in parents if node and _TRAIL.match(node.text()[:MAX_VALUE])]
        for selector in _selectors(trails[:MAX_NODES]):
            if all(len(scope.node.css(selector)) == 1 for scope in self._scopes) and not selector.isalnum():
                return [selector]
        return []

    def downloads(self, item: Sequence[str]) -> list[Written]:
        if self._is_declared("downloads"):
            return []
        on_listing = set(_value("downloads", "a", self._listing))
        offered = [
            {url: node for url, node in [*_offers(page)][::-1] if url not in on_listing and not matches(item, url)}
            for page, _ in self._samples
        ]
        # What every page offers, such as an app or a reader, is no page's own.
        common = set.intersection(*map(set, offered)) if len(offered) > 1 else set()
        own = {url: node for links in offered for url, node in links.items() if url not in common}
        nodes = list(own.values())[:MAX_NODES]
        selectors = [selector for selector in _selectors(nodes) if selector != "a"]
        hosts = dict.fromkeys(host for url in own if re.fullmatch(r"[\w.-]+", host := host_of(url)))
        endings = {Address.of(url).ending.lower() for url in own if read_format("", [url], "")}
        by_ending = [f'a[href$="{ending}" i]' for ending in sorted(endings | _USUAL_ENDINGS) if ending[1:].isalnum()]
        finders: list[Written] = [
            *(each for each in selectors if not each.endswith(" a") or _NAMES_DOWNLOADS.search(each)),
            *({"link_text": match[0]} for node in nodes[:1] if (match := _SAYS_DOWNLOAD.search(node.text()))),
            *([", ".join(by_ending)] if endings else []),
            *(f'{each}[href*="{host}/" i]' for host in list(hosts)[:3] for each in selectors[:MAX_NODES]),
            # Every link in a text is the last resort: on other pages, some lead elsewhere.
            *selectors,
        ]
        candidates = [(finder, self._values("downloads", finder)) for finder in finders]
        exact = [(finder, found) for finder, found in candidates if all(url in own for urls in found for url in urls)]
        return _covering(sorted(exact, key=lambda candidate: -sum(map(len, candidate[1]))))

    def _is_declared(self, name: str) -> bool:
        return all(name in read_metadata(sample.page) for sample in self._samples)

    def _nodes(self, selector: str) -> list[LexborNode]:
        found = (
            [node for node in scope.node.css(selector)[:200] if not lies_in_navigation(node)] for scope in self._scopes
        )
        return [node for nodes in found for node in nodes[:MAX_NODES]]

    def _values(self, name: str, finder: Written) -> list[Any]:
        return [_value(name, finder, scope) for scope in self._scopes]


def _offers(page: HtmlPage) -> Iterator[tuple[str, LexborNode]]:
    """Links to files, links that say "download", and spelled-out addresses in a text that says so."""
    for node in page.tree.css("a[href]")[:MAX_LINKS]:
        url, text = page.absolute(node.attrs.get("href") or ""), node.text().strip()
        if url is None or url.partition("#")[0] == page.url:
            continue
        if text.startswith("http") and host_of(url) != host_of(page.url):
            text = "".join(above.text()[:2000] for above in islice(ancestors(node), 2))
        is_file = read_format("", [url], "") or "download" in node.attrs
        if (is_file or _SAYS_DOWNLOAD.search(text)) and not lies_in_navigation(node):
            yield url, node


def _value(name: str, written: Written, scope: HtmlScope) -> Any:
    return FieldReader({name: [Finder.model_validate(written)]}).read(scope).get(name, "")


def _selectors(nodes: Iterable[LexborNode]) -> list[str]:
    return sorted(dict.fromkeys(each for node in nodes for each in plain_selectors(node)), key=lambda s: s.count(" "))


def _covering(candidates: Iterable[tuple[Written, Sequence[Any]]]) -> list[Written]:
    """Each finder, in order, that has a value for a page on which those before it have none."""
    chosen: list[Written] = []
    covered: set[int] = set()
    for finder, values in candidates:
        if filled := {index for index, value in enumerate(values) if value} - covered:
            chosen.append(finder)
            covered |= filled
    return chosen


def _says_the_same(heading: str, link_text: str) -> bool:
    """A listing shortens a title, or adds a date or a section to it."""
    shorter, longer = sorted((comparable(heading), comparable(link_text).rstrip(".…")), key=len)
    return bool(shorter) and shorter in longer and len(shorter) > 0.4 * len(longer)


def _is_plausible(name: str, text: str) -> bool:
    checks: dict[str, Callable[[], object]] = {
        "published": lambda: len(text) < 60 and read_date(text, UTC, "DMY", int(time.time())),
        "size": lambda: read_size(text, "en"),
    }
    return len(text) <= MAX_VALUE and bool(checks.get(name, lambda: True)())
