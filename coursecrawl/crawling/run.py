"""One crawl of one site: its lock, its record, and the saving of its progress."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from peewee import PeeweeException

from coursecrawl.crawling import health
from coursecrawl.crawling.counts import RunCounts
from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.listings.best_first import BestFirst
from coursecrawl.crawling.pages import Page
from coursecrawl.crawling.rekeying import rekey
from coursecrawl.crawling.responses import LinksOf, ResponseReader
from coursecrawl.errors import UserError
from coursecrawl.extract.urls import host_of
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.site_urls import Role
from coursecrawl.home import Home
from coursecrawl.items import Find
from coursecrawl.rules.loading import RuleFile
from coursecrawl.sites.clock import correct_clock
from coursecrawl.sites.normalizer import SiteNormalizer
from coursecrawl.sites.registry import SiteBusy, find_or_adopt, site_lock
from coursecrawl.sites.reporting import WORK_ERRORS, explained, report_refusal
from coursecrawl.sites.status import last_run
from coursecrawl.store.connection import writing
from coursecrawl.store.crawl_models import Outcome, Run
from coursecrawl.store.models import Site, Withheld
from coursecrawl.store.opening import open_database
from coursecrawl.store.resources import Identity, Stored, identify, store_finds
from coursecrawl.store.verdicts import awaits_verdict

ITEMS_PER_WRITE = 250
SPOT_CHECKS = 5


class CrawlRun:
    def __init__(
        self,
        home: Home,
        rule_file: RuleFile,
        client: SiteClient,
        normalizer: SiteNormalizer,
        links_of: LinksOf,
        full: bool,
    ) -> None:
        self.home = home
        self.rule_file = rule_file
        self.client = client
        self.normalizer = normalizer
        self.tally = RunCounts()
        self.fatal: str | None = None
        """What made the run stop at once."""
        self.can_write = True
        self.is_exhausted = False
        """Whether nothing is left to fetch."""
        self._finds: list[Find] = []
        self._rechecks_queued = self._spot_checks_queued = False
        open_database(home)
        with ExitStack() as stack:
            stack.enter_context(site_lock(home, rule_file.site))
            try:
                with writing():
                    self._begin(links_of, full)
            except PeeweeException as error:
                raise UserError(_cannot_write(error)) from None
            self.release_lock = stack.pop_all().close

    def _begin(self, links_of: LinksOf, full: bool) -> None:
        now, rule = int(time.time()), self.rule_file.rule
        correct_clock(now)
        self.site = site = self._register_site()
        if now < site.not_before and not self.client.is_copy:
            raise SiteBusy(f"{site.name} asked us to wait (Retry-After). Try again in {site.not_before - now:,} s.")
        self.normalizer.load_statistics(site)
        last = last_run(site)
        Run.update(outcome=Outcome.INTERRUPTED).where(Run.site == site, Run.outcome == Outcome.RUNNING).execute()
        if last and awaits_verdict(site):
            # This run's verdict also covers what the last one left unjudged.
            self.tally.evidence.update({key: n for key, n in last.evidence.items() if key not in health.OF_ONE_RUN})
        self._since_last_run = now - last.started if last else 0
        self.record = Run.create(site=site, started=now, mirrored=self.client.is_copy)
        self.baseline = health.Baseline.load(site.baseline)
        self.frontier = Frontier(site, self.record, self.client.addresses, rule.crawl.max_depth)
        self.productive_listings = sum(p.role is Role.FOLLOW and p.productive for p in self.frontier.pages.values())
        full = full or site.rule_digest != rule.digest()
        site.rule_digest = rule.digest()
        after_failure = last is not None and last.outcome != Outcome.HEALTHY
        self.visits = ResponseReader(self.client, self.frontier, self.tally, links_of, full, after_failure)
        if rule.crawl.order == "best" and self.normalizer.scorer:
            self.visits.listings.guide = BestFirst(self.normalizer.scorer)
        self.client.before_page = self.visits.before_request
        for page in self.frontier.pages.values() if full else ():
            self.frontier.reopen(page)
        self.visits.listings.rows.plan_rereading()
        self.visits.listings.turner.plan_rereading(full, self._since_last_run)
        self.frontier.seed()
        self._save_progress()

    def _register_site(self) -> Site:
        addresses, digest = self.client.addresses, self.rule_file.rule.address_digest()
        site = find_or_adopt(self.rule_file, addresses.starts, self.home)
        former_starts, site.start_keys = site.start_keys, list(addresses.starts)
        if site.url and site.address_digest != digest:
            # A rule whose start URLs have all left a host describes a site that has moved. Feeds come and go.
            if not self.rule_file.rule.feeds and not set(former_starts) & set(addresses.starts):
                addresses.add_former_hosts([host_of(site.url)])
            rekey(site, addresses)
        self.normalizer.describe(site)
        site.url, site.address_digest = addresses.home_url, digest
        site.save()
        return site

    def add(self, item: Find) -> Identity:
        assert item.normalized is not None
        page = self.frontier.pages[item.page]
        identity = identify(self.site, item, self.frontier.now)
        item.uid, item.is_news = identity.uid, not page.backfill
        self._finds.append(item)
        self.tally.unknown_values.update((name, v) for name, values in item.normalized.unknown.items() for v in values)
        page.productive = True
        if item.is_complete:
            self.frontier.finish(page)
        else:
            self.frontier.fail(page)
        # Attachments are slow to fetch again, and their text is large.
        if len(self._finds) >= ITEMS_PER_WRITE or item.attachments:
            self.save()
        return identity

    def drop(self, item: Find) -> None:
        """A pipeline does not want it, so its page is done."""
        if item.uid is None and (page := self.frontier.pages.get(item.page)):
            self.tally.counts["dropped"] += 1
            page.productive = True
            self.frontier.finish(page)

    def fail(self, item: Find, cause: str) -> None:
        self.tally.counts["failed"] += 1
        self.tally.problem(f"could not be stored ({cause})", item.url)
        self.frontier.fail(self.frontier.pages[item.page])

    def save(self) -> None:
        """Write the resources, and the pages that they came from, in one transaction."""
        if not self.can_write:
            return
        finds, self._finds = self._finds, []
        try:
            with writing():
                self._count(store_finds(self.site, finds, self.frontier.now))
                self._save_progress()
        except PeeweeException as error:
            self.stop_writing(error)

    def stop_writing(self, error: PeeweeException) -> None:
        """Memory now holds pages as done whose resources are lost, so nothing more may be saved."""
        self.can_write = False
        self.fatal = _cannot_write(error)

    def _save_progress(self) -> None:
        self.frontier.save()
        self.site.not_before = 0 if self.client.is_copy else self.client.not_before
        self.site.save(only=self.site.dirty_fields)
        self.record.counts, self.record.evidence = +self.tally.counts, +self.tally.evidence
        self.record.problems = self.tally.problems()
        self.record.save()

    def _count(self, stored: Stored) -> None:
        counts, evidence = self.tally.counts, self.tally.evidence
        counts.update(new=len(stored.new), changed=stored.changed, unchanged=len(stored.known) - stored.changed)
        readings = [item.normalized for item in stored.new if item.normalized]
        evidence.update(finds=len(readings), filed=sum(bool(r.grades or r.stage or r.subjects) for r in readings))
        for before, item in stored.known:
            if not before.withheld & (Withheld.UNJUDGED | Withheld.HELD | Withheld.REJECTED):
                evidence.update(rechecked=1, replaced=health.is_something_else(before.raw, item.raw))

    def queue_more(self) -> bool:
        """When the queue has run dry: queue the rechecks that are due, then any spot checks. Say if there were any."""
        self.save()
        pages: list[Page] = []
        if not self._rechecks_queued:
            self._rechecks_queued = True
            pages = self.frontier.due(self._since_last_run)
        if not pages and not self._spot_checks_queued and self.needs_spot_checks():
            self._spot_checks_queued = True
            pages = self._spot_check_candidates()[:SPOT_CHECKS]
            for page in pages:
                self.frontier.reopen(page)
        for page in pages:
            self.frontier.queue(page)
        self.is_exhausted = not pages
        return bool(pages)

    def needs_spot_checks(self) -> bool:
        evidence = self.evidence()
        signs = evidence["replaced"] + evidence["lost"] > 0 and evidence["finds"] > 0
        suspicious = signs or health.finds_look_abnormal(evidence, self.baseline)
        return bool(self.site.walked and suspicious and evidence["rechecked"] + evidence["confirmed"] < SPOT_CHECKS)

    def evidence(self) -> health.RunEvidence:
        listings = self.visits.listings
        return self.tally.evidence + Counter(
            strange_listings=listings.walks.strangers, rechecked=listings.rows.unchanged
        )

    def _spot_check_candidates(self) -> list[Page]:
        known = (page for page in self.frontier.pages.values() if page.role is Role.ITEM and page.productive)
        return sorted(
            (p for p in known if self.frontier.may_queue(p) and not p.misses), key=lambda p: (p.fetched_at or 0, p.key)
        )


@contextmanager
def recording_refusal(home: Home, site: str, is_live: bool) -> Iterator[None]:
    """Report whatever keeps a run from starting."""
    try:
        yield
    except SiteBusy:
        raise
    except WORK_ERRORS as error:
        if is_live:
            report_refusal(home, site, str(explained(error)))
        raise explained(error) from None


def _cannot_write(error: PeeweeException) -> str:
    return f"cannot write to the database: {error}. After you fix that, the next crawl continues from here."
