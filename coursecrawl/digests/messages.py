"""A digest as plain-text messages of a size that its service takes."""

from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

from coursecrawl.home import Home
from coursecrawl.i18n import translator
from coursecrawl.publish.entries import WordedResource, load_entries
from coursecrawl.publish.sanitize import inert
from coursecrawl.publish.wording import Wordings
from coursecrawl.store.models import Site
from coursecrawl.text import shorten

# Chat services make links, and alerts to the whole group, out of these.
_DISARMED = str.maketrans("<@", "＜＠")
_BETWEEN = "\n\n"


class Message(NamedTuple):
    title: str
    body: str
    ids: list[int]


def messages(home: Home, title: str, ids: Sequence[int], limit: int) -> Iterator[Message]:
    """`limit` is in UTF-8 bytes, as WeCom counts, and for title and body together."""
    entries = dict(load_entries(ids, {site.id: site for site in Site.select()}, Wordings(home)))
    words = translator(mode(entry.language for entry in entries.values()))

    def heading(count: int) -> str:
        named = _cut(title, limit // 4)
        return words.ngettext("{title}: {count} new resource", "{title}: {count} new resources", count, title=named)

    room = limit - _size(heading(len(ids) + 1) + _BETWEEN)
    parts: list[dict[int, str]] = []
    left = 0
    for id_ in ids:
        text = _item(entries[id_], room - len(_BETWEEN))
        if (needed := _size(text + _BETWEEN)) > left:
            parts.append({})
            left = room
        parts[-1][id_] = text
        left -= needed
    return (Message(heading(len(part)), _BETWEEN.join(part.values()), list(part)) for part in parts)


def _item(entry: WordedResource, room: int) -> str:
    # An address that is cut leads nowhere, so the words are shortened first.
    link = f"\n{entry.url}" if entry.url and _size(entry.url) < room - 20 else ""
    said = inert(f"{shorten(entry.full_title, 120)} · {shorten(entry.site_title, 40)}").translate(_DISARMED)
    return _cut(said, room - _size(link)) + link


def _size(text: str) -> int:
    return len(text.encode())


def _cut(text: str, size: int) -> str:
    return text.encode()[: max(size, 0)].decode(errors="ignore")
