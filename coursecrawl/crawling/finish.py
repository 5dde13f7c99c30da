"""Ending a run: its verdict, and what follows from that."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from peewee import PeeweeException

from coursecrawl.crawling import health
from coursecrawl.crawling.pages import MISSES_UNTIL_GONE
from coursecrawl.crawling.run import CrawlRun
from coursecrawl.extract.challenges import CAPTCHA
from coursecrawl.fetch.site_urls import Role
from coursecrawl.sites.dictionary_use import add_use
from coursecrawl.sites.renormalize import renormalize
from coursecrawl.sites.reporting import report_end
from coursecrawl.store import verdicts
from coursecrawl.store.connection import writing
from coursecrawl.store.crawl_models import Outcome
from coursecrawl.store.models import Resource, Withheld
from coursecrawl.store.resources import update_listing_sets
from coursecrawl.text import counted

_RESOURCES = (Role.ITEM, Role.ROW)


def finish_run(run: CrawlRun, after_verdict: Callable[[], object]) -> None:
    """Judge the run, let `after_verdict` publish it, tell the operator of any change, and free the site."""
    try:
        _judge(run)
        after_verdict()
        if not run.client.is_copy:
            report_end(run.home, run.site, run.record, is_saved=run.can_write)
    finally:
        run.release_lock()


def _judge(run: CrawlRun) -> None:
    run.visits.close()
    _forget_traps(run)
    for host, url in run.client.blocked_hosts.items():
        run.tally.problem(f"asked for {host}, which was refused. If the page needs it, list it under hosts", url)
    run.save()
    try:
        if run.can_write:
            with writing():
                _settle(run)
    except PeeweeException as error:
        run.stop_writing(error)
    if not run.can_write:
        run.record.outcome, run.record.cause = Outcome.FAILED, run.fatal


def fail_afterwards(run: CrawlRun, cause: str) -> None:
    """Record a failure that came after the verdict, unless that has a cause of its own."""
    if run.record.outcome in (Outcome.HEALTHY, Outcome.INCOMPLETE):
        run.record.outcome, run.record.cause = Outcome.FAILED, cause
        run.save()


def _settle(run: CrawlRun) -> None:
    site, record, now = run.site, run.record, int(time.time())
    record.outcome, record.cause = _verdict(run)
    record.finished = now
    del run.tally.counts["waiting"]
    run.tally.counts["at_limit"] = int(run.visits.is_over_limit)
    run.tally.counts["skipped"] = sum(
        p.productive and p.role in _RESOURCES and not p.queued for p in run.frontier.pages.values()
    )
    # Finds that look abnormal wait for the spot checks that this run did not get to.
    deferred = not run.is_exhausted and run.needs_spot_checks()
    if record.outcome == Outcome.HELD:
        verdicts.hold(site)
    elif record.outcome == Outcome.FAILED:
        for name in health.broken_fields(run.evidence(), run.baseline, run.client.rule.field_names):
            for page in run.visits.resources.lacking[name]:
                run.frontier.reopen(page)
        run.frontier.save()
        verdicts.drop_changes(site)
        if not deferred:
            verdicts.release_finds(site, now)
    elif not deferred:
        verdicts.accept(site, run.normalizer, now)
        _trust(run)
    # A site whose only fault is one broken part has still been walked.
    site.walked = site.walked or (run.is_exhausted and bool(run.visits.live) and not run.client.dead_hosts)
    run.visits.resources.site_wide.remove_repeated(run.normalizer)
    update_listing_sets(site, run.visits.resources.listing_set, run.normalizer)
    add_use(site, run.normalizer)
    if run.normalizer.needs_recount(site):
        for _ in renormalize(site, run.normalizer):
            pass
    if run.normalizer.topic:
        run.tally.counts["off_topic"] = Resource.select().where(verdicts.having(site, Withheld.OFF_TOPIC)).count()
    run.save()


def _trust(run: CrawlRun) -> None:
    """Take what a healthy run saw as the way things are."""
    frontier, visits = run.frontier, run.visits
    for page in visits.listings.emptied:
        page.productive = False
        frontier.finish(page)
    if not run.client.is_copy:
        for page in visits.missing:
            page.misses += 1
            frontier.changed(page)
            if page.misses >= MISSES_UNTIL_GONE:
                frontier.finish(page)
        run.baseline.learn(run.evidence(), is_refresh=run.site.walked)
        if run.is_exhausted:
            run.baseline.rule_digest = run.site.rule_digest
        run.site.baseline = asdict(run.baseline)
    gone = [page.key for page in visits.missing if page.misses >= MISSES_UNTIL_GONE and not run.client.is_copy]
    withdrawn, returned = verdicts.update_withdrawals(run.site, gone, visits.live)
    run.tally.counts.update(withdrawn=withdrawn, returned=returned)


def _verdict(run: CrawlRun) -> tuple[Outcome, str]:
    name, evidence = run.site.name, run.evidence()
    decide = f"Look at the site, then run `coursecrawl accept {name}` or `coursecrawl reject {name}`."
    signs = None if run.client.is_copy else health.taken_over(evidence, run.baseline, run.site.rule_digest)
    # A site that is down has nothing to hold back, and needs no operator once it is up again.
    if signs and (verdicts.awaits_verdict(run.site) or not _unreachable(run)):
        return (
            Outcome.HELD,
            f"{signs}, as on a parked or hijacked domain. New resources and changes are held back. {decide}",
        )
    if run.site.on_hold:
        return Outcome.HELD, f"an earlier run looked wrong, so new resources and changes are still held back. {decide}"
    cause = (
        run.fatal
        or _unreachable(run)
        or health.garbled_text(evidence, run.baseline)
        or health.broken_links(evidence, run.productive_listings, "rows.each" if run.client.rule.rows else "links.item")
        or _broken_fields(run)
        or run.visits.traps.message()
        or _nothing_matches(run)
    )
    if cause:
        return Outcome.FAILED, cause + (f" A page {CAPTCHA}." if run.visits.has_met_captcha else "")
    return (Outcome.HEALTHY, "") if run.is_exhausted else (Outcome.INCOMPLETE, _what_is_left(run))


def _unreachable(run: CrawlRun) -> str | None:
    starts, failed = run.frontier.starts, run.visits.failed_starts
    if run.client.rule.feeds and len(failed) < len(starts):
        return None  # One bad feed costs only its own entries.
    for page, cause in failed.items():
        if len(failed) == len(starts) or page.fetched_at is not None:
            return f"{page.url} {cause}."
    for host, cause in run.client.dead_hosts.items():
        return f"{host} {cause}."
    if health.is_mostly_refused(evidence := run.evidence()):
        commonest = run.tally.problems()[0]["what"]
        return f"{evidence['refused']} of {evidence['tried']} pages failed; most {commonest}."
    return None


def _broken_fields(run: CrawlRun) -> str | None:
    broken = health.broken_fields(run.evidence(), run.baseline, run.client.rule.field_names)
    if not broken:
        return None
    example = next((pages[0].url for name in broken if (pages := run.visits.resources.lacking[name])), "URL")
    name = run.site.name
    return (
        f"fields that used to match no longer do: {'; '.join(broken.values())}. Fix the rule with the help of "
        f"`coursecrawl check {name} {example}`, or run `coursecrawl accept {name}` if the site has dropped them."
    )


def _nothing_matches(run: CrawlRun) -> str | None:
    rule = run.client.rule
    items = [page for page in run.frontier.pages.values() if page.role in _RESOURCES]
    if not run.is_exhausted or run.visits.live or any(page.productive for page in items) or (rule.feeds and not items):
        return None
    check = f"`coursecrawl check {run.site.name} {items[0].url if items and not rule.rows else run.site.url}`"
    if items:
        return f"none of the {counted(len(items), 'page')} or rows found gave a resource. See why with {check}."
    nothing = "rows.each finds no row" if rule.rows else "no link matches links.item"
    scripts = (
        "" if rule.javascript else " If scripts build the page, read their JSON with rows, or set `javascript: true`."
    )
    return f"{nothing}. See how the rule reads the page with {check}.{scripts}"


def _what_is_left(run: CrawlRun) -> str:
    left = [page for page in run.frontier.pages.values() if page.pending and not page.failures and not page.misses]
    how = "reached crawl.max_pages" if run.visits.is_over_limit else "was stopped"
    patterns = Counter(run.client.addresses.pattern_of(page.url) for page in left[-1000:])
    most = f", most of them from {patterns.most_common(1)[0][0]}" if left else ""
    return f"the run {how} with {counted(len(left), 'page')} left{most}. The next crawl continues from here."


def _forget_traps(run: CrawlRun) -> None:
    """Endless pages would otherwise be known pages, and be visited on every crawl."""
    traps = run.visits.traps
    if traps.sprung:
        echoes = {page for pages in traps.sprung.values() for page in pages}
        unread = {page for page in run.frontier.pages.values() if traps.holds(page)}
        run.frontier.forget(page for page in echoes | unread if page.key not in run.frontier.starts)
