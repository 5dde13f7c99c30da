"""What a link leads to, as far as its address shows: a file, a cloud drive or a page."""

import re
from collections.abc import Container, Iterable
from functools import cache

from coursecrawl.normalize.builtin import listed, load
from coursecrawl.normalize.formats import read_format

PICTURES = ("jpg", "jpeg", "png", "gif", "svg", "webp", "bmp", "ico", "avif")
_SOURCE_OF_PAGE = re.compile(r"\.(?:rst|md)\.txt$")

FILE, DRIVE, UNKNOWN, PAGE = LINK_KINDS = ("file", "drive", "unknown", "page")
"""The most direct way to the material first."""
_PAGE = re.compile(
    r"""(?ix) ^[^?]*\.[sx]?html?(?:$|\?)
    | ^https?://[^/?]+/?$
    | \b(?:viewthread|showthread|viewtopic|forumdisplay|dispbbs) | /read\.php\?tid= | /threads/  # forums
    """
)
_PAGE_ABOUT_FILE = re.compile(r"^https?://(?:github|gitee|gitlab)\.com/[^/]+/[^/]+/(?:-/)?blob/[^?]*$|/wiki/[^/:]+:")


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


def link_kind(url: str, fetched: Container[str] = ()) -> str:
    """One of LINK_KINDS. `fetched` are the addresses that have given a file."""
    if url in fetched:
        return FILE
    if is_drive(url):
        return DRIVE
    address = url.partition("#")[0]
    if read_format("", [address.partition("?")[0]], ""):
        return PAGE if _PAGE_ABOUT_FILE.search(address) else FILE
    # A script, or a path without an ending, may answer with anything.
    return PAGE if _PAGE.search(address) else UNKNOWN


def best_link_kind(urls: Iterable[str], fetched: Container[str] = ()) -> str | None:
    return min((link_kind(url, fetched) for url in urls), key=LINK_KINDS.index, default=None)
