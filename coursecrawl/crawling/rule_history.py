"""What an edit of the rule changed, for the pages that have not been read since."""

from collections.abc import Collection
from typing import Any

from coursecrawl.crawling.pages import Page, PageTrouble
from coursecrawl.extract.urls import host_of
from coursecrawl.fetch.site_urls import PATTERN_ORDER, Role, SiteUrls, bare_host
from coursecrawl.rules.model import SiteRule
from coursecrawl.rules.patterns import Pattern
from coursecrawl.store.models import Site

UNKNOWN = "unknown"


class RuleHistory:
    def __init__(self, site: Site, rule: SiteRule, addresses: SiteUrls, pages: Collection[Page]) -> None:
        self._site = site
        self._addresses = addresses
        stored = site.rule_history or {}
        self.version = f"{rule.digest()} {rule.address_digest()}"
        self._versions: dict[str, Any] = stored.get("versions", {})
        self._present = _described(rule, addresses)
        self.former: str = stored.get("present", UNKNOWN)
        """The version of the last run."""
        in_use = {self.former, *(page.detail("old_rule") for page in pages if page.details)}
        kept = {name: described for name, described in self._versions.items() if name in in_use}
        history = stored | {"present": self.version, "versions": kept | {self.version: self._present}}
        if history != stored:
            site.rule_history = history
        self._patterns: dict[str, list[tuple[Role, Pattern]]] = {}
        has_lost_links = any(page.trouble_kind is PageTrouble.UNMATCHED for page in pages)
        if self.former != self.version and (has_lost_links or stored.get("has_lost_links")):
            self.note_outgrown(self.former)

    def note_outgrown(self, version: str) -> None:
        """The site has left the form of address that this version knows, so the edit only follows the site."""
        if version in self._versions and not self._versions[version].get("is_outgrown"):
            self._versions[version] = self._versions[version] | {"is_outgrown": True}
            versions = self._site.rule_history["versions"] | {version: self._versions[version]}
            self._site.rule_history |= {"versions": versions, "has_lost_links": False}

    @property
    def has_changed_titles(self) -> bool:
        return bool(self._versions.get(self.former, {}).get("title") != self._present["title"])

    @property
    def may_reach_further(self) -> bool:
        """Whether the edit can show old rows in a way that `led_to` does not see."""
        return bool(self._versions.get(self.former, {}).get("reach") != self._present["reach"])

    @property
    def has_changed_listings(self) -> bool:
        return bool(self._versions.get(self.former, {}).get("listings") != self._present["listings"])

    @property
    def has_changed_encoding(self) -> bool:
        return bool(self._versions.get(self.former, self._present).get("encoding") != self._present["encoding"])

    def led_to(self, version: str, url: str) -> bool:
        """Whether that version of the rule followed a link to this address."""
        if (described := self._versions.get(version)) is None:
            return False
        if described.get("is_outgrown") and self._addresses.role(url) is Role.ITEM:
            return True  # It would have, if the site had kept its form of address.
        if version not in self._patterns:
            self._patterns[version] = [(Role(role), Pattern(text)) for role, text in described["links"]]
        host = bare_host(host_of(url))
        was_own = host in described["hosts"] or host not in self._present["hosts"] or host == self._present["hosts"][0]
        return was_own and self._addresses.role(url, self._patterns[version]) not in (None, Role.DENY)


def _described(rule: SiteRule, addresses: SiteUrls) -> dict[str, Any]:
    keys = {"fields", "rows", "paging", "encoding", "javascript"}
    parts = rule.model_dump(mode="json", include=keys, exclude_defaults=True)
    titles = (parts.get("fields", {}).get("title"), parts.get("rows", {}).get("fields", {}).get("title"))
    hosts = (host_of(start.target.url) for start in addresses.starts.values())
    return {
        "links": [[str(role), pattern.text] for role in PATTERN_ORDER for pattern in getattr(rule.links, role)],
        "hosts": list(dict.fromkeys(map(bare_host, (*hosts, *rule.hosts)))),
        "reach": repr((parts.get("rows", {}).get("each"), parts.get("paging"), rule.crawl.max_depth)),
        "title": repr((titles, parts.get("encoding"), parts.get("javascript"))),
        "listings": rule.listing_digest(),
        "encoding": rule.encoding,
    }
