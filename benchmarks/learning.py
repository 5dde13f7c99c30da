"""How well and how quickly fields are learned: python benchmarks/learning.py SITE_FOLDER...

A folder holds pages of one template and a truth.json: {"pages": {FILE: {FIELD: [VALUE, ...]}}}.
Each three pages in turn are the examples, for the fields that have one value on all three, and the rest are the test.
A value is right when it is one of the true ones, white space aside. Time is CPU time, parsing included.
"""

import json
import sys
import time
from pathlib import Path
from statistics import mean

from w3lib.encoding import html_to_unicode

from coursecrawl.extract.fields import LINK_FIELDS, FieldReader
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import scope_of
from coursecrawl.learn.fields.learning import learn_field
from coursecrawl.rules.fields import Finder

EXAMPLES = 3
ROUNDS = 6
NOT_TEXT = {*LINK_FIELDS, "resource_link", "breadcrumb"}

Truth = dict[Path, dict[str, list[str]]]


def read_page(file: Path) -> HtmlPage:
    return HtmlPage(f"https://kejian.example/{file.name}", html_to_unicode(None, file.read_bytes())[1])


def one_round(truth: Truth, shown: list[Path]) -> tuple[float, float]:
    """The share of right values on the other pages, and the seconds that learning took."""
    names = [name for name in truth[shown[0]] if name not in NOT_TEXT and all(len(truth[f][name]) == 1 for f in shown)]
    started = time.process_time()
    pages = {file: read_page(file) for file in shown}
    learned = {name: learn_field(name, [(pages[f], truth[f][name][0]) for f in shown]) for name in names}
    seconds = time.process_time() - started
    reader = FieldReader({name: list(map(Finder.model_validate, field.finders)) for name, field in learned.items()})
    found = {file: reader.read(scope_of(read_page(file))) for file in truth if file not in shown}
    return mean(
        "".join(raw.get(name, "").split()) in ["".join(value.split()) for value in truth[file][name] or [""]]
        for file, raw in found.items()
        for name in names
    ), seconds


def main(folders: list[Path]) -> None:
    print(f"{'site':32}{'first three':>12}{'all rounds':>12}{'slowest':>10}")
    rows = []
    for folder in folders:
        pages = json.loads((folder / "truth.json").read_text("utf-8"))["pages"]
        truth = {folder / name: pages[name] for name in sorted(pages)}
        starts = range(0, len(truth) - EXAMPLES + 1, EXAMPLES)[:ROUNDS]
        shares, seconds = zip(*(one_round(truth, list(truth)[at : at + EXAMPLES]) for at in starts), strict=True)
        rows.append((shares[0], mean(shares), max(seconds)))
        print(f"{folder.name:32}{shares[0]:12.1%}{mean(shares):12.1%}{max(seconds):8.2f} s")
    first, rotated, slowest = zip(*rows, strict=True)
    print(f"{'all':32}{mean(first):12.1%}{mean(rotated):12.1%}{max(slowest):8.2f} s")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__))
