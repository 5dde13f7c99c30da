"""What a page may hold, checked as it arrives from a browser."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from coursecrawl.errors import UserError
from coursecrawl.store.class_pages import Block, Content
from coursecrawl.store.query import Query
from coursecrawl.text import clean_line, printable, shorten
from coursecrawl.web.context import _, wording
from coursecrawl.web.queries import FILTERS, MAX_VALUES, query_title, typed_words

MAX_BLOCKS = 100
MAX_LINE = 300
MAX_TEXT = 10_000
LIST_LENGTHS = (3, 5, 10, 20)


def _cleaned(clean: Any) -> BeforeValidator:
    return BeforeValidator(lambda value: clean(value) if isinstance(value, str) else value)


_Line = Annotated[str, Field(max_length=MAX_LINE), _cleaned(clean_line)]
_Filter = Annotated[str, Field(pattern=f"^({'|'.join(FILTERS.values())}|words)$")]


class _Heading(BaseModel):
    type: Literal["heading"]
    text: _Line


class _TextBlock(BaseModel):
    type: Literal["text"]
    text: Annotated[str, Field(max_length=MAX_TEXT), _cleaned(printable)]


class _Picture(BaseModel):
    type: Literal["picture"]
    name: Annotated[str, Field(pattern=r"^[0-9a-f]{20}\.jpg$")]
    text: _Line


class _Resource(BaseModel):
    type: Literal["resource"]
    uid: _Line


class _List(BaseModel):
    type: Literal["list"]
    text: _Line
    search: dict[_Filter, Annotated[list[_Line], Field(max_length=MAX_VALUES)]]
    count: Annotated[int, Field(ge=1, le=max(LIST_LENGTHS))]


class _Content(BaseModel):
    title: _Line
    blocks: Annotated[
        list[Annotated[_Heading | _TextBlock | _Picture | _Resource | _List, Field(discriminator="type")]],
        Field(max_length=MAX_BLOCKS),
    ]


def checked(content: Any) -> Content:
    try:
        return _Content.model_validate(content).model_dump()
    except ValidationError as error:
        mistake = error.errors()[0]
    if mistake["type"] == "too_long" and mistake["loc"] == ("blocks",):
        raise UserError(_("A page can have at most {most} blocks.", most=MAX_BLOCKS))
    if mistake["type"] in ("too_long", "string_too_long") and isinstance(mistake["input"], str):
        most, start = mistake["ctx"]["max_length"], shorten(clean_line(mistake["input"][:100]), 20)
        raise UserError(_("“{start}” is longer than {most} characters. Shorten or split it.", start=start, most=most))
    raise UserError(_("Something went wrong."))


def resource_block(uid: str) -> Block:
    return {"type": "resource", "uid": uid}


def list_block(query: Query) -> Block:
    """For the request's search. It keeps the words as typed, so that it follows the dictionaries."""
    search = {field: list(map(str, values)) for field, values in query.filters()}
    search |= {"words": [typed_words()[:MAX_LINE]]} if query.words else {}
    return {"type": "list", "text": shorten(query_title(query, wording()), MAX_LINE), "search": search, "count": 5}
