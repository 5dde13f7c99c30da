"""Judging a run by what it saw. Pure: the counts come in, and a verdict goes out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from coursecrawl.items import Raw
from coursecrawl.text import counted, is_unlike

# Fewer pages than this prove nothing about a rate. They are kept, and judged with those of the next runs.
ENOUGH_PAGES = 10
# Garbled text and replaced pages are signs that need fewer.
ENOUGH_SIGNS = 3
USUALLY_FILLED = 0.8
COLLAPSED = 0.25
REMEMBERED_PAGES = 200

# Evidence that the next run collects again, and so does not inherit from a killed one.
OF_ONE_RUN = ("listings", "emptied", "tried", "refused", "garbled", "texts")

RunEvidence = Counter[str]
"""
read, filled:FIELD   resource pages read, and how many gave each field (`title` is what makes a resource)
garbled, texts       titles that arrived garbled, of all titles
listings, emptied    listings read that used to link to resources, and how many no longer do
rechecked, replaced, lost, vanished   known resources fetched; now something else; no resource; 404 for the first time
finds, filed         new resources, and how many have a grade, stage or subject
confirmed            known resources that answered 304
strange_listings     listings that show nothing that was known before
tried, refused       pages requested that had not failed before, and how many failed
"""


@dataclass
class Baseline:
    """What healthy runs looked like."""

    pages: dict[str, float] = field(default_factory=dict)
    """`read`, `filled:FIELD`, `finds` and `filed` of the last few hundred pages."""
    unjudged: dict[str, int] = field(default_factory=dict)
    """The counts of recent runs that were too small to judge."""
    most_finds: int = 0
    rule_digest: str = ""
    """Of the rule by which all stored resources were read."""

    @classmethod
    def load(cls, stored: Mapping[str, Any] | None) -> "Baseline":
        return cls(**stored or {})

    def rate(self, key: str, of: str = "read") -> float | None:
        total = self.pages.get(of, 0)
        return self.pages.get(key, 0) / total if total >= ENOUGH_PAGES else None

    def learn(self, evidence: RunEvidence, is_refresh: bool) -> None:
        if is_refresh:
            self.most_finds = max(self.most_finds, evidence["finds"])
        recent = Counter(self.unjudged) + Counter({key: n for key, n in evidence.items() if _is_about_pages(key)})
        if recent["read"] < ENOUGH_PAGES:
            self.unjudged = dict(recent)
            return
        weight = min(1, REMEMBERED_PAGES / self.pages.get("read", 1))
        self.pages = {key: round(self.pages.get(key, 0) * weight + recent[key], 2) for key in {*self.pages, *recent}}
        self.unjudged = {}


def _is_about_pages(key: str) -> bool:
    return key in ("read", "finds", "filed", "garbled", "texts") or key.startswith("filled:")


def garbled_text(evidence: RunEvidence, baseline: Baseline) -> str | None:
    recent = evidence + Counter(baseline.unjudged)
    garbled, texts = recent["garbled"], recent["texts"]
    if evidence["garbled"] and garbled >= ENOUGH_SIGNS and garbled >= texts * 0.3:
        return (
            f"the text of {garbled} of {texts} pages arrived garbled. The site declares the wrong encoding: "
            "name the right one in the rule, as in `encoding: gb18030` or `encoding: utf-8`."
        )
    return None


def broken_fields(evidence: RunEvidence, baseline: Baseline, fields: Iterable[str]) -> dict[str, str]:
    """For each of the rule's fields that no longer matches, the figures that show it."""
    recent = evidence + Counter(baseline.unjudged)
    broken = {}
    for name in dict.fromkeys(("title", *fields)):
        # A page without a title is no resource, and says nothing about the other fields.
        of = "read" if name == "title" else "filled:title"
        usual, pages, filled = baseline.rate(f"filled:{name}", of), recent[of], recent[f"filled:{name}"]
        expected = usual is not None and usual >= (0.5 if name == "title" else USUALLY_FILLED)
        if usual and expected and evidence[of] and pages >= ENOUGH_PAGES and filled <= pages * usual * COLLAPSED:
            broken[name] = f"{name} on {filled} of {pages} pages (usually {usual:.0%})"
    return broken


def broken_links(evidence: RunEvidence, productive_listings: int, what: str) -> str | None:
    emptied = evidence["emptied"]
    if emptied * 2 > evidence["listings"] and emptied >= min(ENOUGH_SIGNS, productive_listings):
        return (
            f"{what} no longer matches anything on {counted(emptied, 'listing')} where it used to. "
            "The site may have been redesigned or parked; `coursecrawl check` shows how the rule sorts a page's links."
        )
    return None


def is_mostly_refused(evidence: RunEvidence) -> bool:
    return evidence["refused"] >= ENOUGH_PAGES and evidence["refused"] * 2 > evidence["tried"]


def finds_look_abnormal(evidence: RunEvidence, baseline: Baseline) -> bool:
    finds, usual = evidence["finds"], baseline.rate("filed", of="finds")
    unfiled = usual is not None and usual >= 0.5 and evidence["filed"] < finds * usual / 2
    flood = finds > max(100, 5 * baseline.most_finds)
    return finds >= ENOUGH_SIGNS and (unfiled or flood or evidence["strange_listings"] > 0)


def taken_over(evidence: RunEvidence, baseline: Baseline, rule_digest: str) -> str | None:
    """Whether known pages now show unrelated content, as on a parked or hijacked domain."""
    rechecked, vanished = evidence["rechecked"], evidence["vanished"]
    if vanished >= ENOUGH_PAGES and vanished >= rechecked * 0.9:
        return f"{vanished} of {rechecked} known pages suddenly answer 404"
    # An edited rule reads the same page differently.
    if baseline.rule_digest not in ("", rule_digest):
        return None
    # Pages that give nothing have nothing to hold back, unless new finds came with them.
    strangers = evidence["replaced"] + (evidence["lost"] if evidence["finds"] else 0)
    if finds_look_abnormal(evidence, baseline):
        strangers += vanished
    if strangers >= ENOUGH_SIGNS and strangers * 2 >= rechecked:
        return f"{strangers} of {rechecked} known pages now show unrelated content"
    return None


def is_something_else(before: Raw, now: Raw) -> bool:
    """Whether a page is another resource altogether, rather than an edited one."""
    if before.get("description") and before.get("description") == now.get("description"):
        return False
    return is_unlike(before["title"], now["title"])
