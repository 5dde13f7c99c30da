"""`coursecrawl crawl`."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

from coursecrawl.crawling.process import new_process, run_crawlers
from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.rules.finding import rules_in
from coursecrawl.store.connection import open_database
from coursecrawl.store.models import Site


@click.command()
@click.argument("sites", nargs=-1, metavar="[SITE]...")
@click.option("--full", is_flag=True, help="Recheck every known page.")
@click.option("--mirror", metavar="URL", help="Fetch one site from a copy at this address.")
def crawl(sites: tuple[str, ...], full: bool, mirror: str | None) -> None:
    """Crawl sites, all at once, and regenerate their feeds.

    A SITE is a rule's name or path. Without one, every rule in the home's site_rules/ that is not paused.
    """
    home = Home.locate()
    names = list(dict.fromkeys(sites or rules_in(home.site_rules)))
    if not names:
        raise UserError(f"There are no rules in {home.site_rules}. Put one there, or name a site to crawl.")
    if not sites:
        open_database(home)
        paused = set(Site.select(Site.name).where(Site.paused).scalars())
        for name in sorted(paused.intersection(names)):
            click.echo(f"{name} is paused.", err=True)
        names = [name for name in names if name not in paused]
    if mirror and len(names) > 1:
        raise UserError("--mirror is the copy of one site. Name that site alone.")
    if not crawl_sites(home, [{"site": name, "full": full, "mirror": mirror} for name in names]):
        sys.exit(1)


def crawl_sites(home: Home, arguments: Sequence[Mapping[str, Any]]) -> bool:
    if not arguments:
        return True
    process = new_process(home)
    return run_crawlers(process, [(process.create_crawler("generic"), each) for each in arguments])
