"""The decisions in force: the entries of the user's dictionaries, and of each site's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.normalize.decisions import joined, written
from coursecrawl.normalize.lexicon import DictionaryEntry
from coursecrawl.normalize.normalizer import user_dictionaries
from coursecrawl.review.deciding import ALL_SITES, general_normalizer
from coursecrawl.rules.finding import rules_in
from coursecrawl.rules.loading import load_rule
from coursecrawl.sites.normalizer import SiteNormalizer
from coursecrawl.sites.registry import rule_source
from coursecrawl.store.models import Site


@dataclass
class Entry:
    site: str
    """A site's name, or ALL_SITES."""
    field: str
    raw: str
    value: str
    place: str


def decisions(home: Home, only: Sequence[str] = ()) -> tuple[list[Entry], list[str]]:
    """Those for all sites, then each site's own; and the mistakes that kept any file from being read."""
    try:
        general = general_normalizer(user_dictionaries(home.dictionaries)).entries
    except UserError as error:
        return [], [str(error)]
    entries, mistakes = _listed(ALL_SITES, general), []
    crawled = {site.name: source for site in Site.select() if (source := rule_source(site, home))}
    for name, source in sorted(({name: name for name in rules_in(home.site_rules)} | crawled).items()):
        if not only or name in only:
            try:
                entries += _listed(name, SiteNormalizer(load_rule(source, home), home).entries[len(general) :])
            except UserError as error:
                mistakes.append(str(error))
    return entries, mistakes


def _listed(site: str, entries: Iterable[DictionaryEntry]) -> list[Entry]:
    return [Entry(site, entry.field, entry.raw, joined(written(entry.meaning)), entry.place) for entry in entries]
