"""The finders for one field, learned from pages and the values wanted from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from coursecrawl.extract.scopes import Document
from coursecrawl.learn.fields.samples import ExamplePage, ExampleValue, study
from coursecrawl.learn.fields.search import Search, Trial

SECONDS_PER_FIELD = 0.6
MAX_OTHERS = 8
ALTERNATIVE_COST = 2.5


class LearnedField(NamedTuple):
    finders: list[str | dict[str, Any]]
    """As they stand in a rule. Empty if the field cannot be learned."""
    missed: list[tuple[int, str]]
    """For each example that is not reproduced, its index and the nearest text on its page."""


def learn_field(
    name: str, examples: Sequence[tuple[Document, ExampleValue]], others: Sequence[Document] = ()
) -> LearnedField:
    """An empty value says that its page has none. `others` are like pages without values, which break ties."""
    samples = [ExamplePage(name, document, value) for document, value in examples]
    trials = Search(name, samples, [study(other).scope for other in others[:MAX_OTHERS]]).run(SECONDS_PER_FIELD)
    # Covering is greedy, so it starts from each trial in turn: two labels may beat the one path that fits all.
    covers = [_cover([first], trials, samples) for first in trials]
    chosen = min(covers, key=lambda cover: _rank(cover, samples), default=[])
    return LearnedField(
        [trial.keys["css"] if list(trial.keys) == ["css"] else trial.keys for trial in chosen],
        [(index, samples[index].nearest()) for index in _missed(chosen, samples)],
    )


def _cover(chosen: list[Trial], trials: list[Trial], samples: list[ExamplePage]) -> list[Trial]:
    """Add the alternative that gets most further examples right, for as long as there is one."""
    while missed := _missed(chosen, samples):
        longer = ([*chosen[:at], trial, *chosen[at:]] for trial in trials for at in (len(chosen), 0))
        best = min(longer, key=lambda cover: _rank(cover, samples))
        if len(_missed(best, samples)) >= len(missed):
            break
        chosen = best
    return chosen


def _rank(cover: list[Trial], samples: list[ExamplePage]) -> tuple[int, float]:
    return len(_missed(cover, samples)), sum(trial.cost + ALTERNATIVE_COST for trial in cover)


def _missed(cover: list[Trial], samples: list[ExamplePage]) -> list[int]:
    def is_right(index: int) -> bool:
        given = (trial.outcome[index] for trial in cover if trial.outcome[index] is not None)
        return bool(next(given, not samples[index].parts))

    return [index for index in range(len(samples)) if not is_right(index)]
