"""Which entries of the user's dictionaries a site's resources use, remembered so that review need not read them all."""

import hashlib
from typing import Any

from coursecrawl.normalize.lexicon import DictionaryEntry
from coursecrawl.normalize.normalizer import Normalizer
from coursecrawl.store.models import Site


def use_of(normalizer: Normalizer) -> dict[str, Any]:
    """For Site.dictionary_use, once the normalizer has read all of the site's resources."""
    return {"entries": _digest(normalizer), "used": sorted(map(_name, normalizer.used))}


def was_decided_since(site: Site) -> bool:
    """Whether review has changed the site's dictionaries since this row was read."""
    stored = Site.select(Site.dictionary_use).where(Site.id == site.id).get().dictionary_use
    return bool((stored or {}).get("entries") != (site.dictionary_use or {}).get("entries"))


def add_use(site: Site, normalizer: Normalizer) -> None:
    """Add what a crawl used. If a dictionary was edited by hand, the two no longer agree, and review reads again."""
    use, stored = use_of(normalizer), site.dictionary_use
    if stored is not None:
        agree = stored["entries"] == use["entries"]
        use = {"entries": use["entries"] if agree else "", "used": sorted({*use["used"], *stored["used"]})}
    site.dictionary_use = use


def is_up_to_date(site: Site, normalizer: Normalizer) -> bool:
    """Whether the site's resources were read with these very entries."""
    return site.dictionary_use is not None and bool(site.dictionary_use["entries"] == _digest(normalizer))


def remembered_use(site: Site, normalizer: Normalizer) -> set[DictionaryEntry]:
    used = set(site.dictionary_use["used"])
    return {entry for entry in normalizer.entries if _name(entry) in used}


def _name(entry: DictionaryEntry) -> str:
    return f"{entry.field} {entry.raw}"


def _digest(normalizer: Normalizer) -> str:
    entries = sorted(f"{_name(entry)} {entry.meaning}" for entry in normalizer.entries)
    return hashlib.sha256(repr((entries, normalizer.language, normalizer.system.name)).encode()).hexdigest()[:16]
