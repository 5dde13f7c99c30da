"""Which resources have a phrase. Common phrases are slow to read and few, so a process remembers them."""

from functools import lru_cache
from typing import Any

from pyroaring import BitMap

from coursecrawl.store.models import database
from coursecrawl.store.search.dialects import change_mark, changed_since, holder_ids
from coursecrawl.store.search.units import Phrase

COMMON = 1000
"""Resources from which a phrase is remembered."""
_MOST_REMEMBERED = 2000
_MOST_CHANGES = 5000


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
