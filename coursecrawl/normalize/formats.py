"""A resource's file format."""

import re
from collections.abc import Sequence
from functools import cache

from coursecrawl.normalize.builtin import listed, load
from coursecrawl.normalize.folding import matchable
from coursecrawl.normalize.lexicon import Lexicon, Term

MAX_DOWNLOADS = 50
_EXTENSION = re.compile(r"\.([a-z0-9]{1,9})(?=$|[?&;])")
_HOST = re.compile(r"^[a-z]+://[^/?]*")


@cache
def _extensions() -> frozenset[str]:
    return frozenset(listed(load("formats")["extensions"]))


@cache
def _claims() -> Lexicon:
    names = {extension: extension for extension in _extensions()}
    names |= {name: id_ for id_, texts in load("formats")["names"].items() for name in listed(texts)}
    return Lexicon({name: (Term("format", id_),) for name, id_ in names.items()})


def _extension(name: str) -> str | None:
    return next(filter(_extensions().__contains__, _EXTENSION.findall(name)), None)


def read_format(claimed: str, downloads: Sequence[str], title: str) -> str | None:
    """A download's own extension, else what the page claims, else the end of a title that is a file name."""
    if not (claimed or downloads or "." in title[-12:]):
        return None
    hits = _claims().scan(matchable(claimed[:200])) if claimed else []
    claim: str | None = hits[0].terms[0].value if hits else None
    real = [
        extension
        for url in downloads[:MAX_DOWNLOADS]
        if (extension := _extension(_HOST.sub("", url.partition("#")[0].lower())))
    ]
    if real:
        return claim if claim in real else real[0]
    return claim or _extension(title[-12:].lower().rstrip())
