"""YAML as people write it, read with the line of every value.

Every scalar stays the text that was typed (`01`, `no` and `1.10` are names here), and an empty one is None.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import Any

import yaml

from coursecrawl.errors import UserError

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 30

Location = tuple[str | int, ...]

_REMEDIES = {
    "unknown escape": "Put a regex in single quotes: double quotes treat a backslash as an escape.",
    "cannot start any token": "Indent with spaces, not tabs, and quote a value that starts with @, ` or %.",
    "could not find expected ':'": "A key needs a plain colon and a space after it (: and not ：).",
    "mapping values are not allowed": "Check the indentation, and quote a value that contains a colon and a space.",
}
# What comes along when YAML is copied from a web page or a chat.
_PASTED = re.compile(r"(?m)\A```|^ *+(?:\w++:)?[\xa0\u3000]")
_GENERAL_REMEDY = "Check the indentation and brackets, and quote a value that starts with [, {, * or &."


@dataclass
class YamlFile:
    name: str
    """How messages refer to the file."""
    text: str
    data: Any = None
    lines: dict[Location, int] = field(default_factory=dict)
    files: dict[Location, str] = field(default_factory=dict)
    """For values that came from another file, its name."""

    def place(self, location: Sequence[str | int]) -> str:
        """The file and line of a value, or of the nearest thing that encloses it."""
        location = tuple(location)
        while location and location not in self.lines:
            location = location[:-1]
        return f"{self.files.get(location, self.name)}:{self.lines.get(location, 1)}"

    def section(self, key: str) -> "YamlFile":
        """The part under a top-level key, which keeps its lines in the whole file."""
        key = next((written for written in self.data or () if written.lower() == key), key)
        lines = {location[1:]: line for location, line in self.lines.items() if location[:1] == (key,)}
        files = {location[1:]: name for location, name in self.files.items() if location[:1] == (key,)}
        return YamlFile(self.name, self.text, (self.data or {}).get(key), lines, files)


def read_yaml(file: Traversable) -> YamlFile:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise UserError(f"{file} is larger than {MAX_BYTES // 1_000_000} MB. Split it.")
    try:
        return parse_yaml(content.decode("utf-8-sig"), str(file))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"{file}:{line}: this is not UTF-8 text. Save the file again as UTF-8.") from None


def parse_yaml(text: str, name: str) -> YamlFile:
    document = YamlFile(name, text)
    try:
        document.data = _Builder(document).build()
    except yaml.MarkedYAMLError as error:
        # An unfinished key, quote or bracket is noticed lines after the place where it began.
        began = error.context_mark if "block" not in (error.context or "") else None
        mark = began or error.problem_mark
        remedy = next((text for sign, text in _REMEDIES.items() if sign in (error.problem or "")), _GENERAL_REMEDY)
        line = mark.line if mark else 0
        if unclosed := re.search(r"(?m)^[^#\n]*[\[{][^'\"\]}\n]* #\w.*[\]}]", text):
            line = text.count("\n", 0, unclosed.start())
            remedy = "YAML reads # after a space as a comment. Put a selector such as '#intro' in quotes."
        if pasted := _PASTED.search(text):
            line = text.count("\n", 0, pasted.start())
            remedy = (
                "Remove the ``` lines."
                if "`" in pasted[0]
                else "This line has a no-break or full-width space. Type a plain one."
            )
        raise UserError(f"{name}:{line + 1}: {error.problem}. {remedy}") from None
    except (yaml.YAMLError, UnicodeEncodeError):
        raise UserError(f"{name}: the file contains control characters. Save it again as plain UTF-8 text.") from None
    return document


class _Builder:
    """Builds plain data from parser events, so that the limits hold before anything deep or huge exists."""

    def __init__(self, document: YamlFile) -> None:
        self.document = document
        self.events = yaml.parse(document.text, yaml.CBaseLoader)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def build(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                if data is not None:
                    raise self._error(event, "a second document starts here. Remove the --- line above it.")
                data = self._value(event, ())
        return data

    def _value(self, event: Any, location: Location) -> Any:
        self.document.lines.setdefault(location, event.start_mark.line + 1)
        before = self.values
        self.values += 1
        if self.values > MAX_VALUES or len(location) > MAX_DEPTH:
            raise self._error(event, f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels. Split the file.")
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(event, f"nothing is named &{event.anchor}. Quote a value that starts with *.")
            value, size = self.anchors[event.anchor]
            self.values += size
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(event_inside := next(self.events), yaml.SequenceEndEvent):
                value.append(self._value(event_inside, (*location, len(value))))
        else:
            value = self._mapping(location)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(key := next(self.events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "a key must be plain text. Quote text that starts with [ or {.")
            inside = (*location, key.value)
            if key.value in mapping:
                raise self._error(key, f"{key.value} is already set at {self.document.place(inside)}. Keep one.")
            self.document.lines[inside] = key.start_mark.line + 1 if key.start_mark else 1
            mapping[key.value] = self._value(next(self.events), inside)
        return mapping

    def _error(self, event: Any, message: str) -> UserError:
        return UserError(f"{self.document.name}:{event.start_mark.line + 1}: {message}")
