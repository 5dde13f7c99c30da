"""The examples that a rule is learned from, and whether it still gives their values."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from coursecrawl.crawling.preview import Preview, is_address
from coursecrawl.errors import UserError
from coursecrawl.extract.fields import LINK_FIELDS
from coursecrawl.extract.urls import resolve
from coursecrawl.rules.base import as_list
from coursecrawl.rules.examples import Example
from coursecrawl.rules.fields import KNOWN_FIELDS
from coursecrawl.text import comparable, one_line, shorten
from coursecrawl.yamlfile import read_yaml

MAX_EXAMPLES = 10
_FORM = "- {page: URL or saved file, values: {title: the title on that page}}"

TypedValue = str | list[str]


def read_examples(file: Path) -> list[Example]:
    """Saved pages get their whole path, and empty values are left out."""
    document = read_yaml(file)
    if not isinstance(document.data, list):
        raise UserError(f"{file}:1: expected a list of pages, each as\n{_FORM}")
    examples = []
    for index, entry in enumerate(document.data):
        entry = {"page": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict):
            entry = {key: _filled(value) for key, value in entry.items() if value}
        try:
            example = Example.model_validate(entry) if entry else None
        except ValidationError as invalid:
            error = invalid.errors()[0]
            cause = error.get("ctx", {}).get("error")
            key = getattr(cause, "key", None) or ".".join(map(str, error["loc"][:2])) or "example"
            problem = cause or ("this is missing." if error["type"] == "missing" else "this has the wrong format.")
            raise UserError(f"{document.place((index, *error['loc']))}: {key}: {problem} Write\n{_FORM}") from None
        if example:
            examples.append(Example(page=located(example.page, file.parent), values=example.values))
    if not 2 <= sum(bool(example.values) for example in examples) <= len(examples) <= MAX_EXAMPLES + 1:
        raise UserError(f"{file} must give values for at least 2 pages, and at most {MAX_EXAMPLES}. Three work well.")
    return examples


def cleared_fields(file: Path) -> set[str]:
    """Those that the file names, and gives no value on any page."""
    entries = [entry.get("values") for entry in read_yaml(file).data if isinstance(entry, dict)]
    given = [values for values in entries if isinstance(values, dict)]
    filled = {name for values in given for name in _filled(values)}  # type: ignore[attr-defined]
    return {name.lower() for values in given for name in values} - filled


def _filled(values: object) -> object:
    if not isinstance(values, dict):
        return values
    known = {name.lower() if name.lower() in KNOWN_FIELDS else name: value for name, value in values.items()}
    return {name: value for name, value in known.items() if (value.strip() if isinstance(value, str) else value)}


def located(page: str, folder: Path) -> str:
    """A saved page is named from the folder of the file that lists it."""
    page = page.strip()
    return page if is_address(page) else str((folder / Path(page).expanduser()).absolute())


def agrees(name: str, wanted: TypedValue, found: TypedValue | None, url: str) -> bool:
    """Whether a page still says what was typed, white space and character width aside."""
    if not found:
        return False
    if name in LINK_FIELDS:
        return {resolve(link, url) for link in as_list(wanted)} <= {resolve(link, url) for link in as_list(found)}
    text = comparable("".join(found))
    if isinstance(wanted, list):
        return all(comparable(part) in text for part in wanted)
    # Further parts of an article add to its text.
    return text.startswith(comparable(wanted)) if name in ("description", "body") else text == comparable(wanted)


def shown(value: TypedValue) -> str:
    return repr(shorten(one_line(", ".join(as_list(value))), 80))


def changes(examples: Sequence[Example], previews: Sequence[Preview]) -> Iterator[str]:
    """A sentence for each example's value that the rule no longer finds."""
    for example, preview in zip(examples, previews, strict=True):
        if preview.error:
            yield f"{example.page} {preview.error}"
            continue
        for name, wanted in example.values.items():
            found = preview.raw.get(name)
            if not agrees(name, wanted, found, preview.url or example.page):
                yield f"{example.page}: {name} was {shown(wanted)}, and is now {shown(found) if found else 'empty'}."
