"""Numbers as grades are written with them, alone or in lists and ranges."""

import re
from functools import lru_cache
from itertools import pairwise

from coursecrawl.normalize.folding import LETTER
from coursecrawl.normalize.systems import Grades

HAN_NUMBER = "(?:十[一二]?|[一二三四五六七八九])"
RANGE_WORD = "-|至|到|to|through|thru|đến|den|tới"
CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
ORDINALS += ["eleventh", "twelfth"]
VIETNAMESE = ["một", "hai", "ba", "bốn", "năm", "sáu", "bảy", "tám", "chín", "mười", "mười một", "mười hai"]
KINDERGARTEN = "pre ?k(?:indergarten)?|kindergarten|kinder|[pt]k|kg|k"

_VALUES = {
    word: number
    for words in (CARDINALS, ORDINALS, VIETNAMESE, [*"一二三四五六七八九十", "十一", "十二"])
    for number, word in enumerate(words, 1)
} | {"mot": 1, "bon": 4}
_WORDS = "|".join(sorted((word for word in _VALUES if word < "\u3400"), key=len, reverse=True))
_PIECE = re.compile(
    rf"(\d+)(?:st|nd|rd|th)?|({HAN_NUMBER})|([-至到])"
    rf"|(?<![{LETTER}])(?:({_WORDS})|({KINDERGARTEN})|({RANGE_WORD}))(?![{LETTER}])"
)


@lru_cache(1024)
def numbers_in(text: str) -> Grades:
    """The numbers of a list such as `K, 1, 3-5` in their order, with ranges filled in."""
    numbers: list[int] = []
    ranging = False
    for digits, han, dash, word, _, range_word in _PIECE.findall(text):
        if dash or range_word:
            ranging = bool(numbers)
            continue
        number = min(int(digits[:4]), 99) if digits else _VALUES.get(han or word, 0)
        if ranging:
            numbers.extend(range(numbers[-1] + 1, number))
        numbers.append(number)
        ranging = False
    return tuple(numbers)


@lru_cache(1024)
def rising(numbers: Grades) -> Grades:
    """The list for as long as it rises: in `lớp 5, 2 đề` the 2 is something else."""
    end = next((index for index, (a, b) in enumerate(pairwise(numbers), 1) if b < a), len(numbers))
    return tuple(dict.fromkeys(numbers[:end]))
