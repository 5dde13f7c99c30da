"""Columns that line up on a terminal, where a Chinese character is two cells wide."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width

import click

from coursecrawl.text import clean_line


def _width(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def echo_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A heading that starts with > is aligned to the right."""
    lines = [
        [heading.lstrip(">") for heading in headings],
        *([clean_line(str(c)) for c in row] for row in rows),
    ]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = []
        for heading, cell, width in zip(headings, line, widths, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if heading.startswith(">") else cell + padding)
        click.secho("  ".join(cells).rstrip(), bold=number == 0)
