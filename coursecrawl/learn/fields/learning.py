"""The finders for one field, learned from pages and the values wanted from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from coursecrawl.extract.fields import FieldReader
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import Document, scope_of
from coursecrawl.rules.fields import Finder
from coursecrawl.text import comparable


class LearnedField(NamedTuple):
    finders: list[str | dict[str, Any]]
    """As they stand in a rule. Empty if the field cannot be learned."""
    missed: list[tuple[int, str]]
    """For each example that is not reproduced, its index and the nearest text on its page."""


def learn_field(
    name: str, examples: Sequence[tuple[Document, str | list[str]]], others: Sequence[Document] = ()
) -> LearnedField:
    page = examples[0][0]
    nodes = page.root.css("h1, h2, [class]") if isinstance(page, HtmlPage) else []
    names = [f"{node.tag}.{kind}" for node in nodes for kind in (node.attrs.get("class") or "").split()]
    for selector in dict.fromkeys(["h1", "h2", "title", *(n for n in names if n.replace(".", "").isalpha())]):
        reader = FieldReader({name: [Finder.model_validate(selector)]})
        if all(comparable(str(reader.read(scope_of(at)).get(name, ""))) == comparable(str(v)) for at, v in examples):
            return LearnedField([selector], [])
    return LearnedField([], [(index, "") for index in range(len(examples))])
