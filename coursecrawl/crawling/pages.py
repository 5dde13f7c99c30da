"""What is known of one page, and when it is due again."""

from dataclasses import dataclass, field, fields
from typing import Any

from coursecrawl.fetch.site_urls import Role
from coursecrawl.store.bulk import insert_rows
from coursecrawl.store.crawl_models import KnownPage
from coursecrawl.store.models import Site, database

DAY = 86_400
MIN_AGE = 7 * DAY
MAX_AGE = 90 * DAY
RECHECK_CYCLE = 80 * DAY
MISSES_UNTIL_GONE = 2


@dataclass(slots=True, eq=False)
class Page:
    key: int
    url: str
    role: Role
    pending: bool = True
    """Still to be fetched and dealt with: the next run takes it up if this one does not finish it."""
    backfill: bool = False
    depth: int = 0
    found_at: int = 0
    found_run: int = 0
    fetched_at: int | None = None
    etag: str | None = None
    last_modified: str | None = None
    failures: int = 0
    """Runs in a row in which it failed."""
    misses: int = 0
    """Healthy runs in a row in which it answered 404 or 410."""
    missing: bool = False
    """Whether that was its last answer, in a run of any outcome."""
    productive: bool = False
    """Whether it gave a resource, or as a listing links to some, when it was last read."""
    listing: int | None = None
    """For a later page, the key of its listing's first page."""
    claims: list[int] | None = None
    """For an item, the keys of the start URLs whose listings show it."""
    walked: dict[str, Any] | None = None
    """For a listing's first page, the record of its last completed walk."""
    details: dict[str, Any] | None = None
    """What only some pages have.

    post: the body to send. number: its {page}. read_through: all its later pages are to be read.
    row, guid, digest: what its row says. owner, shown_on: the listing, and the page of it, that has the row.
    promise: its best link's score, for `order: best`.
    """

    queued: bool = field(default=False, init=False)
    """Whether this run has taken it up."""
    requested: bool = field(default=False, init=False)

    def detail(self, name: str, default: Any = None) -> Any:
        return self.details.get(name, default) if self.details else default

    def note(self, **details: Any) -> None:
        self.details = {
            name: value for name, value in {**(self.details or {}), **details}.items() if value is not None
        } or None

    @property
    def is_turned_to(self) -> bool:
        """Whether the rule's paging made it, rather than a link."""
        return self.detail("number") is not None

    def is_due(self, now: int, until_next_run: int) -> bool:
        """Each page has its own day in the cycle, which spreads the rechecks of a site that was crawled in one go."""
        last = self.fetched_at or self.found_at
        earliest = last + MIN_AGE
        own_day = earliest + (self.key - earliest) % RECHECK_CYCLE
        return now >= earliest and (now >= own_day or now + until_next_run > last + MAX_AGE)


_STORED = [each.name for each in fields(Page) if each.init]


def load_pages(site: Site) -> dict[int, Page]:
    query = KnownPage.select(*(getattr(KnownPage, name) for name in _STORED)).where(KnownPage.site == site)
    pages = {}
    # The bare cursor, since converting every column would be most of a refresh's work.
    for row in database.execute(query.order_by(KnownPage.found_run, KnownPage.depth)):
        page = Page(*row)
        page.role = Role(page.role)
        page.claims = KnownPage.claims.python_value(page.claims)
        page.walked = KnownPage.walked.python_value(page.walked)
        page.details = KnownPage.details.python_value(page.details)
        pages[page.key] = page
    return pages


def save_pages(site: Site, pages: list[Page]) -> None:
    rows = [{"site": site.id} | {name: getattr(page, name) for name in _STORED} for page in pages]
    insert_rows(KnownPage, rows, replacing=("site", "key"))
