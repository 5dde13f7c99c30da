"""Ways to take a value out of a longer text: delimiters and regexes."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from coursecrawl.learn.outline import positions
from coursecrawl.learn.patterns import escape
from coursecrawl.text import comparable

MAX_TEXT = 5_000
MAX_DELIMITER = 24

_TOKEN = re.compile(r"\s*(?:\d+|[^\W\d_]+|\S)")
_SHAPE_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[A-Za-z]+|\s+|.")
_LETTER = re.compile(r"[^\W\d_]")


class FinderCandidate(NamedTuple):
    cost: float
    keys: dict[str, Any]
    """Of a finder, or of a part of one."""


def spans(value: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the text has the value, however spaced and however wide, and not inside a longer word or number."""
    text = text[:MAX_TEXT]
    # A combining mark is folded together with its letter.
    starts = [index for index, letter in enumerate(text) if not index or not unicodedata.combining(letter)]
    clusters = list(zip(starts, [*starts[1:], len(text)], strict=False))
    folded = [comparable(text[start:end]) for start, end in clusters]
    origins = [cluster for cluster, letters in zip(clusters, folded, strict=True) for _ in letters]
    wanted = comparable(value)
    for position in positions(wanted, "".join(folded)):
        start, end = origins[position][0], origins[position + len(wanted) - 1][1]
        if not (_splits_word(text, start) or _splits_word(text, end)):
            yield start, end


def cuts(value: str, text: str) -> Iterator[FinderCandidate]:
    for start, end in islice(spans(value, text), 2):
        yield from cuts_around(text[:start], text[start:end], text[end:])


def cuts_around(before: str, value: str, after: str) -> Iterator[FinderCandidate]:
    lefts, rights = list(_left_delimiters(before)), list(_right_delimiters(after))
    opens_line, ends_line = not before.rpartition("\n")[2].strip(), not after.partition("\n")[0].strip()
    shape = _shape(value)
    if shape:
        yield FinderCandidate(1.2 if re.search(r"[^\d.,]", value) else 1.8, {"regex": shape})
    if opens_line:
        # The end of another line is mostly another value, unless it is a label.
        lefts = [(cost + 1.2 * (left[-1] not in ":："), left) for cost, left in lefts]
    for cost, left in lefts:
        if ends_line:
            yield FinderCandidate(cost + 0.3, {"between": [left, ""]})
            if not opens_line:
                yield FinderCandidate(cost + 0.8, {"regex": f".*{escape(left)}(.+)"})
        if shape:
            yield FinderCandidate(cost + 0.9, {"regex": rf"{escape(left)}\s*({shape})"})
        if len(value.split()) == 1 and after[:1].isspace():
            yield FinderCandidate(cost + 1.2, {"regex": rf"{escape(left)}\s*(\S+)"})
        for more, right in rights:
            yield FinderCandidate(cost + more + 0.3, {"between": [left, right]})
    for cost, right in rights:
        written = escape(right)
        if shape:
            yield FinderCandidate(cost + 0.9, {"regex": rf"({shape})\s*{written.lstrip()}"})
        if not before.strip():
            # The last separator, if that does it, since the value may hold one too.
            yield FinderCandidate(cost + 0.5, {"regex": f"^(.+){written}"})
            yield FinderCandidate(
                cost + (0.45 if _LETTER.search(right) else 0.6), {"regex": rf"^(.+?)(?:{written}|\n|$)"}
            )
        elif opens_line:
            yield FinderCandidate(cost + 1.0, {"regex": f"(.+?){written}"})
    if opens_line and ends_line and (line := before.count("\n")) < 6:
        yield FinderCandidate(
            1.6 + line / 5 if line else 0.7, {"regex": rf"^(?:.*\n){{{line}}}(.+)" if line else "^.+"}
        )
    if opens_line and not after.strip():
        yield FinderCandidate(1.5, {"regex": ".+$"})
    if not before.strip() and re.match(r"\s*\d", after):
        yield FinderCandidate(1.6, {"regex": r"^\D+"})
    if not after.strip() and re.search(r"\d\s*$", before):
        yield FinderCandidate(1.6, {"regex": r"\d\s*(\D+)$"})
    if len(value.split()) == 1:
        yield FinderCandidate(2.2, {"regex": r"\S+$" if before.strip() else r"^\S+"})


def _left_delimiters(before: str) -> Iterator[tuple[float, str]]:
    line = before.rstrip().rpartition("\n")[2][-MAX_DELIMITER * 2 :]
    for token in list(_TOKEN.finditer(line))[:-5:-1]:
        text = line[token.start() :].strip()
        if len(text) > MAX_DELIMITER or any(map(str.isdigit, text)):
            return
        yield _delimiter_cost(text) - 0.4 * (len(text) > 1 and text.endswith((":", "："))), text


def _right_delimiters(after: str) -> Iterator[tuple[float, str]]:
    line = after.partition("\n")[0][: MAX_DELIMITER * 2]
    for token in islice(_TOKEN.finditer(line), 3):
        text = line[: token.end()]
        if len(text) > MAX_DELIMITER or any(map(str.isdigit, text)):
            return
        yield _delimiter_cost(text.strip()), text + " " * (text[0] == line[token.end() : token.end() + 1] == " ")


def _delimiter_cost(text: str) -> float:
    """A word is a surer sign than a mark that values hold too; but each further word may belong to the example."""
    if text in ",.-:/'":
        return 0.7
    return 0.4 + len(text) / 100 + 0.15 * (len(text.split()) - 1)


def _shape(value: str) -> str | None:
    """A regex for values that are built like this one, if it is a number, a date or the like."""
    tokens = _SHAPE_TOKEN.findall(value)
    if len(tokens) > 14 or not any(token[0].isdigit() for token in tokens):
        return None
    if re.search(r"[A-Za-z]{3} +[A-Za-z]{3}", value):
        return None
    is_amount = sum(token[0].isdigit() for token in tokens) == 1
    parts = []
    for token in tokens:
        if token[0].isdigit():
            parts.append(r"\d+(?:[.,]\d+)*" if is_amount or not token.isdigit() else r"\d+")
        elif token.isascii() and token.isalpha():
            parts.append("[A-Za-z]+")
        elif token.isalpha() and token not in "年月日时時分秒页頁":
            return None
        else:
            parts.append(r"\s*" if token.isspace() else escape(token))
    return "".join(parts)


def _splits_word(text: str, index: int) -> bool:
    pair = text[max(index - 1, 0) : index + 1]
    return len(pair) == 2 and pair.isascii() and (pair.isdigit() or (pair.isalpha() and not pair[1].isupper()))
