"""Writing resources: new ones at once, changes to known ones once their run is judged."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from peewee import chunked

from coursecrawl.items import Normalized, Raw, ResourceItem
from coursecrawl.normalize.normalizer import Normalizer, is_relative_date
from coursecrawl.store.bulk import insert_rows, select_in, update_rows
from coursecrawl.store.crawl_models import Change
from coursecrawl.store.models import AttachmentText, Resource, Site, Withheld
from coursecrawl.store.reposts import group_reposts
from coursecrawl.store.search.indexing import Indexed, index_resources
from coursecrawl.text import one_line, shorten

MAX_TITLE = 500
MAX_ATTACHMENT_TEXT = 1_000_000
BATCH = 500
CHANGES_AT_ONCE = 100

_READ_FROM_RAW = (
    *("grades", "stage", "subjects", "kind", "edition", "volume"),
    *("format", "size", "published", "published_at", "decided_by", "topics"),
)
DERIVED = (*_READ_FROM_RAW, "unknown", "title", "recency", "withheld")
_OFF_TOPIC = int(Withheld.OFF_TOPIC)
_SOURCE = ("url", "raw", "listing_set", "page_key", "dated_at", "changed", "files", "corrections")


class Find(NamedTuple):
    item: ResourceItem
    is_news: bool


@dataclass
class Stored:
    new: list[ResourceItem] = field(default_factory=list)
    known: list[tuple[Resource, ResourceItem]] = field(default_factory=list)
    changed: int = 0


def _derived(
    normalized: Normalized, raw: Raw, files: Any, withheld: int, first_seen: int, is_news: bool
) -> dict[str, Any]:
    columns = {name: getattr(normalized, name) for name in _READ_FROM_RAW}
    # Not the size of a video's transcript, where the video itself was not fetched.
    if files and [files[0]["url"]] == raw.get("downloads", [])[:1]:
        columns["size"], columns["format"] = files[0]["size"], files[0]["format"] or normalized.format
    columns["unknown"] = normalized.unknown or None
    columns["withheld"] = withheld & ~_OFF_TOPIC | (_OFF_TOPIC if normalized.off_topic else 0)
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
        # A file that could not be fetched this time keeps what was known of it.
        files = _files_of(item) if item.is_complete or not resource.files else resource.files
        if (raw, files, item.url, item.page) == (resource.raw, resource.files, resource.url, resource.page_key):
            unchanged.append(resource.id)
            continue
        text = _text_of(item) if files != resource.files else None
        change = {"resource": resource.id, "site": site.id, "held": False, "seen_at": now}
        changes.append(
            change | {"page_key": item.page, "url": item.url, "raw": raw, "files": files, "attachment_text": text}
        )
        stored.changed += (raw, files) != (resource.raw, resource.files)
    _insert(site, rows, [_text_of(item) for item in stored.new])
    insert_rows(Change, changes, replacing=("resource",))
    for ids in chunked(unchanged, BATCH):
        Change.delete().where(Change.resource.in_(ids)).execute()
    return stored


def _insert(site: Site, rows: list[dict[str, Any]], attachment_texts: list[str]) -> None:
    _make_ids_unique(rows)
    insert_rows(Resource, rows)
    ids = dict(select_in("SELECT uid, id FROM resource WHERE uid IN ({})", (row["uid"] for row in rows)))
    for row in rows:
        row["id"] = ids[row["uid"]]
    documents = [Indexed(row["id"], row["raw"], text) for row, text in zip(rows, attachment_texts, strict=True)]
    insert_rows(AttachmentText, [{"resource": id, "text": text} for id, _, text in documents if text])
    index_resources(documents)
    group_reposts(site, rows)


def _files_of(item: ResourceItem) -> list[dict[str, Any]] | None:
    return [
        {name: getattr(file, name) for name in ("url", "size", "format", "sha256")} for file in item.attachments or ()
    ] or None


def _text_of(item: ResourceItem) -> str:
    return "\n".join(file.text for file in item.attachments or () if file.text)[:MAX_ATTACHMENT_TEXT]


def _reindex(resources: Sequence[Resource]) -> None:
    texts = dict(
        select_in("SELECT resource_id, text FROM attachment_text WHERE resource_id IN ({})", (r.id for r in resources))
    )
    index_resources([Indexed(each.id, each.raw, texts.get(each.id, "")) for each in resources], replacing=True)


def apply_changes(site: Site, normalizer: Normalizer) -> None:
    staged = Change.select(Change, Resource).join(Resource).where(Change.site == site).order_by(Change.resource)
    while changes := list(staged.limit(CHANGES_AT_ONCE)):
        for change in changes:
            resource = change.resource
            if change.raw.get("published") != resource.raw.get("published"):
                resource.dated_at = change.seen_at
            if (change.raw, change.files) != (resource.raw, resource.files):
                resource.changed = change.seen_at
                resource.withheld &= ~int(Withheld.REJECTED)
            resource.url, resource.raw, resource.page_key = change.url, change.raw, change.page_key
            resource.files = change.files
        texts = [
            {"resource": c.resource_id, "text": c.attachment_text} for c in changes if c.attachment_text is not None
        ]
        insert_rows(AttachmentText, texts, replacing=("resource",))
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
    for name, values in (resource.corrections or {}).items():
        setattr(normalized, name, tuple(values))
        normalized.decided_by[name] = "operator"
        normalized.unknown.pop(name.removesuffix("s"), None)
        if name == "grades":
            normalized.stage = normalizer.system.stage_of(values) if values else None
    return _derived(
        normalized, resource.raw, resource.files, resource.withheld, resource.first_seen, resource.news_at is not None
    )


def rewrite(resources: Sequence[Resource], normalizer: Normalizer) -> None:
    """Save resources whose source columns were edited, with all that follows from those."""
    rows = [
        {"id": resource.id, "revision": resource.revision + 1}
        | {name: getattr(resource, name) for name in _SOURCE}
        | rederive(resource, normalizer)
        for resource in resources
    ]
    update_rows(Resource, rows)
    _reindex(resources)


def _new_row(site: Site, item: ResourceItem, is_news: bool, now: int) -> dict[str, Any]:
    assert item.normalized is not None
    return {
        "site": site.id,
        "key": item.key,
        "page_key": item.page,
        # Derived, not random: a database that is lost and crawled again sends subscribers nothing twice.
        "uid": _digest(f"{site.id_seed} {item.key}"),
        "news_at": now if is_news else None,
        "revision": 1,
        "first_seen": now,
        "changed": now,
        "dated_at": now,
        "url": item.url,
        "raw": item.raw,
        "listing_set": item.listing_set,
        "files": (files := _files_of(item)),
    } | _derived(item.normalized, item.raw, files, int(Withheld.UNJUDGED), now, is_news)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _make_ids_unique(rows: list[dict[str, Any]]) -> None:
    """An older resource keeps its id when its key changes, and the key that it left can come up again."""
    while taken := {
        uid for (uid,) in select_in("SELECT uid FROM resource WHERE uid IN ({})", (r["uid"] for r in rows))
    }:
        rows = [row for row in rows if row["uid"] in taken]
        for row in rows:
            row["uid"] = _digest(row["uid"])


def _with_first_relative_date(raw: Raw, before: Raw) -> Raw:
    """3天前 turning into 5天前 is no edit."""
    said, says = before.get("published"), raw.get("published")
    if said and says and said != says and is_relative_date(says):
        return raw | {"published": said}
    return raw
