"""Which resources have a phrase. Common phrases are slow to read and few, so a process remembers them."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Any

from peewee import fn
from pyroaring import BitMap

from coursecrawl.store.models import Resource, database
from coursecrawl.store.search.backends import ABOUT, change_mark, changed_since, holder_ids, units_of
from coursecrawl.store.search.tokens import BREAK, Phrase

COMMON = 1000
"""Resources from which a phrase is remembered."""
_MOST_REMEMBERED = 2000
_MOST_CHANGES = 5000
_SAMPLE = 500


@lru_cache(1)
def remembered(opened: Any) -> dict[tuple[str, Phrase], tuple[BitMap, int]]:
    """Each set with the change mark from before it was read. Threads share the sets, so none is ever altered."""
    return {}


def holders(field: str, phrase: Phrase) -> BitMap:
    memory, mark = remembered(database.obj), change_mark()
    known = memory.get((field, phrase))
    if known is None or len(changed := changed_since(known[1], _MOST_CHANGES)) == _MOST_CHANGES:
        ids = BitMap(holder_ids(field, phrase))
    elif changed:
        ids = (known[0] - BitMap(changed)) | BitMap(holder_ids(field, phrase, changed))
    else:
        ids = known[0]
    if len(ids) >= COMMON:
        if len(memory) >= _MOST_REMEMBERED:
            memory.clear()
        memory[field, phrase] = ids, mark
    return ids


def commonest_phrases(at_least: int = 15_000, most: int = 100) -> list[Phrase]:
    """Units and pairs of them that about so many resources have, by a sample. These are the slowest to read."""
    last = Resource.select(fn.max(Resource.id)).scalar() or 0
    step = last // _SAMPLE + 1
    counts: Counter[Phrase] = Counter()
    for units in units_of(ABOUT, range(1, last + 1, step)):
        counts.update(phrase for phrase in {*zip(units), *pairwise(units)} if BREAK not in phrase)
    return [phrase for phrase, count in counts.most_common(most) if count * step >= at_least]
