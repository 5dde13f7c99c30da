"""School systems: which grades make up each stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from coursecrawl.normalize.builtin import grade_span, load

Grades = tuple[int, ...]
LAST_GRADE = 12


@dataclass(frozen=True)
class System:
    name: str
    stages: dict[str, Grades]
    borderline: dict[str, Grades]
    """Grades that belong to a stage only where the site says so."""
    restarts: bool
    """Whether each stage counts its years from one again."""

    def stage_of(self, grades: Sequence[int]) -> str | None:
        for stage, own in self.stages.items():
            if grades[0] in own and grades[-1] in own:
                return stage
        return None

    def grade_of_exam(self, exam: str) -> int | None:
        level = load("vocabulary")["exam_levels"].get(exam)
        return None if level is None else int(level) if level.isdecimal() else self.stages[level][-1]

    def possible(self, stage: str) -> set[int]:
        return {*self.stages.get(stage, ()), *self.borderline.get(stage, ())}

    def within(self, stage: str, years: Grades) -> Grades:
        """The grades that years of a stage stand for: the second year of senior school is grade 11."""
        own = self.stages.get(stage, ())
        if stage == "higher" and years[-1] <= 4:
            return ()
        if self.restarts and stage in ("junior", "senior") and years[0] >= 1 and years[-1] <= len(own):
            return tuple(own[year - 1] for year in years)
        return years


@cache
def school_system(name: str) -> System:
    data = load("systems")[name]
    stages, borderline = (
        {stage: grade_span(span) for stage, span in data.get(key, {}).items()} for key in ("stages", "borderline")
    )
    return System(name, stages, borderline, data.get("restarts") == "yes")
