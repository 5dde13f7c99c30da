"""Scrapy's settings for a spider that fetches one site: its components, and what the rule's `crawl:` keys set."""

import os
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings, default_settings

from coursecrawl.errors import UserError
from coursecrawl.fetch.browser_settings import browser_settings
from coursecrawl.rules.locales import LOCALES
from coursecrawl.rules.model import SiteRule
from coursecrawl.settings import DOWNLOAD_HANDLERS

SLOT = "site"
"""The one download slot of all the site's hosts."""

_OURS = "coursecrawl.fetch.components"
_DOWNLOAD_HANDLER = f"{_OURS}.download_handler.SiteDownloadHandler"
_DOWNLOADER_MIDDLEWARES = {
    f"{_OURS}.access.SiteAccessMiddleware": 100,
    f"{_OURS}.login.LoginMiddleware": 200,
    f"{_OURS}.browser.BrowserMiddleware": 300,
    f"{_OURS}.retry.SiteRetryMiddleware": 550,
    f"{_OURS}.redirects.PassingOnMiddleware": 580,
    f"{_OURS}.redirects.SiteRedirectMiddleware": 600,
    f"{_OURS}.cookies.SiteCookiesMiddleware": 700,
}
# The stock components that stay. The others would repeat the work of ours, or of the frontier.
_STOCK_DOWNLOADER_MIDDLEWARES = (
    "DefaultHeadersMiddleware",
    "UserAgentMiddleware",
    "HttpCompressionMiddleware",
    "HttpProxyMiddleware",
    "DownloaderStats",
    "HttpCacheMiddleware",
)
_REMOTE_CONTROL = "scrapy.extensions.remote_control.RemoteControl"

_REFUSED = {
    ("DEPTH_LIMIT",): "Set crawl.max_depth in the rule.",
    ("DEPTH_", "SCHEDULER"): "Set crawl.order in the rule.",
    ("JOBDIR",): "Every crawl goes on where the last one stopped. To crawl in parts, set crawl.max_pages in the rule.",
    ("DUPEFILTER_",): "To tell which addresses are one resource, give links.item an id group in the rule.",
    ("URLLENGTH_LIMIT",): "To leave addresses out, set links.deny in the rule.",
    ("DOWNLOAD_DELAY_JITTER", "RANDOMIZE_DOWNLOAD_DELAY", "DOWNLOAD_SLOTS"): "Set crawl.delay in the rule.",
    ("RETRY_EXCEPTIONS", "RETRY_PRIORITY_ADJUST"): "Use RETRY_TIMES, or set crawl.timeout in the rule.",
    ("HTTPAUTH_",): "Set login.headers in the rule.",
    ("REFERER_", "REFERRER_"): "To send a Referer with every request, set login.headers in the rule.",
    ("HTTPERROR_",): "Error pages are never read. To leave addresses out, set links.deny in the rule.",
    ("JSONVALIDATION_",): "To read JSON, set rows in the rule.",
    ("METAREFRESH_",): "To read such pages as they are, set METAREFRESH_ENABLED to False.",
    ("DOWNLOADER_CLIENT", "DOWNLOAD_TLS_"): "To trust an authority, save its certificate in the home's certificates/.",
    ("ROBOTSTXT_PARSER",): "robots.txt is read by Protego. To leave more addresses out, set links.deny in the rule.",
    ("STICKY_META_KEYS",): "To give values to a listing's resources, add `set` to its start URL in the rule.",
}
"""By the start of their names, the settings of the components that are left out."""
_ON_BY_DEFAULT = ("DOWNLOAD_DELAY_JITTER", "RANDOMIZE_DOWNLOAD_DELAY", "REFERER_ENABLED")
_SWITCHES = {
    "RetryMiddleware": "RETRY_ENABLED",
    "RedirectMiddleware": "REDIRECT_ENABLED",
    "MetaRefreshMiddleware": "METAREFRESH_ENABLED",
    "RobotsTxtMiddleware": "ROBOTSTXT_OBEY",
    "CookiesMiddleware": "COOKIES_ENABLED",
}
"""For the stock middlewares that ours replace, the setting that switches both off."""


def configure(settings: BaseSettings, rule: SiteRule, is_local_mirror: bool) -> None:
    _install_components(settings)
    _apply_rule(settings, rule, is_local_mirror)


def configure_cache(settings: BaseSettings, folder: Path) -> bool:
    """Prepare Scrapy's HTTP cache, if it is on. Say whether it answers without ever asking the site again."""
    if not settings.getbool("HTTPCACHE_ENABLED"):
        return False
    # The cache would repeat a passing error for ever.
    passing = [304, 403, 408, 429, *range(500, 600)]
    _set_defaults(settings, {"HTTPCACHE_DIR": str(folder), "HTTPCACHE_IGNORE_HTTP_CODES": passing})
    return "RFC2616Policy" not in str(settings["HTTPCACHE_POLICY"])


def refuse_unused(settings: BaseSettings) -> None:
    """Raises UserError for a setting that would have no effect. Call before `configure`."""
    changed = (name for name in map(str, settings) if _is_set(settings, name) and _differs(settings, name))
    for name in changed:
        if remedy := next((remedy for starts, remedy in _REFUSED.items() if name.startswith(starts)), None):
            raise UserError(f"The setting {name} has no effect on a site's crawl. {remedy}")
        if type(getattr(default_settings, name, None)) in (int, float):
            try:
                settings.getfloat(name)
            except ValueError:
                raise UserError(f"The setting {name} must be a number, not {settings[name]!r}.") from None
    if any(
        settings.getdict("DOWNLOAD_HANDLERS").get(scheme, ours) != ours for scheme, ours in DOWNLOAD_HANDLERS.items()
    ):
        raise UserError(
            "The setting DOWNLOAD_HANDLERS would go around the site's delay and login. "
            "To use a browser, set javascript in the rule."
        )


def _differs(settings: BaseSettings, name: str) -> bool:
    """Whether it asks for something: a feature that is switched off is what a site's crawl has anyway."""
    value = str(settings.getdict(name) if isinstance(settings[name], BaseSettings) else settings[name])
    return value not in ("", "0", "0.0", "False", "false", "None", "{}", "[]") and (
        name in _ON_BY_DEFAULT or value != str(getattr(default_settings, name, None))
    )


def _install_components(settings: BaseSettings) -> None:
    # These are this crawler's own copies of the lists. Switching a component off with None would still import it,
    # which takes 0.2 s for the cookie middleware and the remote control.
    for path in list(settings["DOWNLOADER_MIDDLEWARES_BASE"]):
        if not path.endswith(_STOCK_DOWNLOADER_MIDDLEWARES):
            del settings["DOWNLOADER_MIDDLEWARES_BASE"][path]
    settings["SPIDER_MIDDLEWARES_BASE"].clear()
    settings["DOWNLOAD_HANDLERS_BASE"].clear()
    if not settings.getbool("REMOTE_CONTROL_ENABLED"):
        settings["EXTENSIONS_BASE"].pop(_REMOTE_CONTROL, None)
    for path, position in settings.getdict("DOWNLOADER_MIDDLEWARES").items():
        if position is None and str(path).startswith("scrapy.") and (switch := _SWITCHES.get(path.rpartition(".")[2])):
            settings.set(switch, False, "spider")
    _set_defaults(settings["DOWNLOADER_MIDDLEWARES"], _DOWNLOADER_MIDDLEWARES)
    for scheme in DOWNLOAD_HANDLERS:
        settings["DOWNLOAD_HANDLERS"].set(scheme, _DOWNLOAD_HANDLER, "cmdline")
    _set_defaults(settings["FEED_EXPORTERS"], {"csv": "coursecrawl.spiders.csv_exporter.TextCsvExporter"})
    scheduler = f"{_OURS}.request_queue.RequestQueueScheduler"
    _set_defaults(settings, {"SCHEDULER": scheduler, "WARN_ON_GENERATOR_RETURN_VALUE": False})


def _apply_rule(settings: BaseSettings, rule: SiteRule, is_local_mirror: bool) -> None:
    crawl, per_domain = rule.crawl, "CONCURRENT_REQUESTS_PER_DOMAIN"
    for key, name in (("concurrency", "CONCURRENT_REQUESTS"), ("timeout", "DOWNLOAD_TIMEOUT")):
        settings.set(name, getattr(crawl, key), "spider" if key in crawl.model_fields_set else "default")
    if crawl.delay is not None or is_local_mirror:
        # A copy on this machine needs no delay.
        settings.set("DOWNLOAD_DELAY", crawl.delay or 0, "spider")
    if is_local_mirror:
        settings.set("HTTPPROXY_ENABLED", False, "spider")
    if rule.javascript:
        chromium = settings.get("COURSECRAWL_CHROMIUM") or os.environ.get("COURSECRAWL_CHROMIUM")
        settings.setdict(browser_settings(chromium), "spider")
    _set_defaults(settings["DEFAULT_REQUEST_HEADERS"], {"Accept-Language": LOCALES[rule.language].accept_language})
    # A site is one domain here, so either limit on concurrency is the limit.
    limits = sorted(
        ("CONCURRENT_REQUESTS", per_domain), key=lambda name: (-_priority(settings, name), settings.getint(name))
    )
    concurrency = settings.getint(limits[0] if _is_set(settings, limits[0]) else "CONCURRENT_REQUESTS")
    settings.set("CONCURRENT_REQUESTS", concurrency, _priority(settings, "CONCURRENT_REQUESTS"))
    # RequestDelay keeps the delay, since it also knows of Crawl-delay and Retry-After. AutoThrottle can add to it.
    delay = {} if settings.getbool("AUTOTHROTTLE_ENABLED") else {"delay": 0}
    settings["DOWNLOAD_SLOTS"].set(SLOT, {"concurrency": concurrency, **delay})


def _set_defaults(settings: BaseSettings, values: dict[str, Any]) -> None:
    """Whatever a user has set stays."""
    settings.setdict(values, "default")


def _priority(settings: BaseSettings, name: str) -> int:
    return settings.getpriority(name) or 0


def _is_set(settings: BaseSettings, name: str) -> bool:
    return _priority(settings, name) > 0
