"""From sample addresses to the regexes under `links`: as wide as the addresses that must not match allow."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

import regex

from coursecrawl.extract.urls import as_shown
from coursecrawl.learn.addresses import FOLDER, NUMBER, WORD, address_of, form_of, grouped, path_of, tail_of

HOST = "^https?://[^/]+"
MAX_NAMED = 6
"""Of folders that a pattern lists, before it takes any."""
MAX_EXCEPTIONS = 25

_STEP = "[^/?]+"
_WORDS_AND_ID = re.compile(r".*[-_.](\d{5,})")

Steps = tuple[str, ...]


def escape(text: str) -> str:
    """`re.escape` also escapes - and &, which makes a pattern harder to read."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def matches(patterns: Iterable[str], url: str) -> bool:
    shown = as_shown(url)
    return any(regex.search(pattern, shown) for pattern in patterns)


def matching(patterns: Sequence[str], urls: Iterable[str]) -> list[str]:
    return [url for url in urls if matches(patterns, url)]


def one_of(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"


def root_of(steps: Steps) -> str:
    return HOST + "".join(f"/{escape(step)}" for step in steps)


def with_any_numbers(text: str) -> str:
    return NUMBER.sub(r"\\d+", escape(text))


def item_patterns(urls: Iterable[str], others: Collection[str] = (), root: Steps = ()) -> list[str]:
    """One pattern for each form of address, with an id group. Where it can, it matches none of `others`."""
    patterns: list[str] = []
    for alike in sorted(_alike(list(dict.fromkeys(urls)), root), key=len, reverse=True):
        if len(matching(patterns, alike)) < len(alike):
            candidates = list(_by_query(alike, root) if address_of(alike[0]).query else _by_path(alike, root))
            patterns += min(candidates, key=lambda candidate: len(matching(candidate, others)))
    return patterns


def _alike(urls: list[str], root: Steps) -> Iterable[list[str]]:
    """A numbered name among names of words, as chapter2 beside preface, is just another name."""
    worded = {(each.steps[:-1], each.ending) for each in map(address_of, urls) if each.leaf_form == WORD}
    forms = grouped(urls, lambda url: address_of(url).leaf_form)
    ends_in_ids = _end_in_ids([address_of(url).steps for url in urls]) and len(forms) > 1
    lettered = sum(form[:1].isalpha() for form in forms)

    def kind(url: str) -> Hashable:
        address = address_of(url)
        if address.query:
            return address.query_form, len(address.steps), address.steps[-1:] if address.ending != FOLDER else ()
        is_word = (address.steps[:-1], address.ending) in worded or (worded and len(forms[address.leaf_form]) < 5)
        if not address.steps:
            return None
        if ends_in_ids:
            return "id", address.ending
        is_word = is_word or (lettered > 2 and address.leaf_form[:1].isalpha())
        is_dated = any(step.isdecimal() for step in address.steps[len(root) : -1][:1])
        return WORD if is_word else address.leaf_form, address.ending, len(address.steps) == len(root) + 1, is_dated

    return grouped(urls, kind).values()


def _end_in_ids(paths: Sequence[Steps]) -> bool:
    """As in bai-toan-lop-3-10001. Four digits may be a year, which identifies nothing."""
    ids = [_WORDS_AND_ID.fullmatch("".join(path[-1:])) for path in set(paths)]
    return len({match[1] for match in ids if match}) == len(ids)


def _by_path(urls: list[str], root: Steps) -> Iterator[list[str]]:
    """Ways to describe the addresses, the widest first."""
    addresses = list(map(address_of, urls))
    base = root if all(each.lies_under(root) and each.steps != root for each in addresses) else ()
    paths = [each.steps[len(base) :] for each in addresses if each.steps]
    if not paths:
        yield [HOST + _ending(urls) + _end(urls)]
        return
    forms = {form_of(path[-1]) for path in paths}
    is_numbered = len(forms) == 1 and WORD not in forms
    leaf = with_any_numbers(paths[0][-1]) if is_numbered else _name(urls)
    has_own_id = is_numbered and len({path[-1] for path in paths}) == len(set(paths))

    def pattern(folders: str, leaf: str = leaf) -> str:
        body = f"{folders}(?P<id>{leaf})" if has_own_id else f"(?P<id>{folders}{leaf})"
        body = rf"{folders}[^/?]*[-_.](?P<id>\d{{5,}})" if not is_numbered and _end_in_ids(paths) else body
        return f"{root_of(base)}/{body}{_ending(urls)}" + _end(urls)

    depths = sorted({len(path) - 1 for path in paths})
    if depths == [0]:
        yield [pattern("")]
    else:
        named, columns = _first_step(paths), list(zip(*(path[:-1] for path in paths), strict=False))
        is_dated = all(step.isdecimal() for step in columns[0])
        for first in dict.fromkeys([_STEP if len(set(columns[0])) > 2 and not is_dated else named, named]):
            if not is_dated and (len(depths) > 1 or addresses[0].ending != FOLDER):
                yield [pattern(f"{first}/{_folders(depths[0] - 1, None)}")]
            if not is_dated:
                yield [pattern(f"{first}/{_folders(depths[0] - 1, depths[-1] - 1)}")]
        if not is_dated:
            alike = grouped(paths, len).values()
            yield [pattern(f"{_first_step(same)}/{_folders(len(same[0]) - 2, len(same[0]) - 2)}") for same in alike]
        by_depth = grouped(paths, len).values()
        yield [
            pattern("".join(f"{_column(each)}/" for each in list(zip(*same, strict=True))[:-1])) for same in by_depth
        ]
    if leaf == r"\d+" and (digits := sorted(len(path[-1]) for path in paths)[len(paths) // 20]) > 1:
        # Some systems call a listing's later pages 2.html, 3.html and so on.
        yield [pattern(_folders(depths[0], None if depths[-1] else 0), rf"\d{{{min(digits, 4)},}}")]


def _first_step(paths: Sequence[Steps]) -> str:
    firsts = {with_any_numbers(path[0]) if form_of(path[0]) != WORD else escape(path[0]) for path in paths}
    return one_of(sorted(firsts)) if len(firsts) <= MAX_NAMED else _STEP


def _folders(least: int, most: int | None) -> str:
    if least == most and least < 3:
        return f"{_STEP}/" * least
    count = (
        {0: "*", 1: "+"}.get(least, f"{{{least},}}")
        if most is None
        else f"{{{least},{most}}}".replace(f"{least},{least}}}", f"{least}}}")
    )
    return f"(?:{_STEP}/){count}"


def _column(steps: Sequence[str]) -> str:
    forms = set(map(form_of, steps))
    if len(forms) == 1 and WORD not in forms:
        return with_any_numbers(steps[0])
    return escape(steps[0]) if len(set(steps)) == 1 else _STEP


def _name(urls: Sequence[str]) -> str:
    """Without a slash behind it, a name must not take in the files beside it."""
    if all(map(tail_of, urls)):
        return _STEP
    has_dots = any("." in step for url in urls for step in address_of(url).steps[-1:])
    return rf"{_STEP}(?<!\.[a-z]{{2,5}}\d?)" if has_dots else "[^/?.]+"


def _ending(urls: Iterable[str]) -> str:
    written = set(map(tail_of, urls))
    tails, slash = {re.sub("/+", "/", tail) for tail in written}, "/+" if "//" in written else "/"
    indexes = one_of(sorted(escape(tail[1:]) for tail in tails if tail[1:] and tail[0] == "/") or [""])
    if indexes:
        return f"(?:{slash}(?:{indexes})?)?" if "" in tails else f"{slash}(?:{indexes})?"
    if "" in tails:
        return "/*" if "//" in written else "/?"
    return slash if tails == {"/"} else one_of(sorted(map(escape, tails)))


def _end(urls: Iterable[str]) -> str:
    return r"(?:\?|$)" if any("?" in url for url in urls) else "$"


def _by_query(urls: list[str], root: Steps) -> Iterator[list[str]]:
    addresses = list(dict.fromkeys(map(address_of, urls)))
    values = {name: [each.query[n][1] for each in addresses] for n, (name, _) in enumerate(addresses[0].query)}
    routes = {name: value for name, value in addresses[0].query_form if value}

    def how_telling(name: str) -> tuple[int, bool, bool]:
        return len(set(values[name])), name.lower() == "id=", name.lower().endswith("id=")

    name = max([each for each in values if each not in routes] or list(values), key=how_telling)
    if len({each.steps for each in addresses}) > len(set(values[name])):
        for candidate in _by_path([url.partition("?")[0] for url in urls], root):
            yield [pattern.removesuffix("$") + _end(urls) for pattern in candidate]
        return
    value = r"\d+" if all(map(str.isdecimal, values[name])) else "[^&]+"
    path = HOST + "".join(f"/{_column(each)}" for each in zip(*(each.steps for each in addresses), strict=True))
    # Such as mod=view, which tells a resource's page from the other pages of the same script.
    required = "".join(rf"(?=.*\b{escape(key + route)}\b)" for key, route in routes.items())
    yield [rf"{path}{_ending(urls)}\?{required}(?:.*&)?{escape(name)}(?P<id>{value})"]
    exact = (
        escape(key) + (f"(?P<id>{value})" if key == name else escape(routes.get(key, "")) or "[^&]*") for key in values
    )
    yield [rf"{path}{_ending(urls)}\?{'&'.join(exact)}$"]


def listing_patterns(urls: Iterable[str], root: Steps, is_exact: bool = False) -> list[str]:
    """For these listings and their like. `is_exact` keeps out the listings of other sections."""

    def kind(url: str) -> Hashable:
        address = address_of(url)
        is_below = address.lies_under(root) and address.steps != root and not is_exact
        is_tree = is_below and address.ending == FOLDER and not address.query
        return "tree" if is_tree else (is_below, len(address.steps), address.ending, address.query_form)

    return [
        _tree_pattern(alike, root) if key == "tree" else _flat_pattern(alike, is_exact)
        for key, alike in grouped(dict.fromkeys(urls), kind).items()
    ]


def _tree_pattern(urls: Sequence[str], root: Steps) -> str:
    paths = [address_of(url).steps[len(root) :] for url in urls]
    name = _name(urls)
    first = name if (first := _first_step(paths)) == _STEP else first
    deeper = max(map(len, paths)) - 1
    below = "" if not deeper else f"(?:/{name})" + ("?" if deeper == 1 else f"{{0,{deeper}}}")
    return f"{root_of(root)}/{first}{below}{_ending(urls)}{_end(urls)}"


def _flat_pattern(urls: Sequence[str], is_exact: bool) -> str:
    def describe(texts: Sequence[str], is_step: bool = True) -> str:
        distinct = sorted(set(texts))
        is_numbered = len(set(map(form_of, distinct))) == 1 and form_of(distinct[0]) != WORD and len(distinct) > 1
        if is_exact or (len(distinct) <= 2 * MAX_NAMED and not is_numbered):
            return one_of(map(escape, distinct))
        return _column(distinct) if is_step or is_numbered else "[^&]+"

    addresses = list(map(address_of, urls))
    path = "".join(f"/{describe(each)}" for each in zip(*(address.steps for address in addresses), strict=True))
    pairs = zip(*(address.query for address in addresses), strict=True)
    query = "&".join(escape(same[0][0]) + describe([value for _, value in same], False) for same in pairs)
    return HOST + path + _ending(urls) + (rf"\?{query}$" if query else _end(urls))


def exceptions(unwanted: Sequence[str], wanted: Collection[str], root: Steps) -> list[str]:
    """Regexes for what follows the root, which take in the unwanted addresses and none of the wanted."""
    paths = {address_of(url).steps[len(root) :] for url in wanted}
    needed = {path[:depth] for path in paths for depth in range(len(path) + 1)}
    names, repeated = set(map(_last_name, wanted)), grouped(unwanted, _last_name)
    by_name, folders, pages = [], [], []
    for url in unwanted:
        address, name = address_of(url), _last_name(url)
        steps = address.steps[len(root) :]
        free = next((steps[:depth] for depth in range(len(steps) + 1) if steps[:depth] not in needed), None)
        if name not in names and (len(repeated[name]) > 1 or name.startswith("index.")) and free in (None, steps):
            by_name.append(escape(name))
        elif free and not address.query:
            folders.append("/".join(map(escape, free)))
        else:
            pages.append(escape(path_of(url).removeprefix("".join(f"/{step}" for step in root)).lstrip("/")))
    forms = ((by_name, "(?:.*/)?{}/?$"), (folders, "{}(?![^/.?])"), (pages, "{}$"))
    return [form.format(_any_path(list(dict.fromkeys(texts))[:MAX_EXCEPTIONS])) for texts, form in forms if texts]


def _any_path(paths: list[str]) -> str:
    """Each folder is written once."""
    folders = grouped(sorted(paths), lambda path: path[: path.rstrip("/").rfind("/") + 1])
    return one_of(folder + one_of(path.removeprefix(folder) for path in same) for folder, same in folders.items())


def _last_name(url: str) -> str:
    return path_of(url).rstrip("/").rpartition("/")[2]


def unless(pattern: str, exceptions: Sequence[str], root: Steps) -> str:
    """The pattern, without what the exceptions match behind the root."""
    if not exceptions:
        return pattern
    start, lookahead = f"{root_of(root)}/", f"(?!{'|'.join(exceptions)})"
    if pattern.startswith(start) and not pattern.startswith(f"{start}?"):
        return start + lookahead + pattern.removeprefix(start)
    return f"^(?!{start[1:]}{one_of(exceptions)}){pattern.removeprefix('^')}"
