"""The one model of a rule file. It validates rules and gives editors their JSON Schema."""

import hashlib
import json
import re
from typing import Annotated, Any, Self, get_args
from zoneinfo import ZoneInfo, available_timezones

from ada_url import URL
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator
from w3lib.encoding import resolve_encoding

from coursecrawl.rules.base import Mistake, OneOrMore, Part, Text, as_list
from coursecrawl.rules.fields import Fields
from coursecrawl.rules.locales import LOCALES, Language, SchoolSystem
from coursecrawl.rules.patterns import Pattern
from coursecrawl.text import did_you_mean

_LANGUAGE_SPELLINGS = {"zh-cn": "zh", "zh-hans": "zh", "zh-hant": "zh-Hant", "zh-tw": "zh-Hant", "zh-hk": "zh-Hant"}


def web_address(text: str) -> str:
    text = text.strip()
    if not re.match(r"(?i)https?://", text):
        example = text if "://" not in text and "." in text else "kejian.example/"
        raise ValueError(f"{text!r} must start with http:// or https://, as in https://{example}")
    try:
        url = URL(text)
    except ValueError:
        raise ValueError(f"{text!r} is no web address. Copy it from the browser's address bar.") from None
    if url.username or url.password:
        raise ValueError("an address must not hold a password, since addresses are stored and published.")
    return text


def _host(text: str) -> str:
    wildcard, name = ("*.", text[2:]) if text.startswith("*.") else ("", text)
    try:
        return wildcard + URL(name if "://" in name else f"http://{name}").host
    except ValueError:
        raise ValueError(f"{text!r} is no host name. Write it as files.kejian.example or '*.kejian.example'.") from None


def _language(value: Any) -> Any:
    spelling = value.lower().replace("_", "-") if isinstance(value, str) else ""
    return _LANGUAGE_SPELLINGS.get(spelling) or spelling.partition("-")[0] or value


def _timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in zones:
        raise ValueError(f"unknown time zone; Asia/Shanghai is an example.{did_you_mean(name, zones.values())}")
    return zones[name.lower()]


def _encoding(name: str) -> str:
    if resolve_encoding(name) is None:
        raise ValueError("browsers know no such encoding. The usual ones are utf-8, gb18030 and big5.")
    return name


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _joined(value: Any) -> Any:
    parts = as_list(value)
    return ", ".join(parts) if all(isinstance(part, str) for part in parts) else value


def _listing_set(values: dict[str, str]) -> dict[str, str]:
    known = ("grade", "stage", "subject", "kind", "edition", "volume")
    for name in values:
        if name.lower() not in known:
            raise Mistake(name, f"set takes {', '.join(known)}.{did_you_mean(name, known)}")
    return {name.lower(): value for name, value in values.items()}


WebAddress = Annotated[str, AfterValidator(web_address)]
Host = Annotated[str, AfterValidator(_host)]
SetValue = Annotated[str, BeforeValidator(_joined), WithJsonSchema({"type": ["string", "number", "array"]})]


class Start(Part):
    url: WebAddress
    set: Annotated[dict[str, SetValue], AfterValidator(_listing_set)] = Field(default_factory=dict)
    """Grade, stage, subject, kind, edition or volume of the items on this listing and its later pages."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @classmethod
    def short_form(cls) -> dict[str, Any]:
        return {"type": "string"}


class Links(Part):
    """Regexes, searched in each link's absolute URL. The first to match wins: deny, item, follow, older."""

    deny: OneOrMore[Pattern] = []
    """Never fetched."""
    item: OneOrMore[Pattern] = []
    """A resource's page. A group (?P<id>...) identifies the resource."""
    follow: OneOrMore[Pattern] = []
    """Sections and listings, visited on every crawl."""
    older: OneOrMore[Pattern] = []
    """Later pages of a newest-first listing, left once they show nothing new."""


class Crawl(Part):
    delay: float | None = Field(None, ge=0, le=3600)
    """Seconds between requests; 1 by default. robots.txt can only lengthen it."""
    concurrency: int = Field(2, ge=1, le=64)
    """Requests under way at once."""
    timeout: float = Field(15, gt=0, le=600)
    """Seconds that one page may take."""
    max_pages: int = Field(100_000, ge=1)
    """Pages in one run. The next run goes on from there."""


class Rule(Part):
    """A coursecrawl site rule."""

    name: Text | None = None
    """The site's name as teachers know it."""
    start_urls: OneOrMore[Start] = []
    """Where the crawl begins."""
    hosts: OneOrMore[Host] = []
    """Hosts to fetch from besides those of the start URLs; '*.kejian.example' covers subdomains."""
    former_hosts: OneOrMore[Host] = []
    """Hosts that the site has left for that of its first start URL."""
    language: Annotated[Language, BeforeValidator(_language)] = "zh"
    """Sets the default time zone, school system and date order."""
    timezone: Annotated[str, AfterValidator(_timezone)] = ""
    school_system: Annotated[SchoolSystem, BeforeValidator(_lower)] = get_args(SchoolSystem)[0]
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    """Only for a site that declares the wrong one."""
    links: Links = Field(default_factory=lambda: Links.model_validate({}))
    fields: Fields = Field(default_factory=dict)
    """Where each field is: a CSS selector, a mapping, or a list of them of which the first to give a value counts."""
    dictionary: dict[str, Any] = Field(default_factory=dict)
    """This site's own dialect, ahead of the built-in one."""
    crawl: Crawl = Field(default_factory=lambda: Crawl.model_validate({}))

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.start_urls:
            raise ValueError("start_urls is missing. Add the address of the site's listing: start_urls: [https://...]")
        if not self.links.item:
            raise Mistake("links", r"nothing says which pages are resources. Add a regex: links: {item: '/\d+\.html'}")
        locale = LOCALES[self.language]
        self.timezone = self.timezone or locale.timezone
        if "school_system" not in self.model_fields_set:
            self.school_system = locale.school_system
        return self

    def digest(self) -> str:
        """Changes when, and only when, pages must be read again."""
        return self._digest("links", "fields")

    def address_digest(self) -> str:
        """Changes when a URL may have got another role or key."""
        return self._digest("links", "start_urls", "hosts", "former_hosts")

    def _digest(self, *keys: str) -> str:
        parts = self.model_dump(mode="json", include=set(keys), exclude_defaults=True)
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
