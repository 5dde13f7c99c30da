"""Tests read numbers with `counts`, because "0 new" is also a substring of "30 new"."""

import ast
import re

import pytest
from commands import ROOT, Result

# A number at either end, which a longer number would match too, or one of a crawl's counts anywhere.
# An HTTP status always has three digits.
LOOSE = re.compile(r"^\W*\d[\d,]* [a-z]|(\b(?!answered)[a-z]+ |\.yaml:)\d+$|\d (new|changed|skipped)\b")


def texts_of(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Tuple | ast.List):
        for element in node.elts:
            yield from texts_of(element)


def substrings_sought(node):
    match node:
        case ast.Compare(left=sought, ops=[ast.In() | ast.NotIn()]):
            yield from texts_of(sought)
        case ast.Call(func=ast.Attribute(attr="count" | "find" | "index"), args=[sought]):
            yield from texts_of(sought)
        case ast.GeneratorExp(elt=ast.Compare(left=ast.Name(), ops=[ast.In() | ast.NotIn()]), generators=[loop]):
            yield from texts_of(loop.iter)


def loose_counts(source):
    return [
        (node.lineno, text)
        for node in ast.walk(ast.parse(source))
        for text in substrings_sought(node)
        if LOOSE.search(text.replace("{} new", "0 new"))
    ]


def test_no_test_matches_a_count_by_substring():
    files = ROOT.glob("tests/**/*.py")
    assert [(file.name, *found) for file in files for found in loose_counts(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    [
        '"0 new" in crawl().err',
        '"2 resources moved" not in shown',
        '"would move 3" in shown',
        '"mine.yaml:3" in shown',
        'f"{number} new" in shown',
        'shown.count("a: 0 new")',
        'all(part in shown for part in ("size limit", "5 failed"))',
    ],
)
def test_each_substring_form_is_refused(source):
    assert len(loose_counts(source)) == 1


def test_counts_are_read_whole():
    result = Result(0, "", "a: 9 pages, 7 new, 2 to go\na: 30 new, 1,200 changed (2 pages in 1.5 s)\nb: 0 new, 4 newer")
    assert result.counts("# new") == [30, 0]
    assert result.counts("# new, # changed") == [30, 1200]
    assert result.counts("# s)") == result.counts("in #") == result.counts("# failed") == []
