"""What a link leads to, as far as its address shows: a file, a cloud drive or a page."""

import re
from functools import cache

from coursecrawl.normalize.builtin import listed, load
from coursecrawl.normalize.formats import read_format

PICTURES = ("jpg", "jpeg", "png", "gif", "svg", "webp", "bmp", "ico", "avif")
_SOURCE_OF_PAGE = re.compile(r"\.(?:rst|md)\.txt$")


@cache
def _drives() -> re.Pattern[str]:
    names = "|".join(map(re.escape, listed(load("formats")["drives"])))
    return re.compile(rf"(?i)https?://(?:[\w-]+\.)*(?:{names})[a-z]?(?:\.[a-z]{{2,3}})?/.")


def is_drive(url: str) -> bool:
    return bool(_drives().match(url))


def is_file(url: str) -> bool:
    """Whether it is courseware, as a preview picture is not."""
    path = url.partition("#")[0].partition("?")[0]
    return read_format("", [path], "") not in (None, *PICTURES) and not _SOURCE_OF_PAGE.search(path)


def is_download(url: str) -> bool:
    """A link to one page of a file cites it, and does not offer it."""
    return is_drive(url) or (is_file(url) and "#page=" not in url)
