"""Scrapy settings for the whole project. A rule's `crawl:` keys overrule these, and -s overrules both.

The components that only a site's crawl needs are added by its spider: see fetch/scrapy_settings.py.
"""

import os

from coursecrawl import __version__

BOT_NAME = "coursecrawl"
SPIDER_MODULES = ["coursecrawl.spiders"]
NEWSPIDER_MODULE = "coursecrawl.spiders"
COMMANDS_MODULE = "coursecrawl.scrapy_commands"

USER_AGENT = f"coursecrawl/{__version__} (feed builder for teachers; obeys robots.txt)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1
DOWNLOAD_HANDLERS = dict.fromkeys(("http", "https"), "coursecrawl.fetch.wire.handler.TolerantDownloadHandler")
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
COMPRESSION_MAX_ENCODINGS = 2
REDIRECT_MAX_TIMES = 10
# Seconds of nothing but failures after which a host is given up.
COURSECRAWL_PATIENCE = 20

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ITEM_PIPELINES = {
    "coursecrawl.pipelines.CleanPipeline": 100,
    "coursecrawl.pipelines.NormalizePipeline": 200,
    "coursecrawl.pipelines.StorePipeline": 300,
    "coursecrawl.pipelines.FeedPipeline": 400,
}
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"

LOG_LEVELS = {
    "apprise": "ERROR",
    "asyncio": "WARNING",
    "filelock": "WARNING",
    "peewee": "WARNING",
    "protego": "WARNING",
    "scrapy.downloadermiddlewares.httpcompression": "ERROR",
    "scrapy-playwright": "ERROR",
    "tldextract": "ERROR",
}

# Scrapy's cookie middleware would download the public suffix list, from hosts that no rule names.
# With this, tldextract uses its own copy.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
