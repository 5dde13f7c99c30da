"""`coursecrawl classify`: what the dictionaries make of a title, and why."""

import sys
from collections.abc import Iterator
from typing import get_args

import click
import orjson

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.items import FILING_KEYS, Normalized
from coursecrawl.normalize.evidence import Reason
from coursecrawl.normalize.names import Names
from coursecrawl.normalize.normalizer import Normalizer, user_dictionaries
from coursecrawl.rules.locales import LOCALES, SchoolSystem
from coursecrawl.text import clean_line


@click.command()
@click.argument("titles", nargs=-1, metavar="[TITLE]...")
@click.option(
    "--language",
    type=click.Choice(list(LOCALES), case_sensitive=False),
    default="zh",
    show_default=True,
    help="The language of the site that the titles are from.",
)
@click.option(
    "--school-system",
    type=click.Choice(get_args(SchoolSystem), case_sensitive=False),
    help="Default: cn for zh, tw for zh-Hant, vn for vi, us for en.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per title.")
def classify(titles: tuple[str, ...], language: str, school_system: str | None, as_json: bool) -> None:
    """Show the grades, stage, subjects, kind, edition, volume and exam of each TITLE, and the words that decided.

    Without a TITLE, reads one title per line from standard input. Your own dictionaries are also used.
    """
    if not titles and sys.stdin.isatty():
        raise UserError(
            "Give a title, such as: coursecrawl classify 人教版三年级数学上册课件. Or pipe in one per line."
        )
    locale = LOCALES[language]
    dictionaries = user_dictionaries(Home.locate().dictionaries)
    normalizer = Normalizer(language, school_system or locale.school_system, locale.timezone, dictionaries)
    names = Names(language, dictionaries)
    # Under an ASCII locale, arguments arrive as escaped bytes; format_filename decodes those.
    for text in map(click.format_filename, titles) if titles else _input_lines():
        title = clean_line(text)
        result, reasons = normalizer.explain({"title": title}, {})
        # JSON answers an empty line too, so that line N of the output belongs to line N of the input.
        if as_json:
            answer = {"title": title, **{name: getattr(result, name) for name in FILING_KEYS}}
            answer["why"] = {name: reason.words for name, reason in reasons.items()}
            sys.stdout.write(orjson.dumps(answer).decode() + "\n")
        elif title:
            sys.stdout.write("\n".join([title, *_explanation(result, reasons, names)]) + "\n")


def _input_lines() -> Iterator[str]:
    try:
        yield from sys.stdin
    except UnicodeDecodeError:
        raise UserError("Standard input is not UTF-8 text. Save the titles again as UTF-8.") from None


def _explanation(result: Normalized, reasons: dict[str, Reason], names: Names) -> Iterator[str]:
    for answer in FILING_KEYS:
        value = getattr(result, answer)
        if answer not in reasons:
            if answer in ("grades", "subjects"):
                yield f"  {answer:9} none: the title does not say this clearly"
            continue
        ids = ", ".join(map(str, value)) if isinstance(value, tuple) else value
        name = ", ".join(map(names.subject, value)) if answer == "subjects" else getattr(names, answer)(value)
        shown = ids if name.lower() == ids.lower() else f"{ids} ({name})"
        yield f'  {answer:9} {shown}, from "{reasons[answer].words}"'
