"""The tables of kept copies. The copy that comes with a change waits in that change, and shares its verdict."""

from collections.abc import Iterable, Mapping
from typing import Any

from peewee import fn

from coursecrawl.items import PackedCopy
from coursecrawl.store.bulk import insert_rows
from coursecrawl.store.crawl_models import Change, CopyTemplate, KnownPage, StoredCopy
from coursecrawl.store.models import Resource, Site, Withheld

_NOT_GOOD = int(Withheld.HELD | Withheld.REJECTED | Withheld.WITHDRAWN)


def save_copies(copies: Iterable[tuple[int, PackedCopy | None]]) -> None:
    """Each with the id of its resource. Without a new copy, the old one stays."""
    rows = [{"resource": id_, "template": copy.template, "content": copy.content} for id_, copy in copies if copy]
    insert_rows(StoredCopy, rows, replacing=("resource",))


def save_templates(site: Site, templates: Mapping[int, bytes]) -> None:
    rows = [{"site": site.id, "key": key, "content": content} for key, content in templates.items()]
    insert_rows(CopyTemplate, rows, replacing=("site", "key"))


def template_content(site: Site, key: int) -> bytes:
    query = CopyTemplate.select(CopyTemplate.content).where(CopyTemplate.site == site, CopyTemplate.key == key)
    return bytes(query.scalar() or b"")


def staged_copy(change: Change) -> PackedCopy | None:
    return None if change.copy_content is None else PackedCopy(change.copy_template, bytes(change.copy_content))


def with_good_copy(site: Site, *columns: Any) -> Any:
    """A query for the resources whose copies may stand for their pages. None does while a newer one is unjudged."""
    newer = Change.select(Change.resource).where(Change.resource == Resource.id, Change.copy_template.is_null(False))
    is_good = (Resource.withheld.bin_and(_NOT_GOOD) == 0) & ~fn.EXISTS(newer)
    return Resource.select(*columns).join(StoredCopy).where(Resource.site == site, is_good)


def delete_copies(site: Site) -> None:
    if CopyTemplate.delete().where(CopyTemplate.site == site).execute():
        StoredCopy.delete().where(StoredCopy.resource.in_(_resources(site))).execute()
        Change.update(copy_template=None, copy_content=None).where(Change.site == site).execute()


def delete_unused_copies(site: Site) -> None:
    """Those of forgotten pages, and the templates that no copy needs any more."""
    page = KnownPage.select(KnownPage.key).where(KnownPage.site == site, KnownPage.key == Resource.page_key)
    StoredCopy.delete().where(StoredCopy.resource.in_(_resources(site).where(~fn.EXISTS(page)))).execute()
    users = StoredCopy.select(StoredCopy.template).where(StoredCopy.template == CopyTemplate.key)
    staged = Change.select(Change.copy_template).where(Change.site == site, Change.copy_template.is_null(False))
    CopyTemplate.delete().where(CopyTemplate.site == site, ~fn.EXISTS(users), CopyTemplate.key.not_in(staged)).execute()


def _resources(site: Site) -> Any:
    return Resource.select(Resource.id).where(Resource.site == site)
