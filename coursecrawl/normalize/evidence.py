"""Weighing what a resource's fields, listing, title, breadcrumb and keywords say."""

from dataclasses import dataclass

from coursecrawl.items import Normalized
from coursecrawl.normalize.lexicon import OTHER
from coursecrawl.normalize.subjects import BRANCH, NAMED, SCIENCES, STRAND
from coursecrawl.normalize.systems import Grades, System
from coursecrawl.normalize.text_reader import Found, TextReading

NOTICE = "notice"
"""The kind that is filed under no grade or subject."""
_STATED = ("field", "set")
_LEAVING_EXAM = "leaving"
"""Revision rounds and mock papers are for the exam that ends their stage, in its last grade."""
_EXAM_OF_GRADE: dict[Grades, str] = {(9,): "zhongkao", (12,): "gaokao"}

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
    """The facets, and the reason for each by its name in Normalized."""
    claims: dict[str, list[_Claim]] = {}
    for order, (source, reading) in enumerate(evidence):
        for facet, found in reading.items():
            claims.setdefault(facet, []).append(_Claim(order, source, found))
    result = Normalized()
    reasons: dict[str, Reason] = {}
    for facet in ("kind", "edition", "volume"):
        if facet in claims and (claim := _kind(claims[facet]) if facet == "kind" else _firmest(claims[facet])):
            setattr(result, facet, claim.found.value)
            reasons[facet] = Reason(claim.source, claim.found.words)
    if result.kind != NOTICE:
        if "grade" in claims or "stage" in claims:
            _decide_level(result, reasons, claims.get("grade", []), claims.get("stage", []), system)
        if "subject" in claims:
            _decide_subjects(result, reasons, _firmest(claims["subject"]))
        if "exam" in claims:
            _decide_exam(result, reasons, claims["exam"], system)
    result.decided_by = {name: reason.source for name, reason in reasons.items()}
    return result, reasons


def _firmest(claims: list[_Claim]) -> _Claim:
    """The first claim, unless it is a mere hint in the title that the breadcrumb contradicts more firmly."""
    first = claims[0]
    if len(claims) > 1 and first.source == "title" and first.found.rank < NAMED - 1:
        needed = BRANCH if first.found.rank == STRAND else NAMED - 1
        for claim in claims:
            if claim.source == "breadcrumb" and claim.found.rank >= needed and claim.found.value != first.found.value:
                return claim
    return first


def _kind(claims: list[_Claim]) -> _Claim | None:
    """Sites put teaching material among their news too, and tag it so."""
    if len(claims) == 1:
        return None if claims[0].source == "keywords" and claims[0].found.value == NOTICE else claims[0]
    others = [each for each in claims if each.found.value != NOTICE or each.source not in ("keywords", "breadcrumb")]
    return _firmest(others or claims)


def _decide_subjects(result: Normalized, reasons: dict[str, Reason], claim: _Claim) -> None:
    subjects, rank = tuple(subject for subject in claim.found.value if subject != OTHER), claim.found.rank
    # A topic of physics, chemistry or biology is plain science in a primary school, and only there.
    if subjects and rank <= BRANCH and subjects[0] in SCIENCES and result.stage in ("preschool", "primary"):
        subjects = ("science",)
    elif subjects == ("science",) and rank == STRAND and result.stage in ("senior", "higher"):
        subjects = subjects if claim.source in (*_STATED, "section") else ()
    if subjects:
        result.subjects, reasons["subjects"] = subjects, Reason(claim.source, claim.found.words)


def _decide_exam(result: Normalized, reasons: dict[str, Reason], claims: list[_Claim], system: System) -> None:
    """Sites add an exam's name to the keywords of anything."""
    named = sorted(
        (each for each in claims if each.source != "keywords"),
        key=lambda each: (each.found.rank < NAMED, each.found.value == _LEAVING_EXAM),
    )
    if not named:
        return
    exam = named[0].found.value
    if exam == _LEAVING_EXAM:
        exam = _EXAM_OF_GRADE.get(result.grades) if system.name.startswith("cn") else None
    elif named[0].found.rank < NAMED and result.grades != (system.grade_of_exam(exam),):
        exam = None
    if exam:
        result.exam, reasons["exam"] = exam, Reason(named[0].source, named[0].found.words)
        grade = None if result.grades else system.grade_of_exam(exam)
        result.exam_grade = grade if not result.stage or grade in system.possible(result.stage) else None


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
