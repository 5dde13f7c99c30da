"""A rule's fields, read from a scope."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from coursecrawl.extract.metadata import read_metadata
from coursecrawl.extract.nodes import text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import HtmlScope, Scope, Wanted
from coursecrawl.extract.urls import as_shown
from coursecrawl.items import Raw
from coursecrawl.rules.fields import KNOWN_FIELDS, Finder

LINK_FIELDS = frozenset(("downloads",))
# These fields take every match, joined thus; the others take the first.
JOINERS = {"description": "\n", "breadcrumb": " > ", "keywords": ", ", "grade": ", ", "subject": ", ", "stage": ", "}
_PROSE_FIELDS = frozenset(("title", "description"))


class FieldReader:
    def __init__(self, fields: Mapping[str, Sequence[Finder]]) -> None:
        labels = [finder.label for finders in fields.values() for finder in finders if finder.label]
        self._fields = [
            (name, finders, Wanted(name in LINK_FIELDS, name in _PROSE_FIELDS, labels))
            for name, finders in fields.items()
        ]
        self._left_out = [name for name in KNOWN_FIELDS if name not in fields]

    def read(self, scope: Scope) -> Raw:
        """The fields that the rule names and that have a value."""
        raw: Raw = {}
        for name, finders, wanted in self._fields:
            for finder in finders:
                if value := _value(name, finder, scope, wanted):
                    raw[name] = value
                    break
        return raw

    def read_page(self, page: HtmlPage, site_wide: Collection[str] = ()) -> Raw:
        """The rule's fields, and the page's own metadata for those that it leaves out.

        `site_wide` values are those that the site repeats on every page, and so say nothing about this one.
        """
        raw = self.read(HtmlScope(page))
        metadata = read_metadata(page)
        for name in self._left_out:
            values = metadata.get(name, ())
            # A title that only repeats the site's is still better than losing the resource.
            fallback = values[0] if name == "title" and values else None
            if value := next((value for value in values if value not in site_wide), fallback):
                raw[name] = _links(value.split("\n"), page) if name in LINK_FIELDS else value
        return raw


def find_texts(finder: Finder, scope: Scope, wanted: Wanted) -> Iterator[str]:
    """Every text, none of them empty, that one finder gives."""
    if finder.url:
        yield from _narrowed(finder, finder.url.parts(as_shown(scope.url)))
    elif finder.css or finder.xpath or finder.label:
        yield from _narrowed(finder, scope.texts(finder, wanted))
    else:
        for text, is_markup in scope.whole():
            if parts := list(_narrowed(finder, [text])):
                yield from filter(None, map(markup_to_text, parts)) if is_markup else parts
                return


def markup_to_text(markup: str) -> str:
    if "<" not in markup and "&" not in markup:
        return markup.strip()
    body = LexborHTMLParser(
        f"<body>{markup.replace('&', '&amp;') if '<' not in markup and ';' not in markup else markup}"
    ).body
    return text_of(body) if body else ""


def _value(name: str, finder: Finder, scope: Scope, wanted: Wanted) -> str | list[str] | None:
    texts = find_texts(finder, scope, wanted)
    if wanted.links:
        return _links(texts, scope)[: 1 if finder.all is False else None]
    # Text that merely fits a pattern also turns up in sidebars, so only named elements are all taken by default.
    takes_all = name in JOINERS and bool(finder.css or finder.xpath) if finder.all is None else finder.all
    if not takes_all:
        return next(texts, None)
    return JOINERS.get(name, ", ").join(texts if name == "description" else dict.fromkeys(texts))


def _links(hrefs: Iterable[str], scope: Scope | HtmlPage) -> list[str]:
    urls = ((href, scope.absolute(href)) for href in hrefs if not href.startswith("#"))
    # An address that is only a host stays as the page wrote it.
    return list(dict.fromkeys(href if url == f"{href}/" else url for href, url in urls if url))


def _narrowed(finder: Finder, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        parts = _between(text, *finder.between) if finder.between else [text]
        if finder.regex:
            parts = [inner for part in parts for inner in finder.regex.parts(part)]
        yield from (
            part.strip("\n").rstrip() if "\n" in part.strip() else part.strip() for part in parts if part.strip()
        )


def _between(text: str, opening: str, closing: str) -> list[str]:
    """Each stretch from `opening` to `closing`; to the end of the line where that is empty or does not come."""
    parts: list[str] = []
    position = 0
    while start := _delimiter(opening).search(text, position):
        end = _delimiter(closing).search(text, start.end()) if closing else None
        if end is None:
            return [*parts, text[start.end() :].lstrip().partition("\n")[0]]
        parts.append(text[start.end() : end.start()])
        position = end.start()
    return parts


@lru_cache(maxsize=1024)
def _delimiter(text: str) -> re.Pattern[str]:
    """Matches the text however its white space is laid out."""
    return re.compile(r"\s*".join(map(re.escape, text.split())) or r"(?<=\S)\s")
