"""Judging a run. These are plain functions: the evidence comes in, and the faults go out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coursecrawl.crawling.pages import MISSING, PageTrouble
from coursecrawl.extract.challenges import CAPTCHA
from coursecrawl.text import counted

SPOT_CHECKS = 5
ENOUGH_SIGNS = 3
"""Fewer pages than this can be chance."""
MANY_PAGES = 10
FLOOD = 100


class Fault(NamedTuple):
    code: str
    message: str
    may_pass: bool = False
    """Whether it can end without anyone's help."""
    fields: tuple[str, ...] = ()


class FieldEvidence(NamedTuple):
    name: str
    usual_share: float
    kept: int
    """Known pages that still have it, and `lost` those that no longer do."""
    lost: int
    lacking: int
    """Of the latest news pages, how many have gone without it for too long."""
    example: str


@dataclass
class RunEvidence:
    """A known page is one whose resource was released by an earlier run."""

    site: str
    fatal: str | None = None
    unreachable: str | None = None
    is_exhausted: bool = False
    has_met_captcha: bool = False

    known: int = 0
    """Known pages that worked when the site last did."""
    intact: int = 0
    """Known pages that showed their own resource in this run, or answered 304."""
    replaced: int = 0
    """Known pages that show another resource."""
    failing: Counter[PageTrouble] = field(default_factory=Counter)
    """Known pages that failed for the first time after the run's last intact page."""
    unproven: int = 0
    """Resource pages of any kind that failed after it."""
    commonest_problem: str = ""

    finds: int = 0
    """New resources that wait for a verdict, and `filed` those with a grade, stage or subject."""
    filed: int = 0
    finds_are_unrelated: bool = False
    """They have few words in common with the stored resources."""
    can_recheck: bool = True
    """False where resources are only rows, with no pages to ask."""
    rejected: int = 0
    """Resources that an operator has rejected, and that the listings still show."""
    usually_filed: float | None = None
    most_finds: int = 0
    """In any earlier refresh."""
    strange_listings: int = 0
    """Listings that show nothing that was known."""

    unknown_tried: int = 0
    """Pages without a resource that were asked for and had not failed before, and how many were refused."""
    unknown_refused: int = 0
    titles: int = 0
    garbled: int = 0
    fields: list[FieldEvidence] = field(default_factory=list)
    stuck_news: list[str] = field(default_factory=list)
    """The problems of news pages that have been owed for a week, in which no other news came."""

    listings: int = 0
    """Listings that used to show resources: how many were asked for, and how many of those no longer show any."""
    emptied: int = 0
    emptied_may_pass: bool = False
    emptied_are_notices: bool = False
    broken_listings: list[str] = field(default_factory=list)
    """The problems of listings that will not recover by themselves."""
    links_key: str = "links.item"
    endless: str | None = None
    nothing_matches: str | None = None


def spot_checks_wanted(evidence: RunEvidence) -> int:
    """How many known pages this run should read in all, beyond those that were due, before it can be judged."""
    lost = [each for each in evidence.fields if each.lost and each.kept < SPOT_CHECKS]
    lacking = any(each.lacking for each in evidence.fields)
    is_suspect = evidence.replaced or lacking or evidence.rejected or _finds_are_abnormal(evidence)
    if lost or evidence.failing or (is_suspect and evidence.intact < SPOT_CHECKS):
        return SPOT_CHECKS
    # One good answer after the failures shows that they were the pages' own.
    return min(evidence.unproven, 1)


def is_hijacked(evidence: RunEvidence) -> str | None:
    strangers = evidence.replaced + evidence.failing[PageTrouble.STRANGE]
    title = next((each for each in evidence.fields if each.name == "title"), None)
    is_all_new = evidence.strange_listings and evidence.finds >= ENOUGH_SIGNS
    if is_all_new and evidence.finds_are_unrelated and not evidence.can_recheck:
        return f"a listing shows nothing known, and {evidence.finds} new resources are unrelated to the stored ones"
    if _finds_may_be_spam(evidence) or evidence.rejected >= ENOUGH_SIGNS or (is_all_new and not evidence.intact):
        strangers = evidence.replaced + evidence.failing.total() - evidence.failing[PageTrouble.REFUSED]
    elif not evidence.intact and title and title.lacking >= ENOUGH_SIGNS and not title.lost:
        # The new pages are not built like the site's own, and that is no redesign of the known ones.
        strangers = evidence.replaced + sum(evidence.failing[kind] for kind in MISSING)
    is_most = evidence.replaced >= evidence.intact or strangers - evidence.replaced >= ENOUGH_SIGNS
    if strangers >= ENOUGH_SIGNS and is_most:
        return f"{strangers} of {strangers + evidence.intact} known pages now show unrelated content"
    return None


def is_cleared(evidence: RunEvidence) -> bool:
    """Whether a site that was held is itself again, with nothing left that a person must look at."""
    has_strangers = evidence.failing or evidence.replaced >= (ENOUGH_SIGNS if evidence.is_exhausted else 1)
    is_back = evidence.intact >= min(ENOUGH_SIGNS, evidence.known) and not has_strangers
    are_its_own = evidence.filed * 2 > evidence.finds and not evidence.finds_are_unrelated
    return is_back and (not evidence.finds or are_its_own)


def must_wait(evidence: RunEvidence) -> bool:
    """Whether what the run found is suspect, and it did not get to the known pages that would tell."""
    is_suspect = evidence.replaced or _finds_may_be_spam(evidence)
    has_answers = evidence.intact + evidence.replaced >= min(ENOUGH_SIGNS, evidence.known) or not evidence.failing
    is_checked = evidence.intact >= ENOUGH_SIGNS or (evidence.is_exhausted and has_answers)
    return bool(is_suspect and not is_checked)


def faults_of(evidence: RunEvidence) -> list[Fault]:
    """The most serious first."""
    if evidence.fatal:
        return [Fault("stopped", evidence.fatal)]
    captcha = f" A page {CAPTCHA}." if evidence.has_met_captcha else ""
    checks = (_unreachable, _garbled, _broken_listings, _broken_fields, _failing_pages, _broken_rule)
    faults = [fault for check in checks for fault in check(evidence)]
    return [fault._replace(message=fault.message + captcha) for fault in faults[:1]] + faults[1:]


def _finds_are_abnormal(evidence: RunEvidence) -> bool:
    is_flood = evidence.finds > max(FLOOD, 5 * evidence.most_finds)
    is_odd = _finds_are_unfiled(evidence) or is_flood or evidence.strange_listings > 0
    return evidence.known > 0 and evidence.finds >= ENOUGH_SIGNS and is_odd


def _finds_are_unfiled(evidence: RunEvidence) -> bool:
    usual = evidence.usually_filed or 0
    return usual >= 0.5 and evidence.filed < evidence.finds * usual / 2


def _finds_may_be_spam(evidence: RunEvidence) -> bool:
    """Finds that have grades and subjects, as the site's resources do, are the site's own."""
    tells_nothing = (evidence.usually_filed or 0) < 0.5
    are_strange = _finds_are_unfiled(evidence) or evidence.finds_are_unrelated
    return _finds_are_abnormal(evidence) and (tells_nothing or are_strange)


def _unreachable(evidence: RunEvidence) -> Iterator[Fault]:
    refused, tried = evidence.unknown_refused, evidence.unknown_tried
    if evidence.unreachable:
        yield Fault("unreachable", evidence.unreachable, may_pass=True)
    elif refused >= MANY_PAGES and refused * 2 > tried:
        message = f"{refused} of {tried} pages failed. A typical one {evidence.commonest_problem}."
        yield Fault("refused", message, may_pass=True)


def _garbled(evidence: RunEvidence) -> Iterator[Fault]:
    if evidence.garbled >= max(ENOUGH_SIGNS, evidence.titles * 0.3):
        yield Fault(
            "garbled",
            f"the text of {evidence.garbled} of {evidence.titles} pages arrived garbled. The site declares the wrong "
            "encoding: name the right one in the rule, as in `encoding: gb18030` or `encoding: utf-8`.",
        )


def _broken_listings(evidence: RunEvidence) -> Iterator[Fault]:
    remedy = f"`coursecrawl check {evidence.site} URL` shows how the rule sorts a page's links."
    if evidence.emptied * 2 > evidence.listings and evidence.emptied >= min(ENOUGH_SIGNS, evidence.listings):
        listings, may_pass = counted(evidence.emptied, "listing"), evidence.emptied_may_pass
        message = (
            f"the site shows a notice in place of {listings}. The next crawl looks again."
            if evidence.emptied_are_notices
            else f"{evidence.links_key} no longer matches anything on {listings} where it used to. "
            f"The site may be closed for a while, redesigned or parked. {remedy}"
        )
        yield Fault("links", message, may_pass=may_pass and not evidence.broken_listings)
    elif broken := evidence.broken_listings:
        accept = f"If that is how the site is now, run `coursecrawl accept {evidence.site}`."
        yield Fault("links", f"{_first_of(broken)}. {remedy} {accept}")


def _broken_fields(evidence: RunEvidence) -> Iterator[Fault]:
    broken = [each for each in evidence.fields if _is_broken(each)]
    figures = "; ".join(
        f"{each.name} is left on {kept} of {kept + each.lost + each.lacking} pages"
        + f" (usually {each.usual_share:.0%})" * bool(each.usual_share)
        for each in broken
        for kept in [each.kept if each.lost else 0]
    )
    if broken:
        yield Fault(
            "fields",
            f"fields that used to match no longer do: {figures}. Fix the rule with the help of `coursecrawl check "
            f"{evidence.site} {broken[0].example}`, or run `coursecrawl accept {evidence.site}` if the site has "
            "dropped them.",
            fields=tuple(each.name for each in broken),
        )


def _is_broken(field: FieldEvidence) -> bool:
    is_everywhere = field.lost >= ENOUGH_SIGNS and field.lost >= 3 * field.kept
    is_in_a_section = field.lost >= MANY_PAGES and field.lost * 4 >= field.kept
    return is_everywhere or is_in_a_section or field.lacking >= (ENOUGH_SIGNS if field.name == "title" else MANY_PAGES)


def _failing_pages(evidence: RunEvidence) -> Iterator[Fault]:
    # Pages that the rule cannot read have faults of their own.
    failing = sum(evidence.failing[kind] for kind in (*MISSING, PageTrouble.REFUSED))
    if failing >= ENOUGH_SIGNS and not evidence.unreachable:
        are_gone = evidence.failing[PageTrouble.GONE] * 2 > failing
        accept = f" If they are deleted, run `coursecrawl accept {evidence.site}`." * are_gone
        message = f"the last {failing} known pages failed. A typical one {evidence.commonest_problem}."
        yield Fault("gone" if are_gone else "failing", message + accept, may_pass=True)
    elif len(evidence.stuck_news) >= ENOUGH_SIGNS:
        accept = f"To stop waiting for these pages, run `coursecrawl accept {evidence.site}`."
        yield Fault("stuck", f"no new page could be read for a week: {_first_of(evidence.stuck_news)}. {accept}")


def _broken_rule(evidence: RunEvidence) -> Iterator[Fault]:
    if evidence.endless:
        yield Fault("endless", evidence.endless)
    if evidence.nothing_matches:
        yield Fault("nothing", evidence.nothing_matches, may_pass=True)


def _first_of(problems: list[str]) -> str:
    return problems[0] + (f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else "")
