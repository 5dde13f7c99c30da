"""What a URL is to a site: whether it is the site's own, which role it has, and what identifies it."""

import re
from collections.abc import Iterable
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

from w3lib.url import canonicalize_url

from coursecrawl.extract.urls import as_shown, host_of, resolve
from coursecrawl.rules.model import Rule, Start

# Parameters that tell who is visiting, not what is visited.
_VISITOR_PARAMETER = re.compile(
    r"(?i);jsessionid=[^?#]*|(?<=[?&])(?:(?:utm_\w+|fbclid|gclid|spm|phpsessid|jsessionid|aspsessionid\w*)=[^&#]*"
    r"|(?:sid|session_?id)=[0-9a-z]{16,}(?![^&#]))&?"
)


class Role(StrEnum):
    """In the order in which patterns are tried."""

    DENY = "deny"
    ITEM = "item"
    FOLLOW = "follow"
    OLDER = "older"


class Target(NamedTuple):
    url: str
    role: Role
    key: int


def key_of(identity: str) -> int:
    """A 64-bit digest: small enough for any index, and the same on every machine."""
    return int.from_bytes(blake2b(identity.encode("utf-8", "replace"), digest_size=8).digest(), signed=True)


def bare_host(host: str) -> str:
    return host.removeprefix("www.")


class Addresses:
    def __init__(self, rule: Rule) -> None:
        self._legacy_encoding = "big5hkscs" if rule.language == "zh-Hant" else "gb18030"
        self._patterns = [(role, pattern) for role in Role for pattern in getattr(rule.links, role)]
        self._id_patterns = [pattern for pattern in rule.links.item if "id" in pattern.groups]
        start_urls = [resolve(start.url, start.url) or start.url for start in rule.start_urls]
        self.home_url = start_urls[0]
        self._origin = "/".join(self.home_url.split("/", 3)[:3])
        self._hosts = {bare_host(host) for host in (*map(host_of, start_urls), *rule.hosts)}
        self._domains = tuple(host[1:] for host in rule.hosts if host.startswith("*."))
        self._former_hosts = {bare_host(host) for host in rule.former_hosts} - self._hosts
        self.starts: dict[int, tuple[Target, Start]] = {}
        for url, start in zip(start_urls, rule.start_urls, strict=True):
            # Whatever the patterns say of it, a start URL is visited on every crawl.
            role = Role.ITEM if self.role(url) is Role.ITEM else Role.FOLLOW
            target = Target(url, role, self.page_key(url, role))
            self.starts.setdefault(target.key, (target, start))

    def add_former_hosts(self, hosts: Iterable[str]) -> None:
        self._former_hosts |= {bare_host(host) for host in hosts if not self.owns(f"http://{host}/")}

    def owns(self, url: str) -> bool:
        host = host_of(url)
        return bare_host(host) in self._hosts or f".{host}".endswith(self._domains)

    def current(self, url: str) -> str:
        """The URL on today's host, if it is on a former one."""
        if self._former_hosts and bare_host(host_of(url)) in self._former_hosts:
            return f"{self._origin}/{url.split('/', 3)[3]}"
        return url

    def role(self, url: str) -> Role | None:
        forms = self._forms(url)
        for role, pattern in self._patterns:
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

    def page_key(self, url: str, role: Role) -> int:
        canonical = self._canonical(url)
        if role is Role.ITEM and "?" in canonical and (identifier := self._identifier(url)):
            # The id says which resource this is, so the rest of the query is noise.
            return key_of(f"{canonical.partition('?')[0]} {identifier}")
        return key_of(canonical)

    def resource_key(self, url: str) -> int:
        identifier = self._identifier(url)
        return key_of(f"id {identifier}" if identifier else self._canonical(url))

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


def without_fragment(url: str) -> str:
    """`#/route` and `#!route` are kept, since they name a page of a JavaScript site."""
    before, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) and len(fragment) > 1 else before


def without_visitor(url: str) -> str:
    """Our session id is no part of an address that is stored and published."""
    bare = _VISITOR_PARAMETER.sub("", url) if "=" in url else url
    return url if bare == url else bare.rstrip("?&")
