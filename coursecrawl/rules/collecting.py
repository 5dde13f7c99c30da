"""The rules and presets that are in force, for copying into another home."""

from collections.abc import Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from coursecrawl.home import Home
from coursecrawl.rules.finding import available_presets, available_rules


class CollectedRule(NamedTuple):
    path_in_home: str
    file: Traversable
    site: str | None
    """None for a preset."""


def collect_rules(home: Home, crawled_from: Mapping[str, str | None]) -> list[CollectedRule]:
    """`crawled_from` has, by site, the path of a rule that was given by its path. It hides a rule of the same name."""
    by_path = {site: Path(path).resolve() for site, path in crawled_from.items() if path and Path(path).is_file()}
    rules, presets = available_rules(home) | by_path, available_presets(home)
    return [
        *(CollectedRule(f"site_rules/{site}.yaml", file, site) for site, file in rules.items()),
        *(CollectedRule(f"site_rules/presets/{name}.yaml", file, None) for name, file in presets.items()),
    ]
