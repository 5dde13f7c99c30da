"""`coursecrawl pause` and `trust-clock`."""

import time

import click

from coursecrawl.home import Home
from coursecrawl.sites.clock import future_runs, pull_times_back
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Site
from coursecrawl.store.opening import open_database
from coursecrawl.store.site_names import stored_site


@click.command()
@click.argument("site")
@click.option("--resume", is_flag=True, help="Crawl it again when it is due.")
def pause(site: str, resume: bool) -> None:
    """Crawl SITE only when it is asked for by name. Its resources stay in the feeds."""
    open_database(Home.locate())
    stored = stored_site(site)
    Site.update(paused=not resume).where(Site.id == stored.id).execute()
    click.echo(f"{stored.name} is {'no longer ' if resume else ''}paused.", err=True)


@click.command("trust-clock")
def trust_clock() -> None:
    """Move all times that were recorded in the future back to now. Check the clock first: this cannot be undone."""
    from coursecrawl.publish.publisher import publish

    home, now = Home.locate(), int(time.time())
    open_database(home)
    if future_runs(now) is None:
        click.echo("No run is recorded in the future.", err=True)
        return
    with writing():
        pull_times_back(now)
    publish(home)
    click.echo("The times that were in the future are now the present. Sites can be crawled again.", err=True)
