"""Deciding what a value means: recorded in YAML, and applied to stored resources and feeds at once."""

from dataclasses import dataclass, field
from pathlib import Path

from coursecrawl.errors import UserError
from coursecrawl.files import write_atomically
from coursecrawl.home import Home
from coursecrawl.normalize.decisions import Decision, read_decision
from coursecrawl.normalize.folding import matchable
from coursecrawl.normalize.normalizer import Normalizer, user_dictionaries
from coursecrawl.publish.publisher import publish
from coursecrawl.rules.finding import editable_path, find_rule
from coursecrawl.rules.loading import load_rule, validate_rule
from coursecrawl.rules.locales import LOCALES
from coursecrawl.rules.writing import with_entry
from coursecrawl.sites.normalizer import SiteNormalizer
from coursecrawl.sites.registry import normalizer_for_site, rule_source
from coursecrawl.sites.renormalize import Move, renormalize
from coursecrawl.sites.snapshots import renew_snapshot
from coursecrawl.store.locks import exclusive
from coursecrawl.store.models import Site
from coursecrawl.text import clean_line
from coursecrawl.yamlfile import YamlFile

ALL_SITES = "all"
DECISIONS_FILE = "decisions.yaml"
_HEADER = "# Decisions that apply to every site. After editing this file, run `coursecrawl renormalize`.\n"


@dataclass
class Decided:
    file: Path
    value: str
    moves: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def decide(home: Home, site_name: str, name: str, raw: str, value: str) -> Decided:
    """Record that `raw` in the field `name` means `value`, on one site or on ALL_SITES."""
    name, raw = name.lower(), clean_line(raw)
    if not matchable(raw):
        raise UserError("RAW is empty. Give the value as the site writes it.")
    with exclusive(home, "dictionaries"):
        if site_name == ALL_SITES:
            sites = list(Site.select())
            document, decision = _for_all_sites(home, name, raw, value)
        else:
            sites = list(Site.select().where(Site.name == site_name))
            source = (sites and rule_source(sites[0], home)) or site_name
            document, decision = _for_one_site(home, source, name, raw, value)
        decided = Decided(
            Path(document.name), decision.value if isinstance(decision.value, str) else ",".join(decision.value)
        )
        decided.notes += [f"{id_} is a new subject; new_subjects can give it names." for id_ in decision.new_subjects]
        try:
            write_atomically(decided.file.resolve(), document.text.encode())
        except OSError as error:
            raise UserError(f"Cannot write {decided.file}: {error.strerror}.") from None
        renew_snapshot(home)
        for site in sites:
            try:
                decided.moves += renormalize(site, normalizer_for_site(site, home))
            except UserError as error:
                decided.notes.append(f"{site.name} was left as it is. {error}")
    publish(home)
    return decided


def _for_one_site(home: Home, source: str, name: str, raw: str, value: str) -> tuple[YamlFile, Decision]:
    rule_file = load_rule(source, home)
    decision = read_decision(SiteNormalizer(rule_file, home), name, value)
    document = with_entry(rule_file.document, ("dictionary", name), raw, decision.value, matchable)
    SiteNormalizer(validate_rule(rule_file.site, document, home), home)
    document.name = str(editable_path(find_rule(source, home), home))
    return document, decision


def _for_all_sites(home: Home, name: str, raw: str, value: str) -> tuple[YamlFile, Decision]:
    def normalizer(documents: list[YamlFile]) -> Normalizer:
        return Normalizer("zh", LOCALES["zh"].school_system, "UTC", documents)

    documents = {document.name: document for document in user_dictionaries(home.dictionaries)}
    before = normalizer(list(documents.values()))
    decision = read_decision(before, name, value)
    earlier = before.lookup.get((name, matchable(raw)))
    file = earlier.place.rpartition(":")[0] if earlier and earlier.place else str(home.dictionaries / DECISIONS_FILE)
    documents[file] = with_entry(
        documents.get(file) or YamlFile(file, _HEADER), (name,), raw, decision.value, matchable
    )
    normalizer(list(documents.values()))
    return documents[file], decision
