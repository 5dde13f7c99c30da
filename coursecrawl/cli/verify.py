"""`coursecrawl verify`."""

import sys
import time

import click

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.publish import verifying
from coursecrawl.publish.tampering import report
from coursecrawl.store.opening import open_database
from coursecrawl.text import counted


@click.command()
@click.option("--restore", is_flag=True, help="Rebuild from the database, and quarantine changed and foreign files.")
@click.option("--watch", is_flag=True, help="Keep checking and restoring.")
@click.option("--every", type=click.FloatRange(0.05), default=10, metavar="SECONDS", help="For --watch; 10 by default.")
@click.option("--ignore", "ignored", multiple=True, metavar="PATTERN", help="Files of your own, such as .htaccess.")
def verify(restore: bool, watch: bool, every: float, ignored: tuple[str, ...]) -> None:
    """Compare public/ with what was published, and report changed, missing and foreign files."""
    home = Home.locate()
    open_database(home)
    if watch:
        click.echo(f"Watching {home.public}. Ctrl-C ends it.", err=True)
        while True:
            try:
                _restore(home, ignored)
            except UserError as error:
                click.echo(error, err=True)
            time.sleep(every)
    if restore and _restore(home, ignored):
        return
    events, recorded = verifying.find_tampering(home, ignored)
    if not events:
        click.echo(f"{counted(recorded, 'file')} in {home.public}, all as published.", err=True)
        return
    click.echo("\n".join(map(str, events)))
    report(home, events, "not restored")
    click.echo("`coursecrawl verify --restore` rebuilds public/ and moves these files to quarantine/.", err=True)
    sys.exit(1)


def _restore(home: Home, ignored: tuple[str, ...]) -> bool:
    events, aside = verifying.restore(home, ignored)
    if events:
        outcome = f"restored; the files that were there are in {aside}" if aside else "restored"
        click.echo("\n".join(map(str, events)))
        report(home, events, outcome)
        click.echo(f"public/ was {outcome}", err=True)
    return bool(events)
