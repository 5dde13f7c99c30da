"""From sample addresses to the regexes under `links`."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from coursecrawl.extract.urls import as_shown

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_HOST = "^https?://[^/]+"
_WORD = "[^/?]+"
_ID = r"(?P<id>\d+)"
_NUMBER = re.compile(r"(\d+)")
_EXTENSION = re.compile(r"(?i)(?:\.[a-z]{2,5})?$")
_NUMBERED_NAME = re.compile(r"(?i)[a-z]*(?:[-_]?\d+)+")
# Four digits may be a year, which identifies nothing.
_WORDS_AND_ID = (r"[^/?]*[-_.](?P<id>\d{5,})", r"(?P<id>\d{5,})-[^/?]*")


class Address(NamedTuple):
    steps: tuple[str, ...]
    """Of the path, the last without its ending."""
    ending: str
    """A slash, an extension or nothing."""
    query: tuple[tuple[str, str], ...]
    """Each name with its equals sign, or nothing as in show.asp?12, and its value."""

    @classmethod
    def of(cls, url: str) -> "Address":
        path, _, query = path_of(url).partition("?")
        extension = _EXTENSION.search(path)
        ending = "/" if path.endswith("/") else extension[0] if extension else ""
        pairs = (re.findall("(?s)([^=]*=|)(.*)", pair)[0] for pair in query.split("&") if query)
        return cls(tuple(path.removesuffix(ending).split("/")[1:]), ending, tuple(pairs))

    @property
    def shape(self) -> Hashable:
        return len(self.steps), self.ending, tuple(name for name, _ in self.query)


def path_of(url: str) -> str:
    return "/" + as_shown(url).split("/", 3)[3]


def folder_of(url: str) -> str:
    """The path that a listing's own pages lie under."""
    address = Address.of(url)
    steps = address.steps[:-1] if address.ending.startswith(".") else address.steps
    return "".join(f"/{step}" for step in steps if step) + "/"


def without_numbers(url: str) -> str:
    return _NUMBER.sub("0", path_of(url))


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def escape(text: str) -> str:
    """`re.escape` also escapes - and &, which makes a pattern harder to read."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def matches(patterns: Iterable[str], url: str) -> bool:
    return any(re.search(pattern, as_shown(url)) for pattern in patterns)


def item_patterns(urls: Iterable[str], folder: str = "/") -> list[str]:
    """One pattern for each shape of address, with an id group. `folder` is that of the listing."""
    shapes = grouped(dict.fromkeys(map(Address.of, urls)), lambda address: address.shape)
    patterns = list(dict.fromkeys(_item_pattern(addresses, folder) for addresses in shapes.values()))
    endings = {pattern.rpartition(_ID)[2] for pattern in patterns}
    if len(patterns) > 1 and len(endings) == 1 and (ending := endings.pop()).startswith(r"\."):
        # Numbered pages at several depths: the folders are only categories.
        columns = zip(*(address.steps[:-1] for addresses in shapes.values() for address in addresses), strict=False)
        common = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        return [_joined([*map(escape, common), f"(?:[^/]+/)*{_ID}"]) + ending]
    return patterns


def _item_pattern(addresses: Sequence[Address], folder: str) -> str:
    first, fixed = addresses[0], folder.split("/")[1:-1]
    columns = list(zip(*(address.steps for address in addresses), strict=True))
    shared = next((n for n, column in enumerate(columns) if n >= len(fixed) or {*column} != {fixed[n]}), len(columns))
    steps = [escape(column[0]) if n < shared else _step(column) for n, column in enumerate(columns)]
    ending = escape(first.ending) if first.ending.startswith(".") else "/?"
    parameters = {name: [address.query[n][1] for address in addresses] for n, (name, _) in enumerate(first.query)}
    telling = [name for name, values in parameters.items() if _tell_apart(values) and all(values)]
    is_path_telling = len(addresses) > 1 and _tell_apart([address.steps for address in addresses])
    if telling and not is_path_telling:
        name = max(telling, key=lambda name: (name.lower().endswith("id="), parameters[name][0].isdecimal()))
        value = r"\d+" if all(map(str.isdecimal, parameters[name])) else "[^&]+"
        # Such as mod=view, which tells a resource's page from the other pages of the same script.
        kinds = [key + v[0] for key, v in parameters.items() if len({*v}) == 1 and v[0].isalpha() and key != name]
        required = "".join(rf"(?=.*\b{escape(kind)}\b)" for kind in kinds)
        return rf"{_joined(steps)}{ending}\?{required}(?:.*&)?{escape(name)}(?P<id>{value})"
    varying = [n for n, column in enumerate(columns) if steps[n] != escape(column[0])]
    if not varying and columns:
        varying, steps[-1] = [len(steps) - 1], _WORD
    if varying:
        last = varying[-1]
        if _tell_apart(columns[last]) and (steps[last] != _WORD or len(varying) == 1):
            steps[last] = _with_id(steps[last], columns[last])
        elif _tell_apart([address.steps for address in addresses]):
            steps[varying[0]] = f"(?P<id>{steps[varying[0]]}"
            steps[last] += ")"
        if fixed and shared == len(fixed) and steps[-1] == _ID and first.ending.startswith("."):
            # A section files its numbered pages in subfolders, of which one listing page shows only some.
            steps[shared:] = [f"(?:[^/]+/)*{steps[-1]}"]
    return _joined(steps) + ending + (r"(?:\?|$)" if first.query else "$")


def _tell_apart(values: Sequence[Hashable]) -> bool:
    return len(set(values)) == len(values)


def _step(texts: Sequence[str]) -> str:
    forms = {_NUMBER.sub("0", text) for text in texts}
    if len(forms) == 1 and _NUMBERED_NAME.fullmatch(texts[0]):
        return _NUMBER.sub(r"\\d+", texts[0])
    return escape(texts[0]) if len(set(texts)) == 1 else _WORD


def _with_id(step: str, texts: Sequence[str]) -> str:
    for pattern in _WORDS_AND_ID if step == _WORD else ():
        ids = [match["id"] for text in texts if (match := re.fullmatch(pattern, text))]
        if len(set(ids)) == len(texts):
            return pattern.replace("{5,}", "+")
    return f"(?P<id>{step})"


def _joined(steps: Sequence[str]) -> str:
    path = "".join(f"/{step}" for step in steps)
    return path if re.match(r"/[\w-]+(?:/|$)", path) else _HOST + path


def section_pattern(urls: Sequence[str]) -> str:
    """For listings whose addresses have one shape."""
    addresses = [Address.of(url) for url in urls]
    steps = [_one_of(column) for column in zip(*(address.steps for address in addresses), strict=True)]
    pairs = zip(*(address.query for address in addresses), strict=True)
    query = "&".join("".join(map(_one_of, zip(*pair, strict=True))) for pair in pairs)
    return _joined(steps) + escape(addresses[0].ending) + (rf"\?{query}$" if query else "$")


def _one_of(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    if len(distinct) == 1:
        return escape(distinct[0])
    return _step(distinct) if len(distinct) > 8 else f"(?:{'|'.join(map(escape, distinct))})"


def later_page_pattern(urls: Sequence[str], listing: str, sections: Sequence[str] = ()) -> str:
    """For a listing's later pages, which differ only in numbers; with `sections`, for those of its like too."""
    pieces = [_NUMBER.split(path_of(url)) for url in urls]
    own = _NUMBER.split(path_of(listing))
    naming = {(own[n - 1][-3:], own[n]) for n in range(1, len(own), 2)}
    folder, pattern = folder_of(listing), ""
    for n, column in enumerate(zip(*pieces, strict=True)):
        # A number that the listing's own address has too names the section. Any other may change.
        is_fixed = n % 2 == 0 or (len(set(column)) == 1 and (pieces[0][n - 1][-3:], column[0]) in naming)
        pattern += escape(column[0]) if is_fixed and not (n % 2 and sections) else r"\d+"
    folders = [folder_of(url).split("/")[1:-1] for url in sections]
    if sections and folder != "/" and path_of(urls[0]).startswith(folder):
        rest = pattern.split("/")[folder.count("/") :]
        return _joined([*map(_one_of, zip(*folders, strict=True)), *rest]) + "$"
    return _joined(pattern.split("/")[1:]) + "$"
