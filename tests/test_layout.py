"""A name leads a reader to one place."""

import ast
from collections import defaultdict

from commands import ROOT

PACKAGE, TESTS = ROOT / "coursecrawl", ROOT / "tests"
# They test the whole product: against homes that earlier releases made, and against simulated sites.
UNMIRRORED = {"upgrade", "crawling/simulation"}


def type_names(source):
    """A module's own classes and aliases. An alias is told by its CapWords name, which no constant or variable has."""
    for statement in module_level(ast.parse(source)):
        if isinstance(statement, ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                name = getattr(target, "id", "")
                if name.lstrip("_")[:1].isupper() and not name.isupper():
                    yield name


def module_level(node):
    """Also what stands under an `if` or a `try`, but not a nested class such as a table's Meta."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from module_level(child)


def test_classes_and_aliases_count_as_types():
    source = "class A:\n  class Meta: ...\nRaw = dict[str, str]\nif x:\n  _Key: TypeAlias = int\nLIMIT = limit = 3"
    assert list(type_names(source)) == ["A", "Raw", "_Key"]


def test_no_type_name_is_defined_twice():
    files = defaultdict(list)
    for file in sorted(PACKAGE.rglob("*.py")):
        for name in type_names(file.read_text("utf-8")):
            files[name].append(file.relative_to(PACKAGE).as_posix())
    assert "SiteRule" in files
    del files["Command"]  # Scrapy asks for this name in each command's module.
    assert {name: found for name, found in files.items() if len(found) > 1} == {}


def test_every_folder_of_tests_mirrors_a_package():
    # A folder with no Python in it holds data.
    folders = {file.parent.relative_to(TESTS) for file in TESTS.rglob("*.py")}
    mirroring = {folder for folder in folders if not any(map(folder.is_relative_to, UNMIRRORED))}
    assert len(mirroring) > 1
    assert {folder for folder in mirroring if not (PACKAGE / folder / "__init__.py").is_file()} == set()
