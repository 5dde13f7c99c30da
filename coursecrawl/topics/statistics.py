"""The document frequencies of a site's resources."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from coursecrawl.items import Raw
from coursecrawl.topics.lexicon import TopicLexicon
from coursecrawl.topics.rarity import RARE_SHARE
from coursecrawl.topics.scoring import Scorer

MAX_WORDS = 2000


def gather(lexicon: TopicLexicon, raws: Iterable[Raw]) -> dict[str, Any]:
    """What `Scorer` takes as statistics, ready for JSON.

    A term is counted only where it occurs off topic: being common on a site that is about the topic is no fault.
    """
    scorer = Scorer(lexicon)
    documents = 0
    terms: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for raw in raws:
        score = scorer.score(raw)
        documents += 1
        words.update({word for field in score.fields for word in field.others})
        if not score.on_topic:
            terms.update({term.key for field in score.fields for term in field.counts})
    return {"documents": documents, "terms": _common(terms, documents), "words": _common(words, documents)}


def _common(counts: Counter[str], documents: int) -> dict[str, int]:
    common = sorted((-count, word) for word, count in counts.items() if count > RARE_SHARE * documents)
    return {word: -count for count, word in common[:MAX_WORDS]}
