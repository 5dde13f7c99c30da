"""Writing resources: new ones at once, changes to known ones once their run is judged."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from peewee import chunked

from coursecrawl.items import Normalized, Raw, ResourceItem
from coursecrawl.normalize.normalizer import Normalizer, is_relative_date
from coursecrawl.store.bulk import insert_rows, update_rows
from coursecrawl.store.crawl_models import Change
from coursecrawl.store.models import Resource, Site, Withheld
from coursecrawl.text import one_line, shorten

MAX_TITLE = 500
BATCH = 500

_READ_FROM_RAW = (
    *("grades", "stage", "subjects", "kind", "edition", "volume"),
    *("format", "size", "published", "published_at", "decided_by"),
)
DERIVED = (*_READ_FROM_RAW, "unknown", "title", "recency")
_SOURCE = ("url", "raw", "listing_set", "page_key", "dated_at", "changed", "withheld")


class Find(NamedTuple):
    item: ResourceItem
    is_news: bool


@dataclass
class Stored:
    new: list[ResourceItem] = field(default_factory=list)
    known: list[tuple[Resource, ResourceItem]] = field(default_factory=list)
    changed: int = 0


def derived_columns(raw: Raw, normalized: Normalized, first_seen: int, is_news: bool) -> dict[str, Any]:
    columns = {name: getattr(normalized, name) for name in _READ_FROM_RAW}
    columns["unknown"] = normalized.unknown or None
    columns["title"] = shorten(one_line(raw["title"]), MAX_TITLE)
    undated = first_seen if is_news else 0
    columns["recency"] = (
        undated if normalized.published_at is None else max(1, min(normalized.published_at, first_seen))
    )
    return columns


def store_finds(site: Site, finds: Sequence[Find], now: int) -> Stored:
    """Insert the new resources as unjudged, and stage the changes to known ones. Call inside a transaction."""
    stored = Stored()
    by_key = {find.item.key: find for find in reversed(finds)}
    known = {
        resource.key: resource
        for keys in chunked(by_key, BATCH)
        for resource in Resource.select().where(Resource.site == site, Resource.key.in_(keys))
    }
    rows, changes, unchanged = [], [], []
    for item, is_news in reversed(by_key.values()):
        resource = known.get(item.key)
        if resource is None:
            rows.append(_new_row(site, item, is_news, now))
            stored.new.append(item)
            continue
        stored.known.append((resource, item))
        raw = _with_first_relative_date(item.raw, resource.raw)
        if (raw, item.url, item.page) == (resource.raw, resource.url, resource.page_key):
            unchanged.append(resource.id)
            continue
        change = {"resource": resource.id, "site": site.id, "held": False, "seen_at": now}
        changes.append(change | {"page_key": item.page, "url": item.url, "raw": raw})
        stored.changed += raw != resource.raw
    _make_ids_unique(rows)
    insert_rows(Resource, rows)
    insert_rows(Change, changes, replacing=("resource",))
    for ids in chunked(unchanged, BATCH):
        Change.delete().where(Change.resource.in_(ids)).execute()
    return stored


def apply_changes(site: Site, normalizer: Normalizer) -> None:
    staged = Change.select(Change, Resource).join(Resource).where(Change.site == site).order_by(Change.resource)
    while changes := list(staged.limit(BATCH)):
        for change in changes:
            resource = change.resource
            if change.raw.get("published") != resource.raw.get("published"):
                resource.dated_at = change.seen_at
            if change.raw != resource.raw:
                resource.changed = change.seen_at
                resource.withheld &= ~int(Withheld.REJECTED)
            resource.url, resource.raw, resource.page_key = change.url, change.raw, change.page_key
        rewrite([change.resource for change in changes], normalizer)
        Change.delete().where(Change.resource.in_([change.resource_id for change in changes])).execute()


def update_listing_sets(site: Site, set_of: Callable[[int], Mapping[str, str] | None], normalizer: Normalizer) -> None:
    """Give each resource the `set` of the listings that show its page, where `set_of` knows the page."""
    current = Resource.select(Resource.id, Resource.page_key, Resource.listing_set).where(Resource.site == site)
    stale = {id: due for id, page, has in current.tuples() if (due := set_of(page)) is not None and due != has}
    for ids in chunked(stale, BATCH):
        resources = list(Resource.select().where(Resource.id.in_(ids)))
        for resource in resources:
            resource.listing_set = stale[resource.id]
        rewrite(resources, normalizer)


def in_batches(query: Any) -> Iterator[list[Resource]]:
    """A query's resources, a batch at a time, with no cursor left open while the caller writes."""
    last = 0
    while batch := list(query.where(Resource.id > last).order_by(Resource.id).limit(BATCH)):
        last = batch[-1].id
        yield batch


def rederive(resource: Resource, normalizer: Normalizer) -> dict[str, Any]:
    normalized = normalizer.normalize(resource.raw, resource.listing_set, resource.dated_at)
    return derived_columns(resource.raw, normalized, resource.first_seen, resource.news_at is not None)


def rewrite(resources: Iterable[Resource], normalizer: Normalizer) -> None:
    """Save resources whose source columns were edited, with all that follows from those."""
    rows = [
        {"id": resource.id, "revision": resource.revision + 1}
        | {name: getattr(resource, name) for name in _SOURCE}
        | rederive(resource, normalizer)
        for resource in resources
    ]
    update_rows(Resource, rows)


def _new_row(site: Site, item: ResourceItem, is_news: bool, now: int) -> dict[str, Any]:
    assert item.normalized is not None
    return {
        "site": site.id,
        "key": item.key,
        "page_key": item.page,
        # Derived, not random: a database that is lost and crawled again sends subscribers nothing twice.
        "uid": _digest(f"{site.id_seed} {item.key}"),
        "withheld": int(Withheld.UNJUDGED),
        "news_at": now if is_news else None,
        "revision": 1,
        "topics": (),
        "first_seen": now,
        "changed": now,
        "dated_at": now,
        "url": item.url,
        "raw": item.raw,
        "listing_set": item.listing_set,
    } | derived_columns(item.raw, item.normalized, now, is_news)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _make_ids_unique(rows: list[dict[str, Any]]) -> None:
    """An older resource keeps its id when its key changes, and the key that it left can come up again."""
    for batch in chunked(rows, BATCH):
        while taken := set(Resource.select(Resource.uid).where(Resource.uid.in_([r["uid"] for r in batch])).scalars()):
            batch = [row for row in batch if row["uid"] in taken]
            for row in batch:
                row["uid"] = _digest(row["uid"])


def _with_first_relative_date(raw: Raw, before: Raw) -> Raw:
    """3天前 turning into 5天前 is no edit."""
    said, says = before.get("published"), raw.get("published")
    if said and says and said != says and is_relative_date(says):
        return raw | {"published": said}
    return raw
