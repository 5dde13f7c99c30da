"""Trying candidates with the crawl's own extractor, the most promising first."""

import heapq
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from pydantic import ValidationError

from coursecrawl.errors import UserError
from coursecrawl.extract.fields import JOINERS, LINK_FIELDS, PROSE_FIELDS, FieldReader, find_texts
from coursecrawl.extract.scopes import Scope, Wanted
from coursecrawl.learn.fields.cuts import FinderCandidate, cuts
from coursecrawl.learn.fields.places import Places
from coursecrawl.learn.fields.samples import ExamplePage, ExampleValue
from coursecrawl.learn.selectors import Namer
from coursecrawl.rules.fields import Finder
from coursecrawl.text import comparable

MAX_TRIALS = 2_500
MAX_MATCHES = 8
MAX_COST_OF_LONE = 3.5

_PLURAL_FIELDS = frozenset((*JOINERS, *LINK_FIELDS, "author"))

ExampleMatches = tuple[bool | None, ...]
"""For each example: True if a finder gives its value, False if it gives another, None if it gives nothing."""


class Trial(NamedTuple):
    cost: float
    keys: dict[str, Any]
    outcome: ExampleMatches


class Search:
    def __init__(self, name: str, samples: Sequence[ExamplePage], others: Sequence[Scope]) -> None:
        self._name = name
        self._samples = samples
        self._others = others
        self._namer = Namer(name, [sample.text for sample in samples if sample.parts])
        self._wanted = Wanted(prose=name in PROSE_FIELDS)
        self._waiting: list[tuple[float, int, dict[str, Any]]] = []
        self._order = count()
        self._cuts: dict[tuple[str, str], list[FinderCandidate]] = {}

    def run(self, seconds: float) -> list[Trial]:
        """For each outcome that has a right value, the cheapest finder."""
        # An example whose value is nowhere on its page must not keep the search going.
        proposals = [list(self._proposals(sample)) for sample in self._samples]
        is_possible = list(map(bool, proposals))
        self._add(_pooled(proposals))
        deadline = time.thread_time() + seconds
        best: dict[ExampleMatches, Trial] = {}
        tried: set[str] = set()
        bound = math.inf
        while self._waiting and len(tried) < MAX_TRIALS and time.thread_time() < deadline:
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

    def _add(self, candidates: Iterable[FinderCandidate]) -> None:
        for cost, keys in candidates:
            heapq.heappush(self._waiting, (cost, next(self._order), keys))

    def _proposals(self, sample: ExamplePage) -> Iterator[FinderCandidate]:
        if not sample.parts:
            return
        places = Places(sample.study.scope, sample.study.outline, self._namer, self._name not in _PLURAL_FIELDS)
        if sample.is_link:
            for part in dict.fromkeys((sample.parts[0], sample.parts[-1])):
                yield from places.of_link(part)
            return
        whole = list(places.of_text(sample.text))
        yield from whole
        first, *rest = sample.parts if sample.parts[1:] else sample.text.split(sample.joiner.strip(" "))
        if rest and (self._name in JOINERS or not whole):
            for cost, keys in places.of_text(first.strip()):
                yield FinderCandidate(cost + 0.1, keys)
                yield FinderCandidate(cost + 0.2, keys | {"all": True})

    def _try(self, cost: float, keys: dict[str, Any]) -> Trial | None:
        try:
            finder = Finder.model_validate(keys)
            reader = FieldReader({self._name: [finder]})
            values = [reader.value(self._name, finder, sample.study.scope) for sample in self._samples]
            outcome = tuple(
                s.is_right(value) if value else None for s, value in zip(self._samples, values, strict=True)
            )
            if False in outcome:
                self._add(
                    FinderCandidate(cost + more, keys | cut) for more, cut in self._narrowings(finder, values, outcome)
                )
            if True not in outcome or self._is_coincidence(cost, finder, outcome):
                return None
            elsewhere = [reader.value(self._name, finder, scope) for scope in self._others]
            return Trial(cost + self._doubt(finder, values, outcome) + _doubt_from(elsewhere, values), keys, outcome)
        except (ValidationError, UserError):
            # A page's odd name made no valid selector, or a regex was too slow on it.
            return None

    def _is_coincidence(self, cost: float, finder: Finder, outcome: ExampleMatches) -> bool:
        """Some path or link text always fits one page. That has learned nothing about the next."""
        is_lone = outcome.count(True) == 1 and sum(bool(sample.parts) for sample in self._samples) > 1
        return is_lone and (cost > MAX_COST_OF_LONE or bool(finder.link_text))

    def _narrowings(
        self, finder: Finder, values: list[ExampleValue | None], outcome: ExampleMatches
    ) -> Iterator[FinderCandidate]:
        """Further keys for a finder that gives more than the value."""
        if finder.regex or finder.between or finder.all is not None:
            return
        for sample, value, is_right in zip(self._samples, values, outcome, strict=True):
            if is_right is not False or not sample.parts:
                continue
            if self._name in JOINERS or self._name == "downloads":
                yield FinderCandidate(0.3, {"all": False})
            wanted = sample.parts[0] if sample.is_link else sample.text
            for number, text in enumerate(self._texts(finder, sample)):
                if comparable(wanted) in comparable(text):
                    if (wanted, text) not in self._cuts:
                        self._cuts[wanted, text] = [cut for cut in cuts(wanted, text) if self._is_general(cut)]
                    more = 0.3 + 0.5 * bool(number) + min((len(text) - len(wanted)) / 300, 1.5)
                    for cost, cut in self._cuts[wanted, text]:
                        # A JSON path reads what `between` leaves, not the other way round.
                        if not (finder.json_path and "between" in cut):
                            yield FinderCandidate(cost + more, cut)
                            if self._name in JOINERS and value != text:
                                yield FinderCandidate(cost + more + 0.1, cut | {"all": False})
                    break

    def _is_general(self, cut: FinderCandidate) -> bool:
        return not self._namer.gives_away(" ".join(cut.keys.get("between", ())) or cut.keys["regex"])

    def _texts(self, finder: Finder, sample: ExamplePage) -> list[str]:
        return list(islice(find_texts(finder, sample.study.scope, self._wanted), MAX_MATCHES))

    def _doubt(self, finder: Finder, values: list[ExampleValue | None], outcome: ExampleMatches) -> float:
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


def _pooled(proposals: list[list[FinderCandidate]]) -> Iterator[FinderCandidate]:
    """What several pages propose belongs to the template; what only one does may be that page's content."""
    support = Counter(key for candidates in proposals for key in {repr(keys) for _, keys in candidates})
    most = max(support.values(), default=1)
    for candidates in proposals:
        for cost, keys in candidates:
            yield FinderCandidate(cost + 2 * (1 - support[repr(keys)] / most), keys)


def _doubt_from(elsewhere: list[ExampleValue | None], values: list[ExampleValue | None]) -> float:
    """A finder should find something on the site's other pages, and not always the same."""
    if not elsewhere:
        return 0
    is_fixed = len({str(value) for value in (*values, *elsewhere) if value}) == 1
    return 2 * sum(not value for value in elsewhere) / len(elsewhere) + 0.8 * is_fixed
