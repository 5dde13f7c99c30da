"""A feed's text, made fit for feedparser."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(/?)([^\s<>/!?]++)(?:[^<>"]++|"[^"<]*+"|")*+>"""
)
_DECLARATION = re.compile(r"\A[\s\ufeff]*<\?xml[^>]*>")
_EATEN_BRACKET = re.compile(r"([^\x00-\x7f])\]>(?=\s*</)")
_ENTRIES = ("item", "entry")
# These hold the entry's text, which may be markup.
_TEXTS = ("title", "description", "summary", "content", "content:encoded", "body", "fullitem", "encoded", "subtitle")
# The parts of these describe the entry: its author's name, its picture and its files.
_PARTS = ("name", "email", "uri", "content", "thumbnail", "player", "description", "keywords")
_DESCRIBING = ("author", "contributor", "group", "content")
MAX_OPEN = 200


def for_feedparser(text: str, encoding: str) -> bytes:
    """UTF-8 with a declaration that says so, and with nothing nested that could pass for an entry's own element."""
    text = _EATEN_BRACKET.sub(lambda match: _with_its_bracket(match, encoding), _DECLARATION.sub("", text))
    kept, position = ['<?xml version="1.0" encoding="utf-8"?>'], 0
    for start, end in sorted(_nested_spans(text)):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join([*kept, text[position:]]).encode(errors="replace")


def _with_its_bracket(match: re.Match[str], encoding: str) -> str:
    """In GBK and Big5, the first half of a cut character joins the ] that should end a CDATA section."""
    return "\ufffd]]>" if match[1].encode(encoding, "ignore").endswith(b"]") else match[0]


def _nested_spans(text: str) -> Iterator[tuple[int, int]]:
    """An element that is never closed holds nothing, so the spans inside one count only at its end tag."""
    opened: list[tuple[str, int, list[tuple[str, int, int]]]] = [("", 0, [])]
    for token in _TOKEN.finditer(text):
        name = (token[2] or "").lower()
        if name and not token[1] and token[0].endswith("/>"):
            opened[-1][2].append((name, *token.span()))
        elif name and not token[1] and len(opened) < MAX_OPEN:
            opened.append((name, token.start(), []))
        elif token[1] and (depth := next((n for n in range(len(opened) - 1, 0, -1) if opened[n][0] == name), 0)):
            children = [child for _, _, inside in opened[depth:] for child in inside]
            start, outer = opened[depth][1], [each[0] for each in opened[:depth]]
            del opened[depth:]
            opened[-1][2].append((name, start, token.end()))
            if any(_local(each) in _ENTRIES for each in outer) and not any(each in _TEXTS for each in (*outer, name)):
                yield from ((begin, end) for child, begin, end in children if _is_foreign(name, child))


def _is_foreign(parent: str, child: str) -> bool:
    if _local(parent) in _ENTRIES or (parent.endswith(_TEXTS) and not parent.startswith("media:")):
        return False
    return not (_local(parent) in _DESCRIBING and _local(child) in _PARTS) and not child.startswith("rdf:")


def _local(name: str) -> str:
    return name.rpartition(":")[2]
