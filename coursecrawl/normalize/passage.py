"""A text with the terms found in it, and the places where it mentions grades."""

import re
from dataclasses import dataclass

from coursecrawl.normalize.folding import HAN, LETTER
from coursecrawl.normalize.lexicon import Hit, Term
from coursecrawl.normalize.systems import Grades

MASK = "\ufffc"
_WORDY = re.compile(f"[{HAN}{LETTER}]")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    grades: Grades
    relative: bool = False
    """Counted within a stage that the words themselves leave open, as 二年级 is."""
    weak: bool = False
    """Counts only where nothing firmer does, as the number in Toán 7."""
    stage: str | None = None
    volume: str | None = None
    subject: str | None = None


class Passage:
    __slots__ = ("ends", "hits", "masked", "starts", "text")

    def __init__(self, text: str, hits: list[Hit]) -> None:
        self.text = text
        self.hits = hits
        self.starts: dict[int, Hit] = {}
        self.ends: dict[int, Hit] = {}
        # Traps, and grades that a user has settled, are hidden from the grammar.
        self.masked = text
        for hit in hits:
            self.starts[hit.start] = self.ends[hit.end] = hit
            for term in hit.terms:
                if term.facet == "grade" and (term.value is None or term.entry):
                    self.masked = self.masked[: hit.start] + MASK * (hit.end - hit.start) + self.masked[hit.end :]

    def says(self, facet: str, value: str) -> bool:
        return any(term.value == value and term.facet == facet for hit in self.hits for term in hit.terms)

    def inside_term(self, position: int) -> bool:
        return any(hit.start < position < hit.end for hit in self.hits)

    def opens(self, position: int) -> bool:
        """Whether a word may begin here: after punctuation, a number or a known term."""
        if position > 1 and self.text[position - 1] == " " and self.text[position - 2] < "\u3400":
            position -= 1
        return position == 0 or position in self.ends or not _WORDY.match(self.text, position - 1)

    def closes(self, position: int) -> bool:
        """Whether a word may end here: before punctuation, a number or a known term."""
        if self.text[position : position + 1] == " " and self.text[position - 1] < "\u3400":
            position += 1
        return position in self.starts or not _WORDY.match(self.text, position) or self.text[position] == "第"


def term_of(hit: Hit, facet: str) -> Term | None:
    for term in hit.terms:
        if term.facet == facet and term.value:
            return term
    return None
