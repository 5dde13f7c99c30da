"""Replacing one field in a rule's text, with every other character left as it is."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from coursecrawl.learn.draft import inline


def with_field(text: str, name: str, finders: Any) -> str:
    top = yaml.compose(text, yaml.BaseLoader)
    newline = "\r\n" if "\r\n" in text else "\n"
    section = _entry(top, "fields")
    if section is None:
        return _inserted(text, top, "fields", {name: finders}, newline)
    entry = _entry(section[1], name)
    if entry is None:
        return _inserted(text, section[1], name, finders, newline)
    key, value = entry
    ends, comments = key.end_mark.index, []
    for leaf in _leaves(value):
        comments += re.findall(r"#[^\r\n]*", text[ends : leaf.start_mark.index])
        ends = leaf.end_mark.index
    # Comments between the old alternatives move above the field.
    above = "".join(comment + newline + " " * key.start_mark.column for comment in comments)
    start = key.start_mark.index
    ending = newline if text[:ends].endswith("\n") else ""
    return f"{text[:start]}{above}{text[start : key.end_mark.index]}: {inline(finders)}{ending}{text[ends:]}"


def _entry(mapping: Any, name: str) -> tuple[Any, Any] | None:
    alike = [(key, value) for key, value in mapping.value if key.value.lower() == name.lower()]
    return min(alike, key=lambda entry: entry[0].value != name, default=None)


def _leaves(node: Any) -> Iterator[Any]:
    """A block's own end lies beyond the comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        yield node
    else:
        for child in node.value:
            for part in child if isinstance(child, tuple) else (child,):
                yield from _leaves(part)


def _inserted(text: str, mapping: Any, key: str, value: Any, newline: str) -> str:
    entry = f"{inline(key)}: {inline(value)}"
    if mapping.flow_style:
        at = mapping.start_mark.index + 1
        return f"{text[:at]}{entry}, {text[at:]}"
    *_, last = _leaves(mapping)
    line_end = re.compile(r"\r?\n|\Z").search(text, last.end_mark.index - 1)
    at = line_end.start() if line_end else len(text)
    return f"{text[:at]}{newline}{' ' * mapping.value[0][0].start_mark.column}{entry}{text[at:]}"
