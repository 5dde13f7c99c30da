"""An operator's word on one resource, which outlasts crawls and dictionaries."""

from typing import Any

from coursecrawl.home import Home
from coursecrawl.sites.registry import normalizer_for_site
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Resource, Withheld
from coursecrawl.store.resources import rewrite
from coursecrawl.store.verdicts import swap_reasons


def set_hidden(resource: Resource, hidden: bool) -> None:
    """Showing it again also overrules the rejection of its run."""
    with writing():
        new = Withheld.HIDDEN if hidden else Withheld(0)
        swap_reasons(Resource.id == resource.id, Withheld(0) if hidden else Withheld.HIDDEN | Withheld.REJECTED, new)


def correct(home: Home, resource: Resource, corrections: dict[str, Any]) -> None:
    """`corrections` may have `grades` and `subjects`. What it leaves out is read from the page again."""
    normalizer = normalizer_for_site(resource.site, home)
    with writing():
        current = Resource.get_by_id(resource.id)
        current.corrections = corrections or None
        rewrite([current], normalizer)
