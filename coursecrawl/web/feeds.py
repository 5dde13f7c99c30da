"""A feed for any query, as RSS, Atom or JSON Feed."""

import time
from collections import Counter, OrderedDict
from hashlib import sha256
from threading import Lock
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, current_app, request

from coursecrawl.publish.feeds import Feed
from coursecrawl.publish.other_formats import Items, atom_feed, json_feed
from coursecrawl.publish.rss import Channel, rss_feed, rss_item
from coursecrawl.publish.selection import Pick, select_feed
from coursecrawl.publish.times import moment
from coursecrawl.store.query import Query
from coursecrawl.web.context import LANGUAGES, main_language, public_address, published_version, sites, wording
from coursecrawl.web.queries import entries_in_order, parameters, query_title, requested_query

pages = Blueprint("feeds", __name__)

KEPT_BYTES = 32 * 1024 * 1024


def _rss(channel: Channel, items: Items) -> bytes:
    return rss_feed(
        channel, (rss_item(entry, public_address(quote(Feed(site=entry.site_name).xml)), guid) for guid, entry in items)
    )


# application/rss+xml would make some browsers download a feed that a teacher only wanted to look at.
_FORMS = {
    "xml": (_rss, "application/xml"),
    "atom": (atom_feed, "application/atom+xml"),
    "json": (json_feed, "application/feed+json"),
}


class _Rendered:
    """The feeds that were asked for last. Most polls then cost one query, and no rendering."""

    def __init__(self) -> None:
        self._feeds: OrderedDict[Any, tuple[bytes, str]] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def get(self, key: Any) -> tuple[bytes, str] | None:
        return self._feeds.get(key)

    def keep(self, key: Any, content: bytes) -> tuple[bytes, str]:
        feed = content, sha256(content).hexdigest()[:32]
        with self._lock:
            if key not in self._feeds:
                self._feeds[key] = feed
                self._bytes += len(content)
            while self._bytes > KEPT_BYTES:
                self._bytes -= len(self._feeds.popitem(last=False)[1][0])
        return feed


@pages.record
def _keep_feeds(setup: Any) -> None:
    setup.app.extensions["feeds"] = _Rendered()


@pages.get("/feed.<any(xml, atom, json):form>")
def feed(form: str) -> Response:
    query, kept = requested_query(), current_app.extensions["feeds"]
    picks = select_feed(query, int(time.time()))
    key = (
        public_address(f"feed.{form}{parameters(query)}"),
        request.args.get("lang"),
        tuple(picks),
        published_version()[0],
    )
    content, etag = kept.get(key) or kept.keep(key, _render(form, query, picks))
    response = Response(content, mimetype=_FORMS[form][1])
    response.set_etag(etag)
    response.cache_control.no_cache = True
    response.access_control_allow_origin = "*"
    response.make_conditional(request)
    return response


def _render(form: str, query: Query, picks: list[Pick]) -> bytes:
    """In the content's language, not the request's, so that every reader of one address gets the same bytes."""
    languages = Counter(sites()[site_id].language for _, _, site_id in picks if site_id in sites())
    chosen = request.args.get("lang")
    words = wording(
        chosen if chosen in LANGUAGES else max(sorted(languages), key=languages.__getitem__, default=main_language())
    )
    entries = entries_in_order(pick[0] for pick in picks).values()
    title, updated = query_title(query, words), max((entry.updated for entry in entries), default=None)
    addresses = (public_address(path + parameters(query)) for path in (f"feed.{form}", "search"))
    description = words.gettext("New teaching resources: {title}", title=title)
    channel = Channel(
        title, description, words.language, next(addresses), next(addresses), moment(updated) if updated else None
    )
    return _FORMS[form][0](channel, [(entry.uid if query.sites else entry.shared_uid, entry) for entry in entries])
