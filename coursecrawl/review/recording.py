"""Writing one entry into a YAML file, with the file's comments, quoting and line ends kept."""

import io
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from coursecrawl.errors import UserError
from coursecrawl.normalize.folding import matchable
from coursecrawl.yamlfile import YamlFile, parse_yaml


def with_entry(document: YamlFile, path: Sequence[str], raw: str, value: str | list[str]) -> YamlFile:
    """The document with `raw: value` in the mapping at `path`, in place of any entry for the same text."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    text = document.text.replace("\r\n", "\n")
    try:
        top = yaml.load(text)
    except YAMLError as error:
        raise UserError(f"Cannot edit {document.name} ({error}). Add the entry by hand.") from None
    # ruamel drops the comments of a file that holds nothing else.
    output = io.StringIO(text if top is None else "")
    output.seek(0, io.SEEK_END)
    if output.tell() and not text.endswith("\n"):
        output.write("\n")
    mapping = top = CommentedMap() if top is None else top
    written = document.data or {}
    for step in path:
        key = _key_for(step, written, mapping)
        written = written.get(key) or {}
        if mapping.get(key) is None:
            mapping[key] = CommentedMap()
        mapping = mapping[key]
    mapping[_key_for(raw, written, mapping)] = _plain(value)
    yaml.dump(top, output)
    return parse_yaml(output.getvalue().replace("\n", "\r\n" if "\r\n" in document.text else "\n"), document.name)


def _key_for(text: str, written: dict[str, Any], mapping: CommentedMap) -> Any:
    """`written` has the keys as typed; ruamel's, in the same order, may have become numbers."""
    pairs = zip(written, mapping, strict=False)
    return next((key for typed, key in pairs if matchable(typed) == matchable(text)), text)


def _plain(value: str | list[str]) -> Any:
    if isinstance(value, str):
        return int(value) if value.isascii() and value.isdigit() and str(int(value)) == value else value
    values = CommentedSeq(map(_plain, value))
    values.fa.set_flow_style()
    return values
