"""Weighing what a resource's fields, listing, title, breadcrumb and keywords say."""

from typing import NamedTuple

from coursecrawl.items import Normalized
from coursecrawl.normalize.lexicon import OTHER
from coursecrawl.normalize.reading import Found, Reading
from coursecrawl.normalize.subjects import BRANCH, NAMED, SCIENCES
from coursecrawl.normalize.systems import Grades, System

Evidence = list[tuple[str, Reading]]
"""(source, reading), strongest first."""


class Reason(NamedTuple):
    source: str
    words: str


class _Claim(NamedTuple):
    order: int
    source: str
    found: Found


def decide(evidence: Evidence, system: System) -> tuple[Normalized, dict[str, Reason]]:
    """The six facets, and the reason for each by its name in Normalized."""
    claims: dict[str, list[_Claim]] = {}
    for order, (source, reading) in enumerate(evidence):
        for facet, found in reading.items():
            claims.setdefault(facet, []).append(_Claim(order, source, found))
    result, reasons = Normalized(), {}
    if "grade" in claims or "stage" in claims:
        _decide_level(result, reasons, claims.get("grade", []), claims.get("stage", []), system)
    for facet in ("subject", "kind", "edition", "volume"):
        if facet not in claims:
            continue
        _, source, found = _firmest(claims[facet])
        if facet != "subject":
            setattr(result, facet, found.value)
            reasons[facet] = Reason(source, found.words)
        elif subjects := tuple(subject for subject in found.value if subject != OTHER):
            # A topic of physics, chemistry or biology is plain science in a primary school.
            early = found.rank <= BRANCH and subjects[0] in SCIENCES and result.stage in ("preschool", "primary")
            result.subjects = ("science",) if early and source not in ("field", "set") else subjects
            reasons["subjects"] = Reason(source, found.words)
    result.decided_by = {name: reason.source for name, reason in reasons.items()}
    return result, reasons


def _firmest(claims: list[_Claim]) -> _Claim:
    """The first claim, unless it is a mere hint in the title that the breadcrumb contradicts by name."""
    first = claims[0]
    if first.source == "title" and first.found.rank < NAMED - 1:
        for claim in claims:
            if (
                claim.source == "breadcrumb"
                and claim.found.rank >= NAMED - 1
                and claim.found.value != first.found.value
            ):
                return claim
    return first


def _decide_level(
    result: Normalized, reasons: dict[str, Reason], grades: list[_Claim], stages: list[_Claim], system: System
) -> None:
    stage = _firmest(stages) if stages else None
    if grades:
        claim = grades[0]
        numbers, words = claim.found.value, claim.found.words
        if claim.found.relative and stage:
            # A stage in the same text speaks for this grade more directly than any other.
            own = next((one for one in stages if one.order == claim.order and one.found.rank >= NAMED), stage)
            numbers = _within(system, own.found.value, numbers)
            words += f" in {own.found.words}" if numbers != claim.found.value else ""
        fitting = [
            name
            for name in (stage.found.value if stage else ())
            if any(system.allows(name, grade) for grade in numbers)
        ]
        overruled = stage and not fitting and stage.source in ("field", "set") and stage.source != claim.source
        if numbers and not (overruled and stage and stage.order < claim.order):
            result.grades = numbers
            reasons["grades"] = Reason(claim.source, words)
            if stage and len(fitting) == 1 and all(system.allows(fitting[0], grade) for grade in numbers):
                result.stage = fitting[0]
                said = stage if stage.order <= claim.order or system.stage_of(numbers) != fitting[0] else claim
                shifted = numbers != claim.found.value
                reasons["stage"] = Reason((stage if shifted else said).source, (stage if shifted else said).found.words)
            elif implied := system.stage_of(numbers):
                result.stage = implied
                reasons["stage"] = reasons["grades"]
            return
    if not stage:
        return
    named = stage.found.value
    if "preschool" in named and stage.source in ("field", "set"):
        named = ("preschool",)  # the one stage that is also a grade, which a list of stages must not lose
    if len(named) == 1:
        result.stage = named[0]
        reasons["stage"] = Reason(stage.source, stage.found.words)
        if result.stage == "preschool":
            result.grades = (0,)
            reasons["grades"] = reasons["stage"]


def _within(system: System, stages: tuple[str, ...], years: Grades) -> Grades:
    """Years counted within a stage. Under both 初中 and 高中, 一年级 could be either, so it is neither."""
    readings = {system.within(stage, years) for stage in stages}
    if len(readings) == 1:
        return readings.pop()
    return years if "primary" in stages else ()
