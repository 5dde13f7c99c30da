"""Raw fields without the characters that no feed, database or terminal should get."""

from coursecrawl.items import Raw
from coursecrawl.text import printable


def cleaned(raw: Raw) -> Raw:
    values = {name: printable(value) if isinstance(value, str) else value for name, value in raw.items()}
    return {name: value for name, value in values.items() if isinstance(value, list) or value.strip()}
