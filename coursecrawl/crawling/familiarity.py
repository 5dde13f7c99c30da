"""Whether new resources speak of the same things as a site's stored ones."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from coursecrawl.items import Raw

MAX_TEXT = 300
ENOUGH_RESOURCES = 10

_WORDS = re.compile(r"([\u3400-\u9fff]+)|[^\W\d_\u3400-\u9fff]{4,}")


def are_unrelated(stored: Sequence[Raw], finds: Sequence[Raw]) -> bool:
    """The measure is how many words the site's own resources share with each other."""
    if len(stored) < ENOUGH_RESOURCES or not finds:
        return False
    usual = _known_share(stored[::2], _words(stored[1::2]))
    return usual >= 0.2 and _known_share(finds, _words(stored)) < usual / 4


def _known_share(resources: Sequence[Raw], vocabulary: set[str]) -> float:
    each = [_words([raw]) for raw in resources]
    return sum(len(words & vocabulary) for words in each) / max(1, sum(map(len, each)))


def _words(resources: Iterable[Raw]) -> set[str]:
    """Pairs of characters stand for Chinese words."""
    words: set[str] = set()
    for raw in resources:
        for match in _WORDS.finditer(f"{raw['title']} {raw.get('description', '')}"[:MAX_TEXT].casefold()):
            words.update(map("".join, pairwise(match[1])) if match[1] else [match[0]])
    return words
