"""Pages with the values that a rule should take from them."""

from pydantic import Field

from coursecrawl.rules.base import RulePart, Text


class Example(RulePart):
    page: str = Field(description="A URL, or a saved file.")
    values: dict[str, Text | list[Text]] = Field(default_factory=dict)
