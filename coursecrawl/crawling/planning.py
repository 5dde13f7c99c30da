"""The pages that a run reads besides those that links lead to: after an edit or a hold, and as spot checks."""

from collections.abc import Sequence
from itertools import chain, islice

from coursecrawl.crawling.answers import Answers
from coursecrawl.crawling.copies.shelf import CopyShelf
from coursecrawl.crawling.frontier import Frontier
from coursecrawl.crawling.listings.news import Admission
from coursecrawl.crawling.norms import Norms
from coursecrawl.crawling.pages import MISSES_UNTIL_LASTING, CopyTrust, Page
from coursecrawl.crawling.rekeying import RuleEdit
from coursecrawl.crawling.rule_history import RuleHistory
from coursecrawl.fetch.site_urls import Role
from coursecrawl.store.verdicts import held_pages


def rereads_listings(history: RuleHistory, edit: RuleEdit, full: bool) -> bool:
    return full or (edit.needs_rereading and history.has_changed_listings)


def plan_run(
    frontier: Frontier, admission: Admission, history: RuleHistory, shelf: CopyShelf, edit: RuleEdit, full: bool
) -> None:
    pages, rereads_all = frontier.pages, rereads_listings(history, edit, full)
    copied = shelf.page_keys().difference(frontier.starts) if edit.needs_rereading and not full else set()
    for page in pages.values() if full or any(edit) else ():
        is_reread = rereads_all or page.role is Role.FOLLOW or (edit.needs_rereading and page.role is Role.ITEM)
        if any(edit) and is_reread and page.fetched_at is not None:
            page.note(old_rule=page.detail("old_rule", history.former))
            page.note(
                excused=page.detail("excused") or (page.role is not Role.FOLLOW and history.has_changed_titles) or None
            )
            if history.may_reach_further:
                admission.doubt_later_pages(page)
        if page.role is Role.ITEM and page.key in copied and not page.pending:
            page.note(copy=CopyTrust.RECODED if history.has_changed_encoding else page.detail("copy", shelf.trust))
            frontier.changed(page)
        elif is_reread:
            frontier.reopen(page)
            if page.trouble:
                page.trouble = page.trouble | {"at": 0}
    # They show whether the site has become itself again.
    for page in filter(None, map(pages.get, held_pages(frontier.site) if frontier.site.on_hold else ())):
        frontier.reopen(page)
    listings = [page for page in pages.values() if page.role is Role.FOLLOW]
    failing = [page for page in listings if page.key not in frontier.starts and _may_be_unlinked(page)]
    for page in failing:
        page.note(unlinked=True)
    # Only pages that are read in full show whether the site still links to a listing that fails.
    for page in listings if failing else ():
        page.etag = page.last_modified = None


def _may_be_unlinked(page: Page) -> bool:
    """Asked while its trouble is new, and then now and again."""
    is_time = page.misses <= MISSES_UNTIL_LASTING or page.failures % 10 == 0 or page.detail("unlinked")
    return bool(page.trouble and page.productive and is_time)


def spot_checks(frontier: Frontier, answers: Answers, norms: Norms, fields: Sequence[str], count: int) -> list[Page]:
    """Known pages to read now: those with the fields in doubt first, then the stalest and the freshest in turn."""
    known = [page for page in frontier.pages.values() if page.role is Role.ITEM and answers.is_known(page)]
    unread = sorted(
        (page for page in known if frontier.may_queue(page) and not page.trouble),
        key=lambda page: (page.fetched_at or 0, page.key),
    )
    with_fields = {key for name in fields for key in norms.pages_with.get(name, ())}
    in_turn = chain.from_iterable(zip(unread, reversed(unread), strict=True))
    return list(islice(dict.fromkeys(chain((page for page in unread if page.key in with_fields), in_turn)), count))


def last_check(frontier: Frontier, answers: Answers) -> list[Page]:
    """If the run's last answers were failures, a page that worked earlier shows whether the site still does."""
    intact = filter(None, map(frontier.pages.get, sorted(answers.intact) if answers.troubled[answers.proven :] else ()))
    return list(islice((page for page in intact if page.role is Role.ITEM and not page.pending), 1))
