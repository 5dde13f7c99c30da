"""`coursecrawl review` and `coursecrawl renormalize`."""

import json
import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, astuple

import click

from coursecrawl.cli.review_filing import chosen_sites, echo_filing, filing
from coursecrawl.cli.tables import echo_table
from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.review.findings import Findings, UnknownValue, gather
from coursecrawl.sites.refiling import open_up_to_date
from coursecrawl.sites.registry import normalizer_for_site
from coursecrawl.sites.renormalize import describe, shown_value
from coursecrawl.sites.renormalize import renormalize as renormalize_site
from coursecrawl.store.models import Site
from coursecrawl.store.opening import open_database
from coursecrawl.store.site_names import stored_site
from coursecrawl.text import counted, shorten

VALUES_SHOWN = 40
MOVES_SHOWN = 5
CHANGES_SHOWN = 10
FILING_ROWS_SHOWN = 5
# Filing is examined by reading every resource again, which beyond this many would keep the overview waiting.
MAX_EXAMINED_UNASKED = 20_000

# No -n, which would be found inside a RAW that starts with a dash.
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the differences and change nothing.")


@click.group(invoke_without_command=True)
@click.option("--site", "sites", multiple=True, metavar="NAME", help="Only this site.")
@click.option("--guided", "-i", is_flag=True, help="Ask about each unknown value, one after another.")
@click.option("--all", "everything", is_flag=True, help=f"List every value, not the {VALUES_SHOWN} most common.")
@click.option("--json", "as_json", is_flag=True, help="Print each unknown value as a line of JSON.")
@click.pass_context
def review(context: click.Context, sites: tuple[str, ...], guided: bool, everything: bool, as_json: bool) -> None:
    """List unknown values, each site's coverage, the entries that nothing uses, and what may be misfiled."""
    home = context.obj = Home.locate()
    open_up_to_date(home)
    if context.invoked_subcommand:
        return
    findings = gather(
        home, [stored_site(name) for name in sites], None if everything or as_json or guided else VALUES_SHOWN
    )
    for note in findings.notes:
        click.secho(note, err=True, fg="yellow")
    if as_json:
        for value in findings.unknown:
            click.echo(json.dumps(asdict(value), ensure_ascii=False))
    elif guided:
        _walk(home, findings.unknown)
    else:
        _show(findings)
        if sites or sum(site.resources for site in findings.coverage) <= MAX_EXAMINED_UNASKED:
            for site in findings.coverage:
                # The notes above have named the sites whose rules cannot be read.
                with suppress(UserError):
                    echo_filing(home, stored_site(site.site), FILING_ROWS_SHOWN)
        else:
            click.echo("\nWhat may be misfiled: coursecrawl review filing --site NAME")


review.add_command(filing)


@review.command("map", context_settings={"ignore_unknown_options": True})
@click.argument("site")
@click.argument("field")
@click.argument("raw")
@click.argument("value")
@dry_run_option
@click.pass_obj
def map_value(home: Home, site: str, field: str, raw: str, value: str, dry_run: bool) -> None:
    """Decide that RAW in FIELD means VALUE, and apply that to stored resources and feeds.

    SITE is a site's name, or `all`. VALUE is a grade (3, 3-5), a stage, a subject (math, 数学, or a new id), a kind,
    an exam, an edition or a volume; or `ignore`. RAW is a field's value, a word, or a step of a breadcrumb. An earlier
    decision about it is replaced.
    """
    _decide(home, site, field, raw, value, dry_run)


@review.command(context_settings={"ignore_unknown_options": True})
@click.argument("site")
@click.argument("field")
@click.argument("raw")
@dry_run_option
@click.pass_obj
def undo(home: Home, site: str, field: str, raw: str, dry_run: bool) -> None:
    """Remove the decision about RAW in FIELD, and file its resources without it. SITE is a site's name, or `all`."""
    _decide(home, site, field, raw, None, dry_run)


@review.command("decisions")
@click.option("--site", "sites", multiple=True, metavar="NAME", help="Only those that apply to this site.")
@click.option("--json", "as_json", is_flag=True, help="Print each decision as a line of JSON.")
@click.pass_context
def list_decisions(context: click.Context, sites: tuple[str, ...], as_json: bool) -> None:
    """List the entries of your own dictionaries and of each site's."""
    from coursecrawl.review.entries import decisions

    entries, mistakes = decisions(context.obj, [site.name for site in chosen_sites(context, sites)])
    if as_json:
        for entry in entries:
            click.echo(json.dumps(asdict(entry), ensure_ascii=False))
    elif entries:
        echo_table(("Site", "Field", "Text", "Value", "Place"), [astuple(entry) for entry in entries])
        click.echo("\nChange one:  coursecrawl review map SITE FIELD TEXT VALUE")
        click.echo("Undo one:    coursecrawl review undo SITE FIELD TEXT")
    elif not mistakes:
        click.echo("Nothing has been decided yet.")
    if mistakes:
        raise UserError("\n".join(dict.fromkeys(mistakes)))


@click.command()
@click.argument("sites", nargs=-1, metavar="[SITE]...")
@click.option("--dry-run", "-n", is_flag=True, help="Show the differences and change nothing.")
def renormalize(sites: tuple[str, ...], dry_run: bool) -> None:
    """Apply the dictionaries again to stored resources and feeds, after a hand edit."""
    from coursecrawl.publish.publisher import publish

    home = Home.locate()
    (open_database if dry_run else open_up_to_date)(home)
    moved: Counter[str] = Counter()
    mistakes = []
    for site in [stored_site(name) for name in sites] or list(Site.select().order_by(Site.name)):
        try:
            for move in renormalize_site(site, normalizer_for_site(site, home), dry_run):
                moved[site.name] += 1
                if dry_run:
                    click.echo(f"{site.name}: {describe(move)}  {move.url}")
        except UserError as error:
            mistakes.append(str(error))
    by_site = f" ({', '.join(f'{name} {count:,}' for name, count in moved.items())})" if moved else ""
    click.echo(f"{counted(moved.total(), 'resource')} {'would move' if dry_run else 'moved'}{by_site}.", err=True)
    if not dry_run:
        publish(home)
    if mistakes:
        raise UserError("\n".join(dict.fromkeys(mistakes)))


def _show(findings: Findings) -> None:
    if not findings.coverage:
        click.echo("Nothing has been crawled yet.", err=True)
        return
    if findings.unknown:
        rows = [(v.count, v.site, v.field, shorten(v.raw, 40), _suggestion(v), v.sample) for v in findings.unknown]
        echo_table((">Count", "Site", "Field", "Unknown value", "Suggestion", "Sample page"), rows)
        if findings.more_unknown:
            click.echo(f"… and {findings.more_unknown:,} rarer ones; --all lists them.")
        first = findings.unknown[0]
        command = shlex.join((first.site, first.field, first.raw, first.suggestion or "VALUE"))
        click.echo(f"\nDecide one:     coursecrawl review map {command}\nDecide each:    coursecrawl review --guided\n")
    else:
        click.echo("The dictionaries know every value.\n")
    shares = [
        (
            c.site,
            f"{c.resources:,}",
            *(f"{n * 100 // (c.resources or 1)}%" for n in (c.grade, c.level, c.subject, c.published)),
        )
        for c in findings.coverage
    ]
    echo_table(("Site", ">Resources", ">Grade", ">Grade or stage", ">Subject", ">Date"), shares)
    if findings.unused:
        click.echo()
        echo_table(("Unused entry", "Field", "Place"), [(e.raw, e.field, e.place) for e in findings.unused])


def _suggestion(value: UnknownValue) -> str:
    return f"{value.suggestion} (like {value.like})" if value.suggestion else ""


def _walk(home: Home, values: list[UnknownValue]) -> None:
    from coursecrawl.review.deciding import ALL_SITES

    if not values:
        click.echo("The dictionaries know every value.")
        return
    click.echo("Type a value; y accepts the suggestion, i ignores the value, Enter skips it and q quits.")
    click.echo("End an answer with ! to decide for all sites.")
    decided_for_all = set()
    for number, value in enumerate(values, 1):
        if (value.field, value.raw) in decided_for_all:
            continue
        heading = f"{value.site}, {value.field}, {counted(value.count, 'resource')}"
        click.echo(f"\n[{number}/{len(values)}] {click.style(value.raw, bold=True)}  ({heading})\n  {value.sample}")
        question = f"  means{f' [y: {_suggestion(value)}]' if value.suggestion else ''}"
        while answer := click.prompt(question, default="", show_default=False).strip():
            for_all, answer = answer[-1] in "!！", answer.rstrip("!！ ")
            if answer.lower() == "q":
                return
            meaning = {"y": value.suggestion or "", "i": "ignore"}.get(answer.lower(), answer)
            try:
                _decide(home, ALL_SITES if for_all else value.site, value.field, value.raw, meaning)
            except UserError as error:
                click.secho(f"  {error}", fg="yellow", err=True)
                continue
            if for_all:
                decided_for_all.add((value.field, value.raw))
            break


def _decide(home: Home, site: str, field: str, raw: str, value: str | None, dry_run: bool = False) -> None:
    from coursecrawl.review.deciding import decide

    decided = decide(home, site, field, raw, value, dry_run)
    files = ", ".join(document.name for document in decided.documents)
    outcome = f"moved. {'Recorded in' if decided.value else 'Removed from'} {files}"
    if dry_run:
        outcome = "would move. Run this without --dry-run to apply it."
    subject = f"{raw} → {decided.value}" if decided.value else f"Without {raw}"
    click.echo(f"{subject}: {counted(len(decided.moves), 'resource')} {outcome}")
    for move in decided.samples(MOVES_SHOWN):
        click.echo(f"  {describe(move)}")
    if len(decided.moves) > MOVES_SHOWN:
        rows = [(f"{n:,}", name, *map(shown_value, pair)) for (name, *pair), n in decided.changes[:CHANGES_SHOWN]]
        echo_table((">Count", "Field", "From", "To"), rows)
    for note in decided.notes:
        click.secho(note, err=True, fg="yellow")
