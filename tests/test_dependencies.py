"""pyproject.toml against what the source imports. A package that only comes along with another can go at any release."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain

from commands import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# The only places that may import from an extra.
EXTRAS = {"coursecrawl/store/postgresql.py": "postgresql", "coursecrawl/fetch/": "javascript"}


def third_party_imports():
    """The file, the dotted name, and the distributions that provide it, also for imports inside functions."""
    providers = packages_distributions()
    for file in sorted(ROOT.glob("coursecrawl/**/*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
                for alias in node.names:
                    name = alias.name if isinstance(node, ast.Import) else f"{node.module}.{alias.name}"
                    top = name.partition(".")[0]
                    if top not in sys.stdlib_module_names and top != "coursecrawl":
                        distributions = set(map(canonicalize_name, providers.get(top, [top])))
                        yield file.relative_to(ROOT).as_posix(), name, distributions


def requirements_of(file):
    extras = [PROJECT["optional-dependencies"][extra] for place, extra in EXTRAS.items() if file.startswith(place)]
    texts = chain(PROJECT["dependencies"], *extras)
    return {canonicalize_name(requirement.name): requirement for requirement in map(Requirement, texts)}


def test_every_imported_package_is_declared():
    imports = list(third_party_imports())
    assert any("scrapy" in distributions for _, _, distributions in imports)
    assert [(file, name) for file, name, providers in imports if providers.isdisjoint(requirements_of(file))] == []


def test_a_package_whose_private_names_are_imported_has_an_upper_bound():
    unbounded = [
        (file, name)
        for file, name, providers in third_party_imports()
        for provider, requirement in requirements_of(file).items()
        if "._" in name and provider in providers
        if not any(each.operator in ("<", "==", "~=") for each in requirement.specifier)
    ]
    assert unbounded == []
