"""`coursecrawl demo`."""

import sys

import click

from coursecrawl.demo.server import SITES, sample_sites
from coursecrawl.home import DEFAULT_PORT, Home
from coursecrawl.processes import start_command
from coursecrawl.store.models import Resource, Site
from coursecrawl.store.opening import open_database


@click.command()
@click.option("--exit", "exits", is_flag=True, help="Stop after the crawl, and do not serve the web app.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
def demo(exits: bool, port: int) -> None:
    """Crawl three sample sites, served on this machine, into a separate home folder, and serve the result."""
    home = Home(Home.locate().path / "demo")
    home.create()
    with sample_sites(home):
        # In a process of its own, whose crawler takes Ctrl-C and the event loop with it when it ends.
        if start_command(home, "crawl", *SITES).wait():
            sys.exit(1)
        open_database(home)
        _show_finds(home)
        if not exits:
            from coursecrawl.web.server import run_server

            click.echo(f"\nTo use the commands on this home, set COURSECRAWL_HOME={home.path}", err=True)
            run_server(home, "127.0.0.1", port)


def _show_finds(home: Home) -> None:
    resources = list(Resource.select(Resource, Site).join(Site).order_by(Resource.recency.desc()))
    click.echo(f"\n{len(resources)} resources from {len(SITES)} sites. Grade 3 mathematics, as each site writes it:")
    for resource in resources:
        if 3 in resource.grades and "math" in resource.subjects:
            said = resource.raw.get("grade", "in the title")
            click.echo(f"  {resource.published}  {resource.title}  [{said}]  {resource.site.title}")
    click.echo(f"\nThat feed:  {home.public / 'feeds' / 'grade' / '3' / 'math.xml'}")
    click.echo(f"All feeds:  {(home.public / 'index.html').as_uri()}")
    click.echo(f"The rules:  {home.site_rules}")
