"""A page with the value wanted from it, and whether a finder gives that value."""

import re
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import pairwise

from coursecrawl.extract.fields import JOINERS, LINK_FIELDS
from coursecrawl.extract.scopes import LINK_ATTRIBUTES, Document, Scope, scope_of
from coursecrawl.learn.outline import Outline
from coursecrawl.text import comparable, shorten

MAX_SHOWN = 200

ExampleValue = str | list[str]


class Study:
    """What is worked out once about a page, for all fields."""

    def __init__(self, document: Document) -> None:
        self.scope: Scope = scope_of(document)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.scope.document)


study = lru_cache(maxsize=16)(Study)


class ExamplePage:
    def __init__(self, name: str, document: Document, value: ExampleValue) -> None:
        self.document = document
        self.study = study(document)
        self.is_link = name in LINK_FIELDS
        self.parts = [part.strip() for part in ([value] if isinstance(value, str) else value) if comparable(part)]
        self.joiner = JOINERS.get(name, ", ")
        self.text = self.joiner.join(self.parts)

    def is_right(self, found: ExampleValue | None) -> bool:
        if not found or not self.parts:
            return not found and not self.parts
        if self.is_link:
            return self._addresses([found] if isinstance(found, str) else found) == self._addresses(self.parts)
        # The page may part a list's members with any mark.
        return bool(
            re.fullmatch(r"\W{0,3}".join(re.escape(comparable(part)) for part in self.parts), comparable(str(found)))
        )

    def nearest(self) -> str:
        """The text or address on the page that is most like the value."""
        outline, wanted = self.study.outline, comparable(self.text)[:MAX_SHOWN]
        if self.is_link:
            texts = [href for at in outline.elements for key in LINK_ATTRIBUTES if (href := at.attributes.get(key))]
        else:
            texts = [run.text for run in outline.runs]
            texts += [outline.text_in(at) for at in outline.elements if at.children and at.end - at.start < MAX_SHOWN]
        wanted_grams = _grams(wanted)

        def overlap(text: str) -> float:
            grams = _grams(comparable(text))
            return len(grams & wanted_grams) / (len(grams | wanted_grams) or 1)

        closest = nlargest(20, dict.fromkeys(shorten(text, MAX_SHOWN) for text in texts), key=overlap)
        return max(
            filter(overlap, closest),
            key=lambda text: SequenceMatcher(None, wanted, comparable(text)).ratio(),
            default="",
        )

    def _addresses(self, hrefs: list[str]) -> set[str]:
        return {self.document.absolute(href) or href for href in hrefs}


def _grams(text: str) -> set[object]:
    return {*text, *pairwise(text)}
