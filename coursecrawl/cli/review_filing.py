"""`coursecrawl review filing`."""

import json
from dataclasses import asdict

import click

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.review.filing import DECIDED, DISAGREES, MISSING, FilingRow, examine
from coursecrawl.sites.registry import normalizer_for_site
from coursecrawl.store.models import Site
from coursecrawl.store.site_names import stored_site
from coursecrawl.text import clean_line, shorten

ROWS_SHOWN = 15
RIVALS_SHOWN = 3
_HEADINGS = {
    DECIDED: "the words that decided the most resources",
    DISAGREES: "where title and breadcrumb disagree",
    MISSING: "frequent among resources with no grade or subject",
}


@click.command()
@click.option("--site", "sites", multiple=True, metavar="NAME", help="Only this site.")
@click.option("--all", "everything", is_flag=True, help=f"List every row, not the first {ROWS_SHOWN} of each part.")
@click.option("--json", "as_json", is_flag=True, help="Print every row as a line of JSON.")
@click.pass_context
def filing(context: click.Context, sites: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Show what may be misfiled: the deciding words, disagreements, and resources with no grade or subject."""
    home, mistakes = context.obj, []
    chosen = chosen_sites(context, sites) or list(Site.select().order_by(Site.name))
    if not chosen:
        click.echo("Nothing has been crawled yet.", err=True)
    for site in chosen:
        try:
            if as_json:
                _echo_json(home, site)
            else:
                echo_filing(home, site, None if everything else ROWS_SHOWN)
        except UserError as error:
            mistakes.append(str(error))
    if mistakes:
        raise UserError("\n".join(dict.fromkeys(mistakes)))


def chosen_sites(context: click.Context, names: tuple[str, ...]) -> list[Site]:
    """--site may stand before the subcommand or after it."""
    return [stored_site(name) for name in (*(context.parent or context).params["sites"], *names)]


def echo_filing(home: Home, site: Site, limit: int | None) -> None:
    for part, rows in examine(site, normalizer_for_site(site, home)).items():
        shown = [row for row in rows if not row.obvious][:limit] if limit else rows
        if not shown:
            continue
        click.secho(f"\n{site.name}: {_HEADINGS[part]}", bold=True)
        for row in shown:
            click.echo(f"{row.count:>7,}  {clean_line(_summary(row))}")
            for sample in row.samples:
                click.secho(f"           {clean_line(f'{shorten(sample.title, 50)}  {sample.url}')}", dim=True)
            click.echo(f"         {clean_line(row.command)}")
        if more := len(rows) - len(shown):
            click.echo(f"… and {more:,} more: coursecrawl review filing --site {site.name} --all")


def _summary(row: FilingRow) -> str:
    text = f"{row.raw} ({', '.join(row.sources)})"
    if row.part == MISSING:
        return f"{text}: no {row.field}" + (f"; others with it have {row.suggestion}" if row.suggestion else "")
    rivals = ", ".join(f"{value} ({count:,})" for value, count in list(row.against.items())[:RIVALS_SHOWN])
    other = "breadcrumb" if row.sources == ["title"] else "title"
    return f"{text} → {row.field} {row.value}" + (f", but the {other} says {rivals}" if rivals else "")


def _echo_json(home: Home, site: Site) -> None:
    for rows in examine(site, normalizer_for_site(site, home)).values():
        for row in rows:
            record = asdict(row) | {"samples": [sample._asdict() for sample in row.samples], "command": row.command}
            click.echo(json.dumps(record, ensure_ascii=False))
