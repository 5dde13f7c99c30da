"""Typed filter values as the values that are stored."""

from collections.abc import Mapping, Sequence
from statistics import mode
from typing import Any

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.normalize.formats import read_format
from coursecrawl.normalize.normalizer import Normalizer, user_dictionaries
from coursecrawl.normalize.queries import read_filter
from coursecrawl.store.models import Resource, Site
from coursecrawl.store.site_names import stored_site
from coursecrawl.text import shorten


def read_filters(home: Home, values: Mapping[str, Sequence[str]]) -> dict[str, tuple[Any, ...]]:
    """The arguments of a Query. A blank value, as an empty form field sends, filters nothing."""
    typed = {name: [text.strip() for text in texts if text.strip()] for name, texts in values.items()}
    sites = list(Site.select().order_by(Site.name))
    chosen = [stored_site(name) for name in typed.pop("sites", ())]
    read = {"sites": [site.name for site in chosen], "formats": list(map(_format, typed.pop("formats", ())))}
    if any(typed.values()):
        # What 初一 or "Year 4" means depends on the school system: take that of most of the sites in question.
        language, system = mode([(site.language, site.school_system) for site in chosen or sites] or [("zh", "cn")])
        normalizer = Normalizer(language, system, "UTC", user_dictionaries(home.dictionaries))
        for name, texts in typed.items():
            read[name] = [value for text in texts for value in _values(normalizer, name.removesuffix("s"), text)]
    return {name: tuple(sorted(set(found))) for name, found in read.items()}


def _format(text: str) -> str:
    if found := read_format(text, (), ""):
        return found
    raise UserError(f"{shorten(text, 60)!r} is no file format that coursecrawl knows. Give one such as ppt or pdf.")


def _values(normalizer: Normalizer, field: str, text: str) -> tuple[Any, ...]:
    try:
        return read_filter(normalizer, field, text)
    except UserError:
        if field == "grade":
            raise
    # A site's own dictionary may have added it. Finding out takes a pass over all resources.
    if field == "subject":
        stored = {
            subject for subjects in Resource.select(Resource.subjects).distinct().scalars() for subject in subjects
        }
    else:
        stored = set(Resource.select(getattr(Resource, field)).distinct().scalars()) - {None}
    return read_filter(normalizer, field, text, sorted(stored))
