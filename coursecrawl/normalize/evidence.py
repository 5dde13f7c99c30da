"""Weighing what a resource's fields, listing, title, breadcrumb and keywords say."""

from dataclasses import dataclass

from coursecrawl.items import Normalized
from coursecrawl.normalize.lexicon import OTHER
from coursecrawl.normalize.subjects import BRANCH, NAMED, SCIENCES
from coursecrawl.normalize.systems import Grades, System
from coursecrawl.normalize.text_reader import Found, TextReading

_STATED = ("field", "set")

FilingEvidence = list[tuple[str, TextReading]]
"""(source, reading), strongest first."""


@dataclass(slots=True)
class Reason:
    source: str
    words: str


@dataclass(slots=True)
class _Claim:
    order: int
    source: str
    found: Found


def decide(evidence: FilingEvidence, system: System) -> tuple[Normalized, dict[str, Reason]]:
    """The six facets, and the reason for each by its name in Normalized."""
    claims: dict[str, list[_Claim]] = {}
    for order, (source, reading) in enumerate(evidence):
        for facet, found in reading.items():
            claims.setdefault(facet, []).append(_Claim(order, source, found))
    result = Normalized()
    reasons: dict[str, Reason] = {}
    if "grade" in claims or "stage" in claims:
        _decide_level(result, reasons, claims.get("grade", []), claims.get("stage", []), system)
    for facet in ("subject", "kind", "edition", "volume", "exam"):
        if facet not in claims:
            continue
        claim = _firmest(claims[facet])
        source, found = claim.source, claim.found
        if facet != "subject":
            setattr(result, facet, found.value)
            reasons[facet] = Reason(source, found.words)
        elif subjects := tuple(subject for subject in found.value if subject != OTHER):
            # A topic of physics, chemistry or biology is plain science in a primary school.
            early = found.rank <= BRANCH and subjects[0] in SCIENCES and result.stage in ("preschool", "primary")
            result.subjects = ("science",) if early and source not in _STATED else subjects
            reasons["subjects"] = Reason(source, found.words)
    if result.exam and not result.grades:
        result.exam_grade = {"zhongkao": 9, "gaokao": 12}.get(result.exam)
    result.decided_by = {name: reason.source for name, reason in reasons.items()}
    return result, reasons


def _firmest(claims: list[_Claim]) -> _Claim:
    """The first claim, unless it is a mere hint in the title that the breadcrumb contradicts by name."""
    first = claims[0]
    if len(claims) > 1 and first.source == "title" and first.found.rank < NAMED - 1:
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
    if grades and stage:
        _reconcile(result, reasons, grades[0], stage, stages, system)
    elif grades:
        result.grades = grades[0].found.value
        reasons["grades"] = Reason(grades[0].source, grades[0].found.words)
    if result.grades:
        if not result.stage and (implied := system.stage_of(result.grades)):
            result.stage, reasons["stage"] = implied, reasons["grades"]
    elif stage:
        named = stage.found.value
        # The one stage that is also a grade, which a field's list of stages must not lose.
        if named == ("preschool",) or ("preschool" in named and stage.source in _STATED):
            result.grades, result.stage = (0,), "preschool"
            reasons["grades"] = reasons["stage"] = Reason(stage.source, stage.found.words)
        elif len(named) == 1:
            result.stage, reasons["stage"] = named[0], Reason(stage.source, stage.found.words)


def _reconcile(
    result: Normalized, reasons: dict[str, Reason], grade: _Claim, stage: _Claim, stages: list[_Claim], system: System
) -> None:
    """Read the grade in the light of the stage, and keep the stage where the two fit."""
    numbers, words = grade.found.value, grade.found.words
    if grade.found.relative:
        # A stage named in the same text speaks for this grade more directly than any other.
        own = next((one for one in stages if one.order == grade.order and one.found.rank >= NAMED), stage)
        if (numbers := _within(system, own.found.value, numbers)) != grade.found.value:
            words += f" in {own.found.words}"
    fitting = [name for name in stage.found.value if not system.possible(name).isdisjoint(numbers)]
    overruled = not fitting and stage.source in _STATED and stage.source != grade.source and stage.order < grade.order
    if not numbers or overruled:
        return
    result.grades, reasons["grades"] = numbers, Reason(grade.source, words)
    told = stage.order <= grade.order or fitting != [system.stage_of(grade.found.value)]
    if told and len(fitting) == 1 and system.possible(fitting[0]).issuperset(numbers):
        result.stage, reasons["stage"] = fitting[0], Reason(stage.source, stage.found.words)


def _within(system: System, stages: tuple[str, ...], years: Grades) -> Grades:
    """Years counted within a stage. Under both 初中 and 高中, 一年级 could be either, so it is neither."""
    readings = {system.within(stage, years) for stage in stages}
    if len(readings) == 1:
        return readings.pop()
    return years if "primary" in stages else ()
