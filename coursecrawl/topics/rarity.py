"""Inverse document frequency, on one scale whether a site has no stored resources or a great many."""

from collections.abc import Mapping
from functools import cache
from math import log
from typing import Any

from coursecrawl.normalize.folding import has_han
from coursecrawl.topics.words import tokens

RARE_SHARE = 0.1
"""A word in no more than this share of a site's resources has the full IDF of 1."""
_UNSEEN_DOCUMENTS = 50
"""Added to a site's count, so that its first few resources cannot make a word look common."""
_LOWEST = 0.3
_FUNCTION_WORDS = """
a about also an and are as at be by can for from has have how in into is it of on or our that the their these they this
to was we what which will with you your
的 了 和 与 及 是 在 有 这 为 等 之 也 就 都 把 被 并 或
và của là các những một có cho trong với được này để về từ
"""


@cache
def _function_words() -> dict[str, float]:
    return dict.fromkeys(tokens(_FUNCTION_WORDS), 0.0)


class _Squares(dict[str, float]):
    """By token, the square of its IDF."""

    def __missing__(self, token: str) -> float:
        # A Chinese word is about two characters long, so each is half of one.
        if len(token) == 1:
            return self.setdefault(token, 0.5 if has_han(token) else 1)
        return 1


class Rarity:
    def __init__(self, statistics: Mapping[str, Any]) -> None:
        documents = statistics.get("documents", 0) + _UNSEEN_DOCUMENTS
        self._terms = {key: _idf(count / documents) for key, count in statistics.get("terms", {}).items()}
        self._squares = _Squares()
        for word, count in statistics.get("words", {}).items():
            self._squares[word] *= _idf(count / documents) ** 2
        self._squares.update(_function_words())

    def of_term(self, key: str) -> float:
        return self._terms.get(key, 1)

    def squared_length(self, counts: Mapping[str, int]) -> float:
        """Of the TF-IDF vector of these tokens."""
        squares = self._squares
        return sum([squares[word] if n == 1 else squares[word] * (1 + log(n)) ** 2 for word, n in counts.items()])


def _idf(share: float) -> float:
    return max(_LOWEST, min(1, log(share) / log(RARE_SHARE)))
