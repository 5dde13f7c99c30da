"""All that was fetched for one resource, and its form as bytes."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import orjson
from scrapy.http import HtmlResponse, JsonResponse, Response, TextResponse, XmlResponse

from coursecrawl.extract.scopes import Document
from coursecrawl.extract.urls import resolve
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.documents import document_of
from coursecrawl.fetch.site_urls import without_fragment
from coursecrawl.rules.model import SiteRule

_KINDS: dict[str, type[Response]] = {
    "html": HtmlResponse,
    "xml": XmlResponse,
    "json": JsonResponse,
    "text": TextResponse,
    "file": Response,
}


@dataclass(slots=True)
class PageCopy:
    """Its responses have passed the login middleware, and so hold no secrets."""

    client: SiteClient
    fetched_at: int
    response: Response
    further: dict[str, Response | Literal["file"] | None] = field(default_factory=dict)
    """What the links of `continues` and `via` led to."""
    parts: int = 1
    """Over how many pages the resource continued."""
    is_stored: bool = False
    """Whether the database has all of this."""

    async def fetch_part(
        self, url: str, referer: str, responses: dict[Document, Response] | None = None
    ) -> Document | Literal["file"] | None:
        """As SiteClient.fetch_part, but the site is asked only for what the copy lacks."""
        address, responses = self._address(url), {} if responses is None else responses
        if address not in self.further:
            found = await self.client.fetch_part(url, referer, responses)
            # Other hosts are never asked, until the rule lists them.
            if self.client.addresses.owns(address):
                self.further[address] = found if found is None or found == "file" else responses[found]
                self.is_stored = False
            return found
        kept = self.further[address]
        if not isinstance(kept, Response):
            return kept
        if document := document_of(kept, self.client.rule):
            responses[document] = kept
        return document

    def as_bytes(self) -> bytes:
        """A line of JSON, and then the bodies."""
        bodies: list[bytes] = []

        def described(answer: Response | str | None) -> Any:
            if not isinstance(answer, Response):
                return answer
            kind = next(name for name, kind in _KINDS.items() if isinstance(answer, kind))
            bodies.append(b"" if kind == "file" else answer.body)
            content_type = (answer.headers.get("Content-Type") or b"").decode("latin-1")
            return [answer.url, kind, content_type, "rendered" in answer.flags, len(bodies[-1])]

        head = {"fetched_at": self.fetched_at, "manner": _manner(self.client.rule), "parts": self.parts}
        head["page"] = described(self.response)
        head["further"] = {address: described(answer) for address, answer in self.further.items()}
        return b"".join([orjson.dumps(head), b"\n", *bodies])

    @classmethod
    def from_bytes(cls, content: bytes, client: SiteClient) -> Self | None:
        """None if this rule would be shown another page than the one that was kept."""
        line, _, bodies = content.partition(b"\n")
        head, start = orjson.loads(line), 0
        if head["manner"] != _manner(client.rule):
            return None

        def restored(url: str, kind: str, content_type: str, is_rendered: bool, length: int) -> Response:
            nonlocal start
            url, body, start = client.addresses.current(url), bodies[start : start + length], start + length
            options: dict[str, Any] = {"encoding": "utf-8", "flags": ["rendered"]} if is_rendered else {}
            headers, request = {"Content-Type": content_type.encode("latin-1")}, client.request(url, {"is_part": True})
            return _KINDS[kind](url, headers=headers, body=body, request=request, **options)

        copy = cls(client, head["fetched_at"], restored(*head["page"]), parts=head["parts"], is_stored=True)
        for address, answer in head["further"].items():
            copy.further[client.addresses.current(address)] = restored(*answer) if isinstance(answer, list) else answer
        return copy

    def _address(self, url: str) -> str:
        address = self.client.addresses.current(without_fragment(resolve(url, url) or url))
        return self.client.secrets.redact(address) if self.client.secrets else address


def _manner(rule: SiteRule) -> list[Any]:
    """What in a rule decides how a page arrives. A browser has decoded its pages already."""
    return [bool(rule.login), rule.javascript and [rule.javascript.wait_for, rule.encoding]]
