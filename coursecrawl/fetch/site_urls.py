"""What a URL is to a site: whether it is the site's own, which role it has, and what identifies it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from w3lib.encoding import resolve_encoding
from w3lib.url import canonicalize_url

from coursecrawl.errors import UserError
from coursecrawl.extract.urls import as_shown, host_of, origin_of, resolve
from coursecrawl.rules.model import SiteRule
from coursecrawl.rules.patterns import Pattern
from coursecrawl.rules.sources import Start, fill_url
from coursecrawl.text import key_of

# Parameters that tell who is visiting, not what is visited.
_VISITOR_PARAMETER = re.compile(
    r"(?i);jsessionid=[^?#]*|(?<=[?&])(?:(?:utm_\w+|fbclid|gclid|spm|phpsessid|jsessionid|aspsessionid\w*)=[^&#]*"
    r"|(?:sid|session_?id)=[0-9a-z]{16,}(?![^&#]))&?"
)


class Role(StrEnum):
    DENY = "deny"
    ITEM = "item"
    FOLLOW = "follow"
    OLDER = "older"
    ROW = "row"
    """A row of a listing or an entry of a feed that is a resource by itself, and is never fetched."""


PATTERN_ORDER = (Role.DENY, Role.ITEM, Role.FOLLOW, Role.OLDER)


class Target(NamedTuple):
    url: str
    role: Role
    key: int
    post: str | None = None


class StartPage(NamedTuple):
    target: Target
    set: dict[str, str]
    entry: Start
    values: dict[str, str]
    """Those of the entry's values that this page stands for."""


def bare_host(host: str) -> str:
    return host.removeprefix("www.")


def _bare_origin(url: str) -> str:
    return origin_of(url).replace("://www.", "://", 1)


class SiteUrls:
    def __init__(self, rule: SiteRule) -> None:
        self._legacy_encoding = "big5hkscs" if rule.language == "zh-Hant" else "gb18030"
        self._patterns = [(role, pattern) for role in PATTERN_ORDER for pattern in getattr(rule.links, role)]
        self._id_patterns = [pattern for pattern in rule.links.item if "id" in pattern.groups]
        starts = list(_expanded(rule))
        start_urls = [url for url, *_ in starts]
        self.home_url = start_urls[0]
        self._origin = origin_of(self.home_url)
        self._start_origins = set(map(_bare_origin, start_urls))
        self._hosts = {bare_host(host) for host in (*map(host_of, start_urls), *rule.hosts)}
        self._domains = tuple(host[1:] for host in rule.hosts if host.startswith("*."))
        self._former_origins: set[str] = set()
        self.add_former_origins(f"https://{host}" for host in rule.former_hosts if bare_host(host) not in self._hosts)
        self.starts: dict[int, StartPage] = {}
        for url, post, entry, values in starts:
            # Whatever the patterns say of it, a start URL is visited on every crawl.
            is_item = self.role(url) is Role.ITEM and not (rule.rows or rule.feeds or entry.placeholders())
            role = Role.ITEM if is_item else Role.FOLLOW
            target = Target(url, role, self.page_key(url, role, post), post)
            self.starts.setdefault(target.key, StartPage(target, entry.set_for(values), entry, values))
        if rule.login and rule.login.url:
            self._hosts.add(bare_host(host_of(resolve(rule.login.url, rule.login.url) or rule.login.url)))

    def add_former_origins(self, origins: Iterable[str]) -> list[str]:
        """Return those of them that the site has left: for another host, or for another scheme on the same one."""
        left = []
        for origin in dict.fromkeys(map(_bare_origin, origins)):
            host = host_of(origin)
            if not self.owns(f"{origin}/"):
                self._former_origins |= {f"http://{host}", f"https://{host}"}
            elif host == host_of(self._origin).removeprefix("www.") and origin not in self._start_origins:
                self._former_origins.add(origin)
            else:
                continue
            left.append(origin)
        return left

    @property
    def has_moved(self) -> bool:
        return bool(self._former_origins)

    def owns(self, url: str) -> bool:
        host = host_of(url)
        return bare_host(host) in self._hosts or f".{host}".endswith(self._domains)

    def current(self, url: str) -> str:
        """The URL on today's host, if it is on a former one."""
        if self._former_origins and url.count("/") > 2 and _bare_origin(url) in self._former_origins:
            return f"{self._origin}/{url.split('/', 3)[3]}"
        return url

    def role(self, url: str, patterns: Sequence[tuple[Role, Pattern]] | None = None) -> Role | None:
        """By the rule's patterns, unless others are given."""
        forms = self._forms(url)
        for role, pattern in self._patterns if patterns is None else patterns:
            for form in forms:
                if pattern.search(form):
                    return role
        return None

    def pattern_of(self, url: str) -> str:
        """The rule's entry that matches the URL, as messages name it."""
        matching = (
            f"links.{role} '{pattern.text}'"
            for role, pattern in self._patterns
            if any(map(pattern.search, self._forms(url)))
        )
        return next(matching, "the pages that the start URLs lead to")

    def target(self, url: str, role: Role | None = None) -> Target | None:
        """The page that a link leads to, if the crawl may fetch it. `role` holds where no pattern gives one."""
        url = self.current(without_visitor(without_fragment(url)))
        if not self.owns(url):
            return None
        role = self.role(url) or role
        if role is None or role is Role.DENY:
            return None
        return Target(url, role, self.page_key(url, role))

    def later_page(self, href: str, base: str | None = None, post: str | None = None) -> Target | None:
        """The page that the rule's paging leads to, whatever the patterns make of its address."""
        url = resolve(href, base or href)
        target = self.target(url, Role.OLDER) if url else None
        return target and Target(target.url, Role.OLDER, self.page_key(target.url, Role.OLDER, post), post)

    def page_key(self, url: str, role: Role, post: str | None = None) -> int:
        canonical = self._canonical(url) + (f" {post}" if post else "")
        if role is Role.ITEM and "?" in canonical and (identifier := self._identifier(url)):
            # The id says which resource this is, so the rest of the query is noise.
            return key_of(f"{canonical.partition('?')[0]} {identifier}")
        return key_of(canonical)

    def resource_key(self, url: str, guid: str | None = None) -> int:
        identifier = self._identifier(url)
        return key_of(f"id {identifier}" if identifier else f"guid {guid}" if guid else self._canonical(url))

    def row_key(self, url: str, guid: str | None) -> int:
        return key_of(f"row {self.resource_key(url, guid)}")

    def _identifier(self, url: str) -> str | None:
        for pattern in self._id_patterns:
            for form in self._forms(url):
                if (match := pattern.search(form)) and match["id"]:
                    return match["id"]
        return None

    def _forms(self, url: str) -> tuple[str, ...]:
        """An address bar shows Chinese text, but gives escapes to whoever copies from it; a pattern may hold either."""
        shown = as_shown(url, self._legacy_encoding)
        return (url,) if shown == url else (shown, url)

    def _canonical(self, url: str) -> str:
        url = self.current(url)
        if "?" in url or "%" in url or ";" in url:
            url = canonicalize_url(without_visitor(url), keep_fragments=True)
        return bare_host(url.partition("://")[2])


def _expanded(rule: SiteRule) -> Iterator[tuple[str, str | None, Start, dict[str, str]]]:
    """Each start page's URL and POST body, with its entry in the rule and the values that it takes from that."""
    encoding, first_page = rule.encoding or "utf-8", {"page": str(rule.paging.first), "cursor": ""}
    for entry in rule.starts:
        for values in entry.combinations():
            url = fill_url(entry.url, values | first_page, encoding)
            resolved = resolve(url, url, resolve_encoding(encoding) or encoding)
            if resolved is None:
                raise UserError(f"The start URL {url} is not a web address, or is too long.")
            yield resolved, entry.body_for(values | first_page, encoding), entry, values


def without_fragment(url: str) -> str:
    """`#/route` and `#!route` are kept, since they name a page of a JavaScript site."""
    before, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) and len(fragment) > 1 else before


def without_visitor(url: str) -> str:
    """Our session id is no part of an address that is stored and published."""
    bare = _VISITOR_PARAMETER.sub("", url) if "=" in url else url
    return url if bare == url else bare.rstrip("?&")
