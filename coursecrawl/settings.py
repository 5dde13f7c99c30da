"""Scrapy settings. A rule's `crawl:` keys overrule these, and -s overrules both."""

from coursecrawl import __version__

BOT_NAME = "coursecrawl"
SPIDER_MODULES = ["coursecrawl.spiders"]
COMMANDS_MODULE = "coursecrawl.scrapy_commands"

USER_AGENT = f"coursecrawl/{__version__} (feed builder for teachers; obeys robots.txt)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
REDIRECT_MAX_TIMES = 10
# Seconds of nothing but failures after which a host is given up.
COURSECRAWL_PATIENCE = 20

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# These replace Scrapy's lists. Each stock component costs time on every page, and most would repeat our own.
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(
    ("http", "https"), "coursecrawl.fetch.components.download_handler.SiteDownloadHandler"
)
DOWNLOADER_MIDDLEWARES_BASE = {
    "coursecrawl.fetch.components.access.SiteAccessMiddleware": 100,
    "coursecrawl.fetch.components.login.LoginMiddleware": 200,
    "coursecrawl.fetch.components.browser.BrowserMiddleware": 300,
    "coursecrawl.fetch.components.retry.SiteRetryMiddleware": 550,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
    "coursecrawl.fetch.components.access.SiteRedirectMiddleware": 600,
    "coursecrawl.fetch.components.cookies.SiteCookiesMiddleware": 700,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
SCHEDULER = "coursecrawl.fetch.components.request_queue.RequestQueueScheduler"
WARN_ON_GENERATOR_RETURN_VALUE = False

ITEM_PIPELINES = {
    "coursecrawl.pipelines.CleanPipeline": 100,
    "coursecrawl.pipelines.NormalizePipeline": 200,
    "coursecrawl.pipelines.StorePipeline": 300,
    "coursecrawl.pipelines.FeedPipeline": 400,
}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(message)s"
LOG_FORMATTER = "coursecrawl.fetch.components.log_formatter.QuietLogFormatter"
LOG_LEVELS = {
    "scrapy": "ERROR",
    "peewee": "WARNING",
    "protego": "WARNING",
    "asyncio": "WARNING",
    "apprise": "ERROR",
    "scrapy-playwright": "ERROR",
}
LOG_VERSIONS: list[str] = []
