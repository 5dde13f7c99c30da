"""Trying candidates with the crawl's own extractor, the most promising first."""

import heapq
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from pydantic import ValidationError

from coursecrawl.errors import UserError
from coursecrawl.extract.fields import JOINERS, PROSE_FIELDS, FieldReader, find_texts
from coursecrawl.extract.scopes import Scope, Wanted
from coursecrawl.learn.fields.cuts import Candidate, cuts
from coursecrawl.learn.fields.places import Places
from coursecrawl.learn.fields.samples import Sample, Value
from coursecrawl.learn.fields.selectors import Namer
from coursecrawl.rules.fields import Finder
from coursecrawl.text import comparable

MAX_TRIALS = 2_500
MAX_MATCHES = 8

Outcome = tuple[bool | None, ...]
"""For each example: True if a finder gives its value, False if it gives another, None if it gives nothing."""


class Trial(NamedTuple):
    cost: float
    keys: dict[str, Any]
    outcome: Outcome


class Search:
    def __init__(self, name: str, samples: Sequence[Sample], others: Sequence[Scope]) -> None:
        self._name = name
        self._samples = samples
        self._others = others
        self._namer = Namer(name, [sample.text for sample in samples if sample.parts])
        self._wanted = Wanted(prose=name in PROSE_FIELDS)
        self._waiting: list[tuple[float, int, dict[str, Any]]] = []
        self._order = count()
        self._cuts: dict[tuple[str, str], list[Candidate]] = {}

    def run(self, seconds: float) -> list[Trial]:
        """For each outcome that has a right value, the cheapest finder."""
        # An example whose value is nowhere on its page must not keep the search going.
        is_possible = [self._add(self._proposals(sample)) for sample in self._samples]
        deadline = time.process_time() + seconds
        best: dict[Outcome, Trial] = {}
        tried: set[str] = set()
        bound = math.inf
        while self._waiting and len(tried) < MAX_TRIALS and time.process_time() < deadline:
            cost, _, keys = heapq.heappop(self._waiting)
            if cost >= bound:
                break
            if repr(keys) in tried:
                continue
            tried.add(repr(keys))
            trial = self._try(cost, keys)
            if trial and (trial.outcome not in best or trial.cost < best[trial.outcome].cost):
                best[trial.outcome] = trial
                results = zip(self._samples, is_possible, trial.outcome, strict=True)
                if all(got or not possible if sample.parts else got is None for sample, possible, got in results):
                    bound = min(bound, trial.cost)
        return list(best.values())

    def _add(self, candidates: Iterable[Candidate]) -> bool:
        before = len(self._waiting)
        for cost, keys in candidates:
            heapq.heappush(self._waiting, (cost, next(self._order), keys))
        return len(self._waiting) > before

    def _proposals(self, sample: Sample) -> Iterator[Candidate]:
        if not sample.parts:
            return
        places = Places(sample.study.scope, sample.study.outline, self._namer)
        if sample.is_link:
            for part in dict.fromkeys((sample.parts[0], sample.parts[-1])):
                yield from places.of_link(part)
            return
        whole = list(places.of_text(sample.text))
        yield from whole
        first, *rest = sample.text.split(sample.joiner.strip() or sample.joiner)
        if rest and (self._name in JOINERS or not whole):
            joined = {} if self._name in JOINERS else {"all": True}
            yield from (Candidate(cost + 0.1, keys | joined) for cost, keys in places.of_text(first.strip()))

    def _try(self, cost: float, keys: dict[str, Any]) -> Trial | None:
        try:
            finder = Finder.model_validate(keys)
            reader = FieldReader({self._name: [finder]})
            values = [reader.value(self._name, finder, sample.study.scope) for sample in self._samples]
            outcome = tuple(
                s.is_right(value) if value else None for s, value in zip(self._samples, values, strict=True)
            )
            if False in outcome:
                self._add(Candidate(cost + more, keys | cut) for more, cut in self._narrowings(finder, values, outcome))
            if True not in outcome:
                return None
            elsewhere = [reader.value(self._name, finder, scope) for scope in self._others]
            return Trial(cost + self._doubt(finder, values, outcome) + _doubt_from(elsewhere, values), keys, outcome)
        except (ValidationError, UserError):
            # A page's odd name made no valid selector, or a regex was too slow on it.
            return None

    def _narrowings(self, finder: Finder, values: list[Value | None], outcome: Outcome) -> Iterator[Candidate]:
        """Further keys for a finder that gives more than the value."""
        if finder.regex or finder.between or finder.all is not None:
            return
        for sample, value, is_right in zip(self._samples, values, outcome, strict=True):
            if is_right is not False or not sample.parts:
                continue
            if self._name in JOINERS or self._name == "downloads":
                yield Candidate(0.3, {"all": False})
            wanted = sample.parts[0] if sample.is_link else sample.text
            for number, text in enumerate(self._texts(finder, sample)):
                if comparable(wanted) in comparable(text):
                    if (wanted, text) not in self._cuts:
                        self._cuts[wanted, text] = [cut for cut in cuts(wanted, text) if self._is_general(cut)]
                    more = 0.5 * bool(number) + min(len(text) / 500, 1)
                    for cost, cut in self._cuts[wanted, text]:
                        # A JSON path reads what `between` leaves, not the other way round.
                        if not (finder.json_path and "between" in cut):
                            yield Candidate(cost + more, cut)
                            if self._name in JOINERS and value != text:
                                yield Candidate(cost + more + 0.1, cut | {"all": False})
                    break

    def _is_general(self, cut: Candidate) -> bool:
        return not self._namer.gives_away(" ".join(cut.keys.get("between", ())) or cut.keys["regex"])

    def _texts(self, finder: Finder, sample: Sample) -> list[str]:
        return list(islice(find_texts(finder, sample.study.scope, self._wanted), MAX_MATCHES))

    def _doubt(self, finder: Finder, values: list[Value | None], outcome: Outcome) -> float:
        """What speaks against a finder although it is right."""
        doubts = [0.0]
        for sample, value, is_right in zip(self._samples, values, outcome, strict=True):
            if not is_right or sample.is_link:
                continue
            doubt = 1.5 * ("".join(str(value).split()) != "".join(sample.text.split()))
            texts = self._texts(finder, sample)
            if texts[:1] == [value] and len(rivals := set(texts)) > 1:
                doubt += 0.3 + 0.3 * math.log2(len(rivals))
            # Another field's label would end a labelled value at such a colon.
            doubts.append(doubt + 0.5 * bool(finder.label and ": " in sample.text.replace("：", ": ")))
        return max(doubts)


def _doubt_from(elsewhere: list[Value | None], values: list[Value | None]) -> float:
    """A finder should find something on the site's other pages, and not always the same."""
    if not elsewhere:
        return 0
    is_fixed = len({str(value) for value in (*values, *elsewhere) if value}) == 1
    return 2 * sum(not value for value in elsewhere) / len(elsewhere) + 0.8 * is_fixed
