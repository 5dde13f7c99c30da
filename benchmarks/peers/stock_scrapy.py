"""A CrawlSpider as Scrapy's tutorial would have it."""

from job import JOB, store
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Stock(CrawlSpider):
    name = "stock"
    start_urls = (JOB["start"],)
    allowed_domains = ("127.0.0.1",)
    rules = (
        Rule(LinkExtractor(allow=JOB["item"]), callback="parse_item", follow=True),
        Rule(LinkExtractor(allow=JOB["listing"])),
    )

    def parse_item(self, response):
        store(response.url, response)


concurrency = dict.fromkeys(("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"), JOB["concurrency"])
consoles = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
process = AsyncCrawlerProcess({"LOG_LEVEL": "ERROR"} | concurrency | consoles)
process.crawl(Stock)
process.start()
