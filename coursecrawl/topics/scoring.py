"""How much of a resource is about a topic.

A field's TF-IDF vector has one axis for the topic, which all of the lexicon's terms share, and one for each other word.
Its cosine with the topic is thus not lowered by the terms that it lacks, however large the lexicon is.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import log, sqrt
from typing import Any

from coursecrawl.items import Raw
from coursecrawl.topics.lexicon import TopicLexicon, TopicTerm
from coursecrawl.topics.rarity import Rarity

# Together, these let one term in a title of ordinary length suffice: many descriptions say nothing of the subject.
DEFAULT_THRESHOLD = 0.15
FIELD_WEIGHTS = {"title": 0.5, "keywords and description": 0.3, "body": 0.2}
_TERMS_EXPLAINED = 12


@dataclass(slots=True)
class FieldScore:
    name: str
    cosine: float
    weight: float
    """Its share among the fields that the resource has."""
    counts: dict[TopicTerm, int]
    values: dict[TopicTerm, float]
    """Each term's weight × TF × IDF."""
    others: Counter[str]


@dataclass(slots=True)
class Score:
    total: float
    on_topic: bool
    categories: tuple[str, ...]
    """Empty when the resource is off topic."""
    topic: str
    threshold: float
    fields: list[FieldScore]


class Scorer:
    def __init__(
        self, lexicon: TopicLexicon, threshold: float | None = None, statistics: Mapping[str, Any] | None = None
    ) -> None:
        self.lexicon = lexicon
        self.threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        self._rarity = Rarity(statistics or {})

    def score(self, raw: Raw) -> Score:
        about = f"{raw.get('keywords') or ''} | {raw.get('description') or ''}"
        texts = zip(FIELD_WEIGHTS.items(), (raw.get("title"), about, raw.get("body")), strict=True)
        measured = [self._measure(text, name, weight) for (name, weight), text in texts if text]
        fields = [field for field in measured if field.counts or field.others]
        present = sum(field.weight for field in fields)
        for field in fields:
            field.weight /= present
        # Rounded as it is shown, so that the verdict never contradicts the figures.
        total = round(sum(field.weight * field.cosine for field in fields), 3)
        on_topic = total >= self.threshold
        categories = self._categories(fields) if on_topic else ()
        return Score(total, on_topic, categories, self.lexicon.name, self.threshold, fields)

    def score_text(self, text: str) -> float:
        """The cosine of one text, from 0 to 1."""
        return self._measure(text).cosine

    def _measure(self, text: str, name: str = "", weight: float = 1) -> FieldScore:
        counts, others = self.lexicon.count(text)
        values = {term: term.weight * (1 + log(n)) * self._rarity.of_term(term.key) for term, n in counts.items()}
        along = sum(values.values())
        cosine = along / sqrt(along**2 + self._rarity.squared_length(others)) if along else 0.0
        return FieldScore(name, cosine, weight, counts, values, others)

    def _categories(self, fields: list[FieldScore]) -> tuple[str, ...]:
        """Those that give at least half as much of the score as the leading one, or reach the threshold alone."""
        shares: dict[str, float] = {}
        for field in fields:
            along = sum(field.values.values())
            for term, value in field.values.items():
                for category in term.categories:
                    shares[category] = shares.get(category, 0) + field.weight * field.cosine * value / along
        enough = min(self.threshold, max(shares.values(), default=0) / 2)
        return tuple(name for name in self.lexicon.categories if name in shares and shares[name] >= enough)


def explain(score: Score) -> list[str]:
    verdict = "on topic" if score.on_topic else "off topic"
    lines = [f"{score.topic}: {verdict}, score {score.total:.3f}, threshold {score.threshold:g}"]
    for field in score.fields:
        terms = sorted(field.values, key=field.values.__getitem__, reverse=True)
        shown = [_describe(term, field) for term in terms[:_TERMS_EXPLAINED]]
        if hidden := len(terms) - len(shown):
            shown.append(f"and {hidden} more")
        lines.append(
            f"{field.name}: cosine {field.cosine:.3f} × weight {field.weight:.3g}; {', '.join(shown) or 'no terms'}"
        )
    if score.categories:
        lines.append(f"categories: {', '.join(score.categories)}")
    return lines


def _describe(term: TopicTerm, field: FieldScore) -> str:
    times = f" ({field.counts[term]} times)" if field.counts[term] > 1 else ""
    return f"{term.text} {field.values[term]:.1f}{times}"
