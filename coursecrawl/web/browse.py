"""The teachers' pages: the front page, lists and searches, and a resource's own page."""

import time
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

from flask import Blueprint, Response, abort, request, url_for

from coursecrawl.publish.catalog import Overview
from coursecrawl.publish.class_pages import SEEN_BY_VISITORS
from coursecrawl.publish.entries import WordedResource
from coursecrawl.publish.feeds import ALL, Feed
from coursecrawl.publish.opml import OPML_PATH
from coursecrawl.publish.publisher import survey_catalog
from coursecrawl.publish.qr import qr_svg
from coursecrawl.publish.schema_org import learning_resource
from coursecrawl.publish.selection import select_newest
from coursecrawl.store.models import Resource
from coursecrawl.store.query import Query
from coursecrawl.store.search.results import search as run_search
from coursecrawl.store.search.snippets import Piece, highlighted, snippets
from coursecrawl.web.context import (
    _,
    home,
    language,
    page,
    public_address,
    public_link,
    published_version,
    state,
    wording,
    wordings,
)
from coursecrawl.web.queries import (
    FILTERS,
    entries_in_order,
    last_page,
    parameters,
    query_title,
    requested_page,
    requested_query,
    typed_words,
    value_name,
)

pages = Blueprint("browse", __name__)

PER_PAGE = 20
NEWEST_ON_FRONT = 10
VALUES_PER_FILTER = 14
MAX_QR_LENGTH = 1_000


class Card(NamedTuple):
    id: int
    entry: WordedResource
    title: list[Piece]
    snippet: list[Piece]


class Choice(NamedTuple):
    name: str
    total: int | None
    address: str


class FeedAddresses(NamedTuple):
    rss: str
    atom: str
    json: str
    qr: str


@pages.get("/")
def front() -> Response:
    catalog = state().kept(
        "catalog", published_version(), lambda: survey_catalog(home(), wordings(), int(time.time()))[0]
    )
    overview: Overview = state().kept(f"overview {language()}", catalog, lambda: catalog.overview(wording()))
    picks = state().kept("newest", catalog, lambda: select_newest(Query(), int(time.time()), NEWEST_ON_FRONT))
    newest = [pick[0] for pick in picks]
    context = {
        "frame": "web/layout.html",
        "overview": overview,
        "feed": ALL,
        "total": catalog.totals[ALL],
        "opml": OPML_PATH,
    }
    return page(
        "front.html", 200, _to_live_list, results=cards(Query(), newest), subscription=subscription(Query()), **context
    )


@pages.get("/search")
def search() -> Response:
    query, number = requested_query(), requested_page()
    found = run_search(query, (number - 1) * PER_PAGE, PER_PAGE)
    return page(
        "search.html",
        title=query_title(query, wording()),
        words=typed_words(),
        parameters=parameters(query),
        kept=[(name, value) for name, field in FILTERS.items() for value in getattr(query, field)],
        total=found.total,
        results=cards(query, found.ids),
        chosen=_chosen(query),
        filters=_filters(query, found.counts),
        current=number,
        last=last_page(found.total, PER_PAGE),
        subscription=subscription(query),
    )


@pages.get("/resource/<uid>")
def resource(uid: str) -> Response:
    stored = visible_resource(uid)
    entry = entries_in_order([stored.id], wording())[stored.id]
    alike = Query(
        grades=stored.grades,
        stages=() if stored.grades or not stored.stage else (stored.stage,),
        subjects=stored.subjects,
    )
    more = (query_title(alike, wording()), url_for(".search") + parameters(alike)) if alike != Query() else None
    text = stored.raw.get("body") or stored.description
    return page(
        "resource.html",
        entry=entry,
        resource=stored,
        text=text,
        more=more,
        linked_data=learning_resource(entry, stored),
    )


@pages.get("/qr.svg")
def qr_code() -> Response:
    """Only for this app's own addresses, and made apart from the page, which it would slow down."""
    address = public_address(request.args.get("for", ""))
    if len(address) > MAX_QR_LENGTH:
        abort(400)
    response = Response(qr_svg(address), mimetype="image/svg+xml")
    response.cache_control.max_age = 86_400
    return response


def visible_resource(uid: str) -> Resource:
    found: Resource | None = Query().select(despite=SEEN_BY_VISITORS).where(Resource.uid == uid).first()
    return found or abort(404)


def cards(query: Query, ids: list[int]) -> list[Card]:
    passages = snippets(query, ids) if query.words else {}
    return [
        Card(
            id,
            entry,
            highlighted(query, entry.title),
            passages[id] if any(p.is_match for p in passages.get(id, ())) else [Piece(entry.summary, False)],
        )
        for id, entry in entries_in_order(ids, wording()).items()
    ]


def subscription(query: Query) -> FeedAddresses:
    rss, atom, json = (f"feed.{form}{parameters(query)}" for form in ("xml", "atom", "json"))
    qr = url_for("browse.qr_code", **{"for": rss}) if len(public_address(rss)) <= MAX_QR_LENGTH else ""  # type: ignore[arg-type]
    return FeedAddresses(public_address(rss), public_address(atom), public_address(json), qr)


def _to_live_list(path: str) -> str:
    """The front page shares the static index's template, whose links lead to static lists."""
    feed = Feed.at(path.removesuffix(".html") + ".xml") if path.endswith(".html") else None
    return public_link(path) if feed is None or feed.saved else url_for("browse.search") + parameters(feed.query)


def _address_of(query: Query) -> str:
    return url_for(".search") + parameters(query)


def _chosen(query: Query) -> list[Choice]:
    """The filters in force, each with the address that lifts it."""
    return [
        Choice(
            value_name(field, value, wording()),
            None,
            _address_of(_without(query, field, value)),
        )
        for field, values in query.filters()
        for value in values
    ]


def _without(query: Query, field: str, value: Any) -> Query:
    others: Any = tuple(other for other in getattr(query, field) if other != value)
    return replace(query, **{field: others})


def _filters(query: Query, counts: dict[str, dict[Any, int]]) -> list[tuple[str, list[Choice]]]:
    headings = {
        "grades": _("Grade"),
        "stages": _("Stage"),
        "subjects": _("Subject"),
        "editions": _("Edition"),
        "volumes": _("Volume"),
        "kinds": _("Kind"),
        "formats": _("Format"),
        "topics": _("Topic"),
        "sites": _("Site"),
    }
    filters, words, start = [], wording(), _address_of(query)
    names = {field: name for name, field in FILTERS.items()}
    for field, heading in headings.items():
        values = list(counts[field].items())[:VALUES_PER_FILTER]
        if getattr(query, field) or not values or (field == "stages" and query.grades):
            continue
        joint = f"{start}{'&' if '?' in start else '?'}{names[field]}="
        choices = [
            Choice(value_name(field, value, words), n, joint + quote(str(value)))
            for value, n in (sorted(values) if field == "grades" else values)
        ]
        filters.append((heading, choices))
    return filters
