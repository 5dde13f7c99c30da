"""Text as the units that are indexed and searched: single Chinese characters, word stems and numbers.

A Chinese word is a phrase of its characters, so no word segmenter can lose a result.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from coursecrawl.normalize.folding import fold, unaccented
from coursecrawl.normalize.stemming import stem

Phrase = tuple[str, ...]

BREAK = "¦"
"""A unit that no phrase contains. It keeps 分数 from being found in 部分，数学."""

_LONGEST_UNIT = 40
_BREAKS = frozenset("，。、；：！？｡､" + BREAK)
_UNSPACED = "\u3005-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LETTER = f"[^ 0-9+#'{BREAK}{_UNSPACED}]"
_WORD = re.compile(rf"(?=[^ {BREAK}{_UNSPACED}])(?:c\+\+|[cf]#|{_LETTER}+(?:'s(?!{_LETTER}))?|[0-9]+|.)")
_SYMBOLIC = {"c++": "cplusplus", "c#": "csharp", "f#": "fsharp", "+": "", "#": "", "'": ""}
# Vietnamese writes these syllables either way: Địa lí, Địa lý.
_I_OR_Y = {f"{onset}y": f"{onset}i" for onset in ("h", "k", "l", "m", "s", "t", "qu")}
# OpenCC leaves these, since they are simplified characters too.
_VARIANTS = {"著": "着", "覆": "复", "藉": "借", "瞭": "了", "’": "'", "ð": "d", "Ð": "d", "♯": "#"}


class _Characters(dict[int, str]):
    """Folds one character at a time, so that a part of a text always folds as it does within the whole."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _BREAKS:
            folded = f" {BREAK}"
        elif unicodedata.category(character) == "Cf":
            folded = ""  # soft hyphens and joiners stand inside words
        else:
            plain = unicodedata.normalize("NFC", unaccented(fold(_VARIANTS.get(character, character)) or " "))
            folded = "".join(map(_spaced, plain))
        self[code] = folded
        return folded


def _spaced(character: str) -> str:
    if not (character.isalnum() or character in "+#'"):
        return " "
    return f" {character}" if _IS_UNSPACED.match(character) else character


_CHARACTERS = _Characters()


@lru_cache(100_000)
def _unit(word: str) -> str:
    if word in _SYMBOLIC:
        return _SYMBOLIC[word]
    word = word.removesuffix("'s")[:_LONGEST_UNIT]
    return _I_OR_Y.get(word) or stem(word)


def spaced_units(text: str) -> str:
    """The units, with one or more spaces between them."""
    return _WORD.sub(lambda word: f" {_unit(word[0])} ", text.translate(_CHARACTERS))


def phrases(text: str) -> list[Phrase]:
    return [tuple(units) for part in spaced_units(text).split(BREAK) if (units := part.split())]


def located_units(text: str) -> Iterator[tuple[str, int, int]]:
    """Each unit, with its start and end in the text."""
    folded = [_CHARACTERS[ord(character)] for character in text]
    origins = [place for place, characters in enumerate(folded) for _ in characters] + [len(text)]
    for found in re.finditer(f"{_WORD.pattern}|[^ ]", "".join(folded)):
        if unit := _unit(found[0]):
            # Up to the next folded character, so that a combining accent stays with its letter.
            yield unit, origins[found.start()], max(origins[found.end() - 1] + 1, origins[found.end()])
