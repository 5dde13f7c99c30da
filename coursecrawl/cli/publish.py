"""`coursecrawl publish`."""

import click

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.publish import publisher
from coursecrawl.sites.refiling import open_up_to_date
from coursecrawl.text import counted


@click.command()
def publish() -> None:
    """Rewrite the feeds and pages under public/.

    Every crawl does this for the feeds that it changes. Run it after changing COURSECRAWL_BASE_URL, or to fix
    public/. A file that is already right is left untouched.
    """
    home = Home.locate()
    open_up_to_date(home)
    report = publisher.publish(home, force=True)
    summary = f"{counted(report.feeds, 'feed')}, {counted(report.written, 'file')} written. Open {report.index}"
    click.echo(summary, err=True)
    if report.notice:
        click.echo(report.notice, err=True)
    if report.mistakes:
        raise UserError("\n".join(report.mistakes))
