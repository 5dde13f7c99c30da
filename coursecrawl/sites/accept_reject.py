"""An operator's word on a run that was not healthy."""

import time

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.sites.registry import normalizer_for_site, site_lock
from coursecrawl.sites.status import UNHEALTHY, last_run
from coursecrawl.store import verdicts
from coursecrawl.store.connection import writing
from coursecrawl.store.crawl_models import KnownPage, Outcome, Run
from coursecrawl.store.models import Site


def accept_run(home: Home, site: Site) -> tuple[int, int]:
    """Take the site as it is now. Return how many finds and changes that releases."""
    normalizer = normalizer_for_site(site, home)
    with site_lock(home, site.name), writing():
        site, last = Site.get_by_id(site.id), last_run(site)
        if not site.on_hold and (last is None or last.outcome not in UNHEALTHY):
            raise UserError(f"{site.name} is healthy, and nothing from it is held back.")
        finds, changes = verdicts.held_counts(site)
        if site.on_hold:
            KnownPage.update(misses=1).where(KnownPage.site == site, KnownPage.misses == 0, KnownPage.missing).execute()
            _record(site, Outcome.HEALTHY, "")
            verdicts.accept(site, normalizer, int(time.time()))
        KnownPage.update(productive=False).where(KnownPage.site == site, KnownPage.role == "follow").execute()
        # The next healthy run sets a new baseline. Where pages have changed, it reads all of them first.
        site.baseline = {"rule_digest": "accepted" if changes else ""}
        site.rule_digest = "" if changes else site.rule_digest
        site.save()
    return finds, changes


def reject_run(home: Home, site: Site) -> tuple[int, int]:
    """Keep held resources and changes out of the feeds. Return how many finds and changes that is."""
    with site_lock(home, site.name), writing():
        site = Site.get_by_id(site.id)
        if not site.on_hold:
            raise UserError(f"Nothing from {site.name} is held back.")
        counts = verdicts.held_counts(site)
        verdicts.reject(site)
        _record(
            site, Outcome.FAILED, "an operator rejected what this run found. The next crawl looks at the site again."
        )
        site.save()
    return counts


def _record(site: Site, outcome: Outcome, cause: str) -> None:
    held = Run.select().where(Run.site == site, Run.outcome == Outcome.HELD).order_by(Run.id.desc()).get()
    held.outcome, held.cause = outcome, cause
    held.save()
