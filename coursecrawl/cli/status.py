"""`coursecrawl status`, `accept` and `reject`."""

import json
import sys
import time
from typing import Any

import click

from coursecrawl.cli.tables import echo_table
from coursecrawl.crawling.report import counts_text, problem_lines
from coursecrawl.home import Home
from coursecrawl.rules.finding import rules_in
from coursecrawl.sites.status import SiteStatus, fill_rates, held_samples, site_statuses
from coursecrawl.store.crawl_models import Run
from coursecrawl.store.models import Site
from coursecrawl.store.opening import open_database
from coursecrawl.store.site_names import stored_site
from coursecrawl.text import counted, printable
from coursecrawl.times import moment

RUNS_SHOWN = 10


@click.command()
@click.argument("site", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each site as a line of JSON.")
def status(site: str | None, as_json: bool) -> None:
    """Show each site's health, or one SITE's last runs. The exit status is 1 if one is unhealthy."""
    home = Home.locate()
    open_database(home)
    statuses = site_statuses(home)
    waiting = [] if site else sorted(rules_in(home.site_rules).keys() - {each.site.name for each in statuses})
    if site:
        chosen = stored_site(site)
        statuses = [each for each in statuses if each.site.id == chosen.id]
    if as_json:
        for each in statuses:
            click.echo(json.dumps(_record(each), ensure_ascii=False))
    elif statuses or waiting:
        rows = [*map(_row, statuses), *((name, "not crawled", "", "", "") for name in waiting)]
        echo_table(("Site", "State", ">Resources", "Last run", "Found"), rows)
        for each in statuses:
            if each.verdict and not each.is_healthy:
                click.secho(f"\n{each.site.name}: {printable(each.verdict.cause)}", fg="red")
        if site:
            _show_runs(statuses[0].site)
            _show_held(statuses[0].site)
    else:
        click.echo(f"No site yet. Put a rule into {home.site_rules}, then run `coursecrawl crawl`.", err=True)
    if not all(each.is_healthy for each in statuses):
        sys.exit(1)


@click.command()
@click.argument("site")
def accept(site: str) -> None:
    """Accept the current state of SITE: publish what was held back, and compare later runs with this state."""
    from coursecrawl.publish.publisher import publish
    from coursecrawl.sites.accept_reject import accept_run

    home = Home.locate()
    open_database(home)
    finds, changes = accept_run(home, stored_site(site))
    publish(home)
    click.echo(f"Accepted {counted(finds, 'find')} and {counted(changes, 'change')}. Crawl {site} again.", err=True)


@click.command()
@click.argument("site")
def reject(site: str) -> None:
    """Keep the new resources and changes of SITE that were held back out of the feeds."""
    from coursecrawl.sites.accept_reject import reject_run

    home = Home.locate()
    open_database(home)
    finds, changes = reject_run(home, stored_site(site))
    click.echo(f"Rejected {counted(finds, 'find')} and {counted(changes, 'change')}.", err=True)


def _ago(seconds: int) -> str:
    elapsed = int(time.time()) - seconds
    for length, unit in ((86_400, "day"), (3_600, "hour"), (60, "minute")):
        if elapsed >= length:
            return f"{counted(elapsed // length, unit)} ago"
    return "just now"


def _row(each: SiteStatus) -> tuple[str, ...]:
    last = (_ago(each.last.started), counts_text(each.last.counts)) if each.last else ("", "")
    return each.site.name, each.state + ", paused" * each.site.paused, f"{each.resources:,}", *last


def _record(each: SiteStatus) -> dict[str, Any]:
    record = {"site": each.site.name, "state": each.state, "healthy": each.is_healthy, "resources": each.resources}
    record["cause"] = each.verdict.cause if each.verdict else ""
    if run := each.last:
        started = moment(run.started).isoformat()
        record |= {"last_run": started, "counts": run.counts, "filled": fill_rates(run), "problems": run.problems}
    return record


def _show_runs(site: Site) -> None:
    for run in Run.select().where(Run.site == site).order_by(Run.id.desc()).limit(RUNS_SHOWN):
        click.echo(f"\n{_ago(run.started)}, {run.outcome}: {counts_text(run.counts)}")
        rates = ", ".join(f"{name} {rate:.0%}" for name, rate in fill_rates(run).items())
        for line in filter(None, (printable(run.cause), rates and f"filled: {rates}", *problem_lines(run.problems))):
            click.echo(f"  {line}")


def _show_held(site: Site) -> None:
    rows = [
        ("changed", f"{before} → {title}", url) if before else ("new", title, url)
        for before, title, url in held_samples(site)
    ]
    if rows:
        click.echo()
        echo_table(("Held back", "Title", "Page"), rows)
