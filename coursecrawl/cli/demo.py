"""`coursecrawl demo`."""

import sys

import click

from coursecrawl.cli.crawl import crawl_sites
from coursecrawl.demo.server import SITES, sample_sites
from coursecrawl.home import Home
from coursecrawl.store.models import Resource, Site


@click.command()
def demo() -> None:
    """Crawl three sample sites, served on this machine, into a home of their own, and show the result."""
    home = Home(Home.locate().path / "demo")
    home.create()
    with sample_sites(home):
        if not crawl_sites(home, [{"site": name} for name in SITES]):
            sys.exit(1)
    _show_finds(home)


def _show_finds(home: Home) -> None:
    resources = list(Resource.select(Resource, Site).join(Site).order_by(Resource.recency.desc()))
    click.echo(f"\n{len(resources)} resources from {len(SITES)} sites. Grade 3 mathematics, as each site puts it:")
    for resource in resources:
        if 3 in resource.grades and "math" in resource.subjects:
            said = resource.raw.get("grade", "in the title")
            click.echo(f"  {resource.published}  {resource.title}  [{said}]  {resource.site.title}")
    click.echo(f"\nThat feed:  {home.public / 'feeds' / 'grade' / '3' / 'math.xml'}")
    click.echo(f"All feeds:  {(home.public / 'index.html').as_uri()}")
    click.echo(f"The rules:  {home.site_rules}")
