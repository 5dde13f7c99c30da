"""`coursecrawl import`."""

from contextlib import suppress
from pathlib import Path

import click

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.rules.finding import available_rules
from coursecrawl.rules.loading import load_rule, validate_rule
from coursecrawl.rules.locales import LOCALES
from coursecrawl.rules.opml import read_opml
from coursecrawl.text import counted
from coursecrawl.yamlfile import parse_yaml


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--language", type=click.Choice(list(LOCALES), case_sensitive=False), default="zh", show_default=True)
def import_(file: Path, language: str) -> None:
    """Write a rule into the home's site_rules/ for each feed in an OPML FILE that no rule has yet."""
    home = Home.locate()
    feeds = list(read_opml(file))
    if not feeds:
        raise UserError(f"{file} lists no feed: none of its outlines has an xmlUrl.")
    rules = available_rules(home)
    names = {name.lower() for name in rules}
    known: set[str] = set()
    for name in rules:
        with suppress(UserError):
            known.update(start.url for start in load_rule(name, home).rule.feeds)
    written = 0
    for feed in feeds:
        if feed.url in known:
            continue
        try:
            name, number = feed.site_name, 1
            while name in names:
                number += 1
                name = f"{feed.site_name}-{number}"
            validate_rule(name, parse_yaml(feed.rule_text(language), file.name), home)
        except (UserError, ValueError) as error:
            click.echo(f"Left out {feed.title or feed.url}: {str(error).rpartition('feeds: ')[2]}", err=True)
            continue
        path = home.site_rules / f"{name}.yaml"
        path.write_text(feed.rule_text(language), "utf-8")
        click.echo(path)
        names.add(name)
        known.add(feed.url)
        written += 1
    click.echo(f"{counted(written, 'new rule')} from {counted(len(feeds), 'feed')}. Run `coursecrawl crawl`.", err=True)
