"""Text as the tokens in which terms are looked for."""

import re
from functools import lru_cache

from coursecrawl.normalize.folding import HAN, matchable
from coursecrawl.normalize.stemming import stem

MAX_CHARACTERS = 10_000
BREAK = ""
"""Stands for punctuation, which no phrase reaches across."""

_TOKEN = re.compile(
    # Chinese has no spaces, so each character is a token, and a space between two of them is a break.
    rf"([{HAN}]|[^\W{HAN}]+(?:\+\+|#)?)(?:'s\b)?|[^\w '-]| (?<=[{HAN}] )(?=[{HAN}])"
)


@lru_cache(maxsize=100_000)
def _token(word: str) -> str:
    return stem(word) if word.isascii() and word.isalpha() and len(word) < 30 else word


def tokens(text: str) -> list[str]:
    """English stems, Chinese characters, other words as they are, and breaks."""
    return list(map(_token, _TOKEN.findall(matchable(text[:MAX_CHARACTERS]))))
