"""Carrying pages and resources over to an edited rule, so that every resource keeps its id."""

from coursecrawl.crawling.pages import Page, load_pages, save_pages
from coursecrawl.fetch.site_urls import Role, SiteUrls, Target
from coursecrawl.store.bulk import update_rows
from coursecrawl.store.crawl_models import Change, KnownPage
from coursecrawl.store.models import Resource, Site
from coursecrawl.store.verdicts import drop_changes


def rekey(site: Site, addresses: SiteUrls) -> None:
    """Call inside a transaction."""
    if Change.select().where(Change.site == site).exists():
        drop_changes(site)
    before = load_pages(site)
    moved = _rekey_pages(before, addresses)
    KnownPage.delete().where(KnownPage.site == site).execute()
    save_pages(site, list(dict.fromkeys(moved.values())))
    _rekey_resources(site, moved, addresses)


def _rekey_pages(before: dict[int, Page], addresses: SiteUrls) -> dict[int, Page]:
    """By its former key, each page that the rule still leads to."""
    moved: dict[int, Page] = {}
    after: dict[int, Page] = {}
    for former_key, page in before.items():
        url = addresses.current(page.url)
        if target := _target_now(page, url, addresses):
            page.url, page.role, page.key, _ = target
            moved[former_key] = after.setdefault(page.key, page)

    def translated(keys: list[int]) -> list[int]:
        return [moved[key].key for key in keys if key in moved]

    for page in after.values():
        page.listing = moved[page.listing].key if page.listing in moved else None
        page.claims = page.claims and translated(page.claims)
        page.note(**{name: moved[key].key for name in ("owner", "shown_on") if (key := page.detail(name)) in moved})
        if page.role is Role.FOLLOW:
            # Its links may now lead to more, or to pages that were dropped here.
            page.etag = page.last_modified = None
        if page.walked:
            page.walked["seen"] = translated(page.walked["seen"])
    return moved


def _target_now(page: Page, url: str, addresses: SiteUrls) -> Target | None:
    if page.role is Role.ROW:
        return Target(url, Role.ROW, addresses.row_key(url, page.detail("guid")))
    if start := addresses.starts.get(addresses.page_key(url, page.role, page.detail("post"))):
        return start.target
    if page.is_turned_to:
        return addresses.later_page(url, post=page.detail("post"))
    # Its row made it a resource's page, with no pattern.
    return addresses.target(url, Role.ITEM if page.detail("row") else None)


def _rekey_resources(site: Site, pages: dict[int, Page], addresses: SiteUrls) -> None:
    columns = (Resource.id, Resource.key, Resource.page_key, Resource.url, Resource.revision)
    resources = list(Resource.select(*columns).where(Resource.site == site).order_by(Resource.id).dicts())
    taken: set[int] = set()
    edited = []
    for before in resources:
        url = addresses.current(before["url"])
        page = pages.get(before["page_key"])
        page_key = page.key if page else addresses.page_key(url, Role.ITEM)
        own_key = addresses.resource_key(page.url, page.detail("guid")) if page else addresses.resource_key(url)
        # Where two resources now claim one key, the younger is known by its page.
        key = next((key for key in (own_key, page_key) if key not in taken), before["id"])
        taken.add(key)
        after = before | {"key": key, "page_key": page_key, "url": url}
        if after != before:
            edited.append(after | {"revision": before["revision"] + (url != before["url"])})
    # One resource's new key may be another's old one, and keys are unique at every step.
    update_rows(Resource, [{"id": row["id"], "key": -row["id"]} for row in edited])
    update_rows(Resource, edited)
