"""How a rule says where a field's value is."""

import re
from typing import Annotated, Any, Self

from lxml import etree
from pydantic import AfterValidator, BeforeValidator, model_validator
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from coursecrawl.rules.base import Mistake, OneOrMore, Part, Text
from coursecrawl.rules.patterns import Pattern

KNOWN_FIELDS = (
    *("title", "description", "keywords", "breadcrumb", "author", "published"),
    *("grade", "stage", "subject", "kind", "edition", "volume", "size", "format", "downloads"),
)

_SCRAPY_SUFFIX = re.compile(r"\s*::(?:text|attr\(([\w:-]+)\))$")


def _valid_css(selector: str) -> str:
    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        if selector.startswith(("/", "./", "(")):
            raise ValueError(f"this is an XPath, not a CSS selector. Write {{xpath: '{selector}'}}.") from None
        raise ValueError(
            f"{selector!r} is no CSS selector. Copy one from the browser's inspector; "
            "to find a value by the text beside it, write {label: TEXT}."
        ) from None
    return selector


def _valid_xpath(path: str) -> str:
    try:
        etree.XPath(path, regexp=False)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"bad XPath: {error}. Check its brackets and quotes, or copy one from the browser.") from None
    return path


def _valid_label(label: str) -> str:
    if not (bare := label.strip().rstrip(":：").strip()):
        raise ValueError("a label needs some text.")
    return bare


Css = Annotated[str, AfterValidator(_valid_css)]
XPath = Annotated[str, AfterValidator(_valid_xpath)]


class Finder(Part):
    """One way to find a value. Keys narrow it down in the order in which they are listed here."""

    css: Css | None = None
    """A CSS selector."""
    xpath: XPath | None = None
    """An XPath 1.0 expression, on the tree that a browser builds."""
    url: Pattern | None = None
    """A regex for a part of the page's own address."""
    label: Annotated[Text, AfterValidator(_valid_label)] | None = None
    """The text beside the value, such as 适用年级."""
    attr: str | None = None
    """Take this attribute in place of the text."""
    between: tuple[Text, Text] | None = None
    """Take what lies between these two texts."""
    regex: Pattern | None = None
    """Take this regex's first group, or its whole match."""
    all: bool | None = None
    """Whether to join all matches or take the first. The default suits the field."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = {"css": value}
        if isinstance(value, dict) and isinstance(css := value.get("css"), str):
            suffix = _SCRAPY_SUFFIX.search(css)
            if suffix:
                return value | {"css": css[: suffix.start()]} | ({"attr": suffix[1]} if suffix[1] else {})
        return value

    @classmethod
    def short_form(cls) -> dict[str, Any]:
        return {"type": "string", "description": "A CSS selector."}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        places = [key for key in ("css", "xpath", "url") if getattr(self, key)]
        if len(places) > 1:
            raise Mistake(places[1], f"it cannot be used with {places[0]}. List the two as alternatives: [A, B].")
        if not (places or self.label or self.between or self.regex):
            raise ValueError("say where the value is, with css, xpath, label, between, regex or url.")
        if self.attr and not (self.css or self.xpath or self.label):
            raise Mistake("attr", "it needs an element. Add css, xpath or label.")
        if self.between and not self.between[0].strip():
            raise Mistake("between", "its first text must not be empty.")
        return self


def _fold_known_names(fields: Any) -> Any:
    if not isinstance(fields, dict):
        return fields
    folded = {}
    for name, finders in fields.items():
        known = name.lower() if name.lower() in KNOWN_FIELDS else name
        if known in folded:
            raise Mistake(name, "this field is given twice. Keep one.")
        folded[known] = finders
    return folded


Fields = Annotated[dict[str, OneOrMore[Finder]], BeforeValidator(_fold_known_names)]
