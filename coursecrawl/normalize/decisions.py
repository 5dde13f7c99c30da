"""Help for the person who decides what an unknown value means."""

from difflib import get_close_matches
from typing import NamedTuple

from coursecrawl.errors import UserError
from coursecrawl.normalize.builtin import load
from coursecrawl.normalize.entries import FIELDS, IGNORE, Meaning, meaning_of
from coursecrawl.normalize.folding import has_han, matchable, unaccented
from coursecrawl.normalize.lexicon import HINTS, OTHER
from coursecrawl.normalize.normalizer import Normalizer
from coursecrawl.text import did_you_mean

_MAX_COMPARED = 60


class Suggestion(NamedTuple):
    value: str
    """As `review map` takes it."""
    like: str
    """The known text that the unknown one resembles."""


class Decision(NamedTuple):
    value: str | list[str]
    """What to write into the dictionary, in ids."""
    new_subjects: tuple[str, ...]
    """Ids that no dictionary had before, which deserve a word to the user."""


def written(meaning: Meaning) -> str | list[str]:
    """An entry's meaning as a dictionary would give it."""
    values: list[str] = []
    for facet, value in meaning:
        if facet == "grade" and len(value) > 1 and value[-1] - value[0] == len(value) - 1:
            values.append(f"{value[0]}-{value[-1]}")
        else:
            values += map(str, value) if isinstance(value, tuple) else [value]
    return values if len(values) > 1 else values[0] if values else IGNORE


def read_decision(normalizer: Normalizer, field: str, value: str) -> Decision:
    """Check the VALUE of a decision, typed in any language; or raise UserError."""
    if field not in FIELDS:
        raise UserError(f"{field} is no dictionary field.{did_you_mean(field, FIELDS)} Use {', '.join(FIELDS)}.")
    meaning = meaning_of(field, value, normalizer.plain_reader, normalizer.new_subjects)
    known = {*load("vocabulary")["subject"]}
    known.update(id_ for entry in normalizer.lookup.values() for id_ in dict(entry.meaning).get("subject", ()))
    return Decision(written(meaning), tuple(id_ for id_ in dict(meaning).get("subject", ()) if id_ not in known))


def suggest(normalizer: Normalizer, field: str, raw: str) -> Suggestion | None:
    """The meaning of the nearest known text, if any is near."""
    key = matchable(raw[:_MAX_COMPARED])
    if any(term.value == OTHER for term in normalizer.reader.lexicon.terms.get(key, ())):
        return None
    known = _known_texts(normalizer, field)
    digits = [character for character in key if character.isdigit()]
    # G05 resembles G04, but is surely another grade.
    plain = {unaccented(text): text for text in known if [c for c in text if c.isdigit()] == digits}
    near = get_close_matches(unaccented(key), plain, n=1, cutoff=0.5 if has_han(key) else 0.75)
    if not near:
        return None
    value = written(known[plain[near[0]]])
    return Suggestion(value if isinstance(value, str) else ",".join(value), plain[near[0]])


def _known_texts(normalizer: Normalizer, field: str) -> dict[str, Meaning]:
    facets = ("grade", "stage") if field in ("grade", "stage") else (field,)
    known: dict[str, Meaning] = {}
    for text, terms in normalizer.plain_reader.lexicon.terms.items():
        meaning = tuple(
            (term.facet, term.value)
            for term in terms
            if term.facet in facets and term.value not in (None, OTHER) and term.strength != HINTS
        )
        if meaning and len(text) > 1:
            known[text] = meaning
    if "grade" in facets:
        for grade, names in load("vocabulary")["grade"].items():
            known |= {matchable(name): (("grade", (int(grade),)),) for name in names.values()}
    return known | {key: entry.meaning for (own, key), entry in normalizer.lookup.items() if own == field}
