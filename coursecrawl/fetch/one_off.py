"""Fetching a few pages as a crawl would, with its politeness and limits, but storing nothing."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Self, TypeVar

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from coursecrawl.errors import UserError
from coursecrawl.fetch.client import SiteClient
from coursecrawl.fetch.errors import NotFetched, explain, refuse_unless_usable
from coursecrawl.fetch.process import new_process, project_settings, run_crawlers
from coursecrawl.home import Home
from coursecrawl.rules.model import SiteRule

T = TypeVar("T")


class _OneOffSpider(Spider):
    name = "one_off"
    client: SiteClient
    job: Callable[[SiteClient], Awaitable[None]]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        client = SiteClient(crawler, kwargs["rule"], kwargs["mirror"], kwargs["home"].path / "httpcache")
        return super().from_crawler(crawler, client=client, job=kwargs["job"])

    async def start(self) -> AsyncIterator[Any]:
        await self.job(self.client)
        return
        yield


def run_one_off(home: Home, rule: SiteRule, job: Callable[[SiteClient], Awaitable[T]], mirror: str | None = None) -> T:
    """Run `job` with a client for the rule's site, and return its result. A process can do this once."""
    outcome: dict[str, Any] = {}

    async def recorded(client: SiteClient) -> None:
        try:
            outcome["result"] = await job(client)
        except Exception as error:
            outcome["error"] = error

    process = new_process(project_settings(), home, ITEM_PIPELINES={}, FEEDS={})
    run_crawlers(
        process,
        [(process.create_crawler(_OneOffSpider), {"home": home, "rule": rule, "mirror": mirror, "job": recorded})],
    )
    if "result" not in outcome:
        raise outcome.get("error") or UserError("Nothing was fetched.")
    result: T = outcome["result"]
    return result


async def fetch_page(client: SiteClient, url: str, post: str | None = None) -> Response:
    """The page, or NotFetched with the reason in words."""
    try:
        response = await client.fetch_page(url, post=post)
    except UserError:
        raise
    except Exception as error:
        raise NotFetched(explain(error)) from None
    refuse_unless_usable(response, response.text if isinstance(response, TextResponse) else "")
    return response
