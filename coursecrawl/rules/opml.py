"""An OPML list of feeds, as one rule for each."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from lxml import etree

from coursecrawl.errors import UserError
from coursecrawl.text import clean_line
from coursecrawl.yamlfile import MAX_BYTES


class ListedFeed(NamedTuple):
    url: str
    title: str

    @property
    def site_name(self) -> str:
        words = re.findall(r"[^\W_]+", self.title.lower()) or re.findall(r"[^\W_]+", urlsplit(self.url).netloc)
        return "-".join(words)[:40].strip("-") or "feed"

    def rule_text(self, language: str) -> str:
        # A JSON string is a quoted YAML string.
        name, url = (json.dumps(text, ensure_ascii=False) for text in (self.title, self.url))
        return (f"name: {name}\n" if self.title else "") + f"feeds: [{url}]\nlanguage: {language}\n"


def read_opml(file: Path) -> Iterator[ListedFeed]:
    try:
        if file.stat().st_size > 5 * MAX_BYTES:
            raise UserError(f"{file} is larger than {5 * MAX_BYTES // 1_000_000} MB. Split it.")
        # Readers often export a bare & in an address, which a strict parser refuses and a forgiving one drops.
        content = re.sub(rb"&(?!\x00|#?\w+;)", b"&amp;", file.read_bytes().lstrip(b" \t\r\n"))
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    except etree.XMLSyntaxError as error:
        raise UserError(f"{file} is not well-formed XML: {error.msg}. Export it again from the feed reader.") from None
    for outline in root.iter(etree.Element):
        attributes = {name.lower(): clean_line(value) for name, value in outline.attrib.items()}
        if url := attributes.get("xmlurl"):
            yield ListedFeed(
                re.sub(r"^feed:(?://|(?=http))", lambda m: "http://" if "/" in m[0] else "", url),
                attributes.get("title") or attributes.get("text", ""),
            )
