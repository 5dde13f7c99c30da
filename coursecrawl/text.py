"""Small text helpers that every layer shares."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# Not allowed in XML 1.0 or PostgreSQL text, or able to drive a terminal; and invisible spacing marks.
_UNWANTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNWANTED.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a space in front, that offers the nearest known word; or nothing."""
    nearest = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""
