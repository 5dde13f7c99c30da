"""The rows of a listing, each a resource or the start of one."""

from typing import NamedTuple

from coursecrawl.extract.fields import FieldReader, absolute_links, find_links, find_rows, find_texts
from coursecrawl.extract.nodes import text_of
from coursecrawl.extract.scopes import Document, HtmlScope, Scope, Wanted, scope_of
from coursecrawl.items import Raw
from coursecrawl.rules.sources import Rows
from coursecrawl.text import one_line


class ListingRow(NamedTuple):
    raw: Raw
    link: str | None
    guid: str | None


class RowReader:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._fields = FieldReader(rows.fields)

    def read(self, document: Document) -> list[ListingRow]:
        """A row with neither a link nor a title, such as a table's heading, is left out."""
        rows = map(self._row, find_rows(self._rows.each, scope_of(document)))
        return [row for row in rows if row.link or "title" in row.raw]

    def _row(self, scope: Scope) -> ListingRow:
        raw = self._fields.read(scope)
        anchors = self._anchors(scope)
        links = (
            (link for finder in self._rows.link for link in find_links(finder, scope)) if self._rows.link else anchors
        )
        link = next(iter(links), None)
        if "title" not in self._rows.fields and (title := anchors.get(link or "")):
            raw["title"] = title
        guid = next((text for finder in self._rows.id for text in find_texts(finder, scope, Wanted())), None)
        return ListingRow(raw, link, guid)

    def _anchors(self, scope: Scope) -> dict[str, str]:
        """The row's links, each with its longest text: a picture and a heading often lead to the same page."""
        texts: dict[str, str] = {}
        for node in scope.node.css("a[href]") if isinstance(scope, HtmlScope) else ():
            for url in absolute_links([node.attrs.get("href") or ""], scope.document):
                text = one_line(text_of(node))
                whole = one_line(node.attrs.get("title") or "")
                # Listings shorten long titles, and keep them whole in the attribute.
                text = whole if whole.startswith(text.rstrip(".…")) and whole else text
                texts[url] = max(texts.get(url, ""), text, key=len)
        return texts
