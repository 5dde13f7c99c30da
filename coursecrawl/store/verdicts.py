"""What a verdict on a run does to its finds and changes. Call each inside a transaction."""

from collections.abc import Collection
from typing import Any

from peewee import Case, chunked

from coursecrawl.normalize.normalizer import Normalizer
from coursecrawl.store.crawl_models import Change, KnownPage
from coursecrawl.store.models import Resource, Site, Withheld
from coursecrawl.store.places import settle_places
from coursecrawl.store.resources import BATCH, apply_changes

_WAITING = Withheld.UNJUDGED | Withheld.HELD


def having(site: Site, reasons: Withheld) -> Any:
    """The site's resources that are withheld for any of these reasons."""
    return (Resource.site == site) & (Resource.withheld != 0) & (Resource.withheld.bin_and(int(reasons)) != 0)


def swap_reasons(where: Any, old: Withheld, new: Withheld, **columns: Any) -> int:
    withheld = Resource.withheld.bin_and(~int(old)).bin_or(int(new))
    return int(Resource.update(withheld=withheld, revision=Resource.revision + 1, **columns).where(where).execute())


def awaits_verdict(site: Site) -> bool:
    finds = Resource.select().where(having(site, Withheld.UNJUDGED))
    return bool(finds.exists() or Change.select().where(Change.site == site, ~Change.held).exists())


def held_counts(site: Site) -> tuple[int, int]:
    """The finds and the changes that wait for an operator."""
    finds = Resource.select().where(having(site, Withheld.HELD))
    return finds.count(), Change.select().where(Change.site == site, Change.held).count()


def release_finds(site: Site, now: int) -> None:
    # News counts from the moment that feeds can show it, however long it waited.
    news_at = Case(None, [(Resource.news_at.is_null(False), now)], Resource.news_at)
    swap_reasons(having(site, _WAITING), _WAITING, Withheld(0), news_at=news_at)
    settle_places(now)


def drop_changes(site: Site) -> None:
    """Forget the staged changes, and have their pages read again."""
    _reopen(site, Change.select(Change.page_key).where(Change.site == site))
    Change.delete().where(Change.site == site).execute()


def hold(site: Site) -> None:
    swap_reasons(having(site, Withheld.UNJUDGED), Withheld.UNJUDGED, Withheld.HELD)
    Change.update(held=True).where(Change.site == site).execute()
    site.on_hold = True


def accept(site: Site, normalizer: Normalizer, now: int) -> None:
    release_finds(site, now)
    apply_changes(site, normalizer)
    site.on_hold = False


def reject(site: Site) -> None:
    _reopen(site, Resource.select(Resource.page_key).where(having(site, _WAITING)))
    swap_reasons(having(site, _WAITING), _WAITING, Withheld.REJECTED)
    drop_changes(site)
    site.on_hold = False


def update_withdrawals(site: Site, gone_pages: Collection[int], live_pages: Collection[int]) -> tuple[int, int]:
    """Withdraw the resources of pages that are gone, and bring back those whose pages answered. Count both."""
    withdrawn = Resource.select(Resource.id, Resource.page_key).where(having(site, Withheld.WITHDRAWN))
    already = dict(withdrawn.tuples())
    leaving = returning = 0
    for keys in chunked(set(gone_pages) - set(already.values()), BATCH):
        leaving += swap_reasons((Resource.site == site) & Resource.page_key.in_(keys), Withheld(0), Withheld.WITHDRAWN)
    for ids in chunked([id for id, page in already.items() if page in live_pages], BATCH):
        returning += swap_reasons(Resource.id.in_(ids), Withheld.WITHDRAWN, Withheld(0))
    return leaving, returning


def _reopen(site: Site, page_keys: Any) -> None:
    reopening = KnownPage.update(pending=True, etag=None, last_modified=None)
    reopening.where(KnownPage.site == site, KnownPage.key.in_(page_keys)).execute()
