"""Crawlee's fastest set-up for this job: Parsel, the in-memory queue, and full concurrency from the start."""

import asyncio
import re

from crawlee import ConcurrencySettings
from crawlee.configuration import Configuration
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient
from job import JOB, store

ITEM = re.compile(JOB["item"])
WANTED = [re.compile(f".*{JOB[kind]}") for kind in ("item", "listing")]


async def main():
    at_once = dict.fromkeys(("min_concurrency", "desired_concurrency", "max_concurrency"), JOB["concurrency"])
    crawler = ParselCrawler(
        configuration=Configuration(log_level="ERROR"),
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(**at_once),
    )

    @crawler.router.default_handler
    async def handle(context):
        if ITEM.search(context.request.url):
            store(context.request.url, context.selector)
        await context.enqueue_links(include=WANTED, strategy="same-origin")

    await crawler.run([JOB["start"]])


asyncio.run(main())
