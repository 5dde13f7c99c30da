"""The parts of a page's address, and the form that it shares with the other pages of its template."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from coursecrawl.extract.urls import as_shown
from coursecrawl.normalize.link_kinds import PICTURES, is_file

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

NUMBER = re.compile(r"(\d+)")
FOLDER = "/"
WORD = "*"

_SCRIPTS = "s?html?|xhtml|php|aspx?|jspx?|do|action|cfm|cgi"
_TAIL = re.compile(rf"(?i)(?:(/+(?:index|default)\.(?:{_SCRIPTS}))|(\.(?:{_SCRIPTS}))|/*)$")
_NO_PAGE = re.compile(
    rf"(?i)\.(?:{'|'.join(PICTURES)}|css|js|json|xml|rss|atom|txt|md|rst|py|ipynb|[a-z]{{1,2}}z|exe|apk)$|/\.[^/]*$"
)
_NUMBERED_NAME = re.compile(r"(?i)[a-z]*(?:[-_][a-z]+)?(?:[-_]?\d+)+")
# These say which page of a script is meant, where other parameters say which record.
_ROUTING = re.compile(r"(?i)(?:[acmrs]|mod(?:ule)?|act(?:ion)?|do|op|view|option|task|controller|method|app|type)=")
_NAMES_ITS_PAGE = re.compile(r"-|[^\x00-\x7f]|\d")
_IDENTIFYING = re.compile(
    r"(?i)(?:^|&)(?:\w*(?:id|page\w*|no|num)=|(?:p|pn|cat|slug|name|start|offset|after|before|cursor|\w+-max)=|\w+$)"
)
_IS_SCRIPT = re.compile(r"(?i).*\.(?:php|aspx?|jspx?|do|action|cfm|cgi)")


class Address(NamedTuple):
    steps: tuple[str, ...]
    """Of the path, without its ending and without the name of an index page."""
    ending: str
    """An extension, or FOLDER."""
    query: tuple[tuple[str, str], ...]
    """Each name with its equals sign, or nothing as in show.asp?12, and its value."""

    @property
    def query_form(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, value if _is_route(name, value) else "") for name, value in self.query)

    @property
    def leaf_form(self) -> str:
        return form_of(self.steps[-1]) if self.steps else ""

    def lies_under(self, steps: tuple[str, ...]) -> bool:
        return self.steps[: len(steps)] == steps


@lru_cache(maxsize=100_000)
def address_of(url: str) -> Address:
    path, _, query = path_of(url).partition("?")
    tail = tail_of(url)
    steps = tuple(filter(None, path.removesuffix(tail).split("/")))
    if steps and _NAMES_ITS_PAGE.search(steps[-1]) and not _IDENTIFYING.search(query) and not _IS_SCRIPT.match(tail):
        query = ""  # Such as ?from=menu, behind an address that already says which page it is.
    pairs = (re.findall("(?s)([^=]*=|)(.*)", pair)[0] for pair in query.split("&") if query)
    return Address(steps, tail if tail.startswith(".") else FOLDER, tuple(pairs))


def path_of(url: str) -> str:
    """With its query, as an address bar shows it."""
    return "/" + "".join(as_shown(url).split("/", 3)[3:])


def tail_of(url: str) -> str:
    """What follows the path's last step: .html, a slash, /index.html or nothing."""
    tail = _TAIL.search(path_of(url).partition("?")[0][-40:])
    return tail[0] if tail else ""


def form_of(step: str) -> str:
    """show-0-0 for a numbered name, and WORD for any other."""
    return NUMBER.sub("0", step) if len(step) < 40 and _NUMBERED_NAME.fullmatch(step) else WORD


def without_numbers(url: str) -> str:
    return NUMBER.sub("0", path_of(url))


def is_page(url: str) -> bool:
    return not is_file(url) and not _NO_PAGE.search(url.partition("?")[0])


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def _is_route(name: str, value: str) -> bool:
    return bool(_ROUTING.fullmatch(name) and re.fullmatch(r"[A-Za-z_/]+", value))
