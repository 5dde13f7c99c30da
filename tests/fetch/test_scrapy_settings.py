from itertools import pairwise

import pytest
from commands import crawl
from kejian import Kejian, resource_at, stored
from own_project import OwnProject
from scrapy.settings import default_settings
from servers import Answer

from coursecrawl import settings
from coursecrawl.store.crawl_models import Run

CACHED = ["HTTPCACHE_ENABLED=1"]


def test_the_project_keeps_scrapys_own_lists_of_components():
    assert [name for name in dir(default_settings) if name.endswith("_BASE") and hasattr(settings, name)] == []


@pytest.mark.parametrize(
    ("setting", "key"),
    [
        ("DEPTH_LIMIT=2", "crawl.max_depth"),
        ("DEPTH_PRIORITY=1", "crawl.order"),
        ("JOBDIR=job", "crawl.max_pages"),
        ("RANDOMIZE_DOWNLOAD_DELAY=True", "crawl.delay"),
        ("HTTPAUTH_USER=me", "login.headers"),
        ('DOWNLOAD_HANDLERS={"https": "other.Handler"}', "javascript"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused_with_the_rule_key_to_use(site, setting, key):
    (line,) = crawl(settings=[setting], code=1).err.splitlines()
    assert setting.partition("=")[0] in line and key in line
    assert site.server.log == [] and Run.select().count() == 0


def test_a_setting_that_is_no_number_is_named(site):
    assert "DOWNLOAD_DELAY must be a number" in crawl(settings=["DOWNLOAD_DELAY=abc"], code=1).err


def test_switching_off_what_is_off_anyway_is_no_mistake(site):
    crawl(settings=["DEPTH_LIMIT=0", "RANDOMIZE_DOWNLOAD_DELAY=False", "REFERER_ENABLED=0"])
    assert len(stored()) == 12


def test_the_cache_lets_a_rule_be_developed_with_no_more_requests(site):
    site.server.etags = True
    site.server.pages["/soft/2.html"] = Answer("busy", 503)
    crawl(settings=CACHED)
    del site.server.pages["/soft/2.html"]
    site.server.log.clear()
    site.write_rule(fields={"title": "#intro"})
    crawl(settings=CACHED)
    assert [asked.path for asked in site.server.log] == ["/soft/2.html"]
    assert resource_at("/1.html").title == "第1份课件的简介。" and len(stored()) == 12
    site.add()
    crawl()
    assert len(stored()) == 13


def test_a_cached_404_withdraws_nothing(site):
    crawl()
    site.resources[1] = None
    for _ in range(3):
        crawl(settings=CACHED, full=1)
    assert resource_at("/1.html").withheld == 0


def test_autothrottle_slows_the_crawl(server, home):
    Kejian(server, home, each=1)
    crawl(settings=["AUTOTHROTTLE_ENABLED=1", "AUTOTHROTTLE_START_DELAY=1.6"])
    assert max(later.time - earlier.time for earlier, later in pairwise(server.log)) >= 0.39


@pytest.mark.parametrize(
    ("setting", "requests"),
    [
        ("RETRY_ENABLED=0", 1),
        ("RETRY_TIMES=1", 2),
        ("RETRY_HTTP_CODES=500", 1),
        ('DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.retry.RetryMiddleware": null}', 1),
    ],
)
def test_retry_settings_work(site, setting, requests):
    site.server.pages["/soft/2.html"] = Answer("busy", 502)
    crawl(settings=[setting])
    assert site.server.take_paths().count("/soft/2.html") == requests


def test_a_settings_module_gives_what_the_rule_leaves_out(site, tmp_path, monkeypatch):
    project = OwnProject(tmp_path, monkeypatch)
    project.write("""
        DEFAULT_REQUEST_HEADERS = {"Accept-Language": "vi"}
        DOWNLOAD_TIMEOUT, CONCURRENT_REQUESTS_PER_DOMAIN = 7, 5
        DOWNLOADER_MIDDLEWARES = {"mine.Shows": 800}
        class Shows:
            @classmethod
            def from_crawler(cls, crawler):
                print(crawler.settings["DOWNLOAD_TIMEOUT"], crawler.settings["CONCURRENT_REQUESTS"])
                return cls()
    """)
    assert project.run("coursecrawl", "crawl").out.split() == ["7", "5"]
    assert site.server.log[-1].headers["Accept-Language"] == "vi"
    site.write_rule(crawl={"timeout": 3, "concurrency": 4})
    assert project.run("coursecrawl", "crawl").out.split() == ["3.0", "4"]
