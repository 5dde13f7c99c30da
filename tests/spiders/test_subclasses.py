import json
import subprocess
import sys

import pytest
from commands import ROOT
from kejian import RULE, feed_paths, last_run, stored
from own_project import OwnProject
from scrapy.http import HtmlResponse
from scrapy.link import Link

from coursecrawl.fetch.site_urls import Role, SiteUrls
from coursecrawl.rules.model import SiteRule
from coursecrawl.spiders.link_extractor import RoleLinkExtractor, SortedLinks


@pytest.fixture
def project(tmp_path, monkeypatch, site):
    return OwnProject(tmp_path, monkeypatch)


def test_an_extractor_returns_the_links_of_its_role_on_the_response_that_it_is_given():
    rule = SiteRule.model_validate({"start_urls": "https://a.example/", **RULE})
    links = SortedLinks(rule, SiteUrls(rule))
    items, older = RoleLinkExtractor(links, Role.ITEM), RoleLinkExtractor(links, Role.OLDER)
    markup = '<a href="/soft/{}.html#top"> 分数 </a><a href=list_2.html>2</a><a href=//b.example/soft/9.html>x</a>'
    for number in (1, 2, 1):
        response = HtmlResponse("https://a.example/sx/", body=markup.format(number), encoding="utf-8")
        assert items.extract_links(response) == [Link(f"https://a.example/soft/{number}.html", "分数")]
        assert older.extract_links(response) == [Link("https://a.example/sx/list_2.html", "2")]
    assert items.matches("https://a.example/soft/1.html") and not older.matches("https://a.example/soft/1.html")


def test_process_links_filters_and_rewrites(project, site, home):
    project.write("""
        class Mine(_Generic):
            name = "mine"
            def process_links(self, links):
                for link in links:
                    link.url = link.url.replace("/soft/2.", "/soft/13.")
                return [link for link in links if "/soft/3." not in link.text]
    """)
    site.add(listed=False)
    project.crawl(spider="mine")
    assert feed_paths(home) == {f"/soft/{number}.html" for number in (1, *range(4, 14))}
    assert not {"/soft/2.html", "/soft/3.html"} & set(site.server.take_paths())


def test_process_request_changes_and_leaves_out_requests_in_every_run(project, site):
    project.write("""
        class Mine(_Generic):
            name = "mine"
            def process_request(self, request, response):
                if "/soft/3." not in request.url:
                    return Request(request.url, headers={"X-From": response.url}, cookies={"school": self.school})
    """)
    for full in "01":
        site.server.log.clear()
        project.crawl("-a", f"full={full}", "-a", "school=7", spider="mine")
        asked = {each.path: each.headers for each in site.server.log}
        assert len(stored()) == 11 and "/soft/3.html" not in asked and last_run().outcome == "healthy"
        assert asked["/soft/12.html"]["Cookie"] == "school=7" and asked["/soft/12.html"]["X-From"]
    project.crawl()
    assert len(stored()) == 12


def test_a_subclass_can_add_requests_and_items_of_its_own(project, site, tmp_path):
    project.write("""
        class Mine(_Generic):
            name = "mine"
            async def parse_page(self, response):
                return [*await super().parse_page(response), Request(response.urljoin("/about"), self.about)]
            def about(self, response):
                yield {"about": response.text}
    """)
    site.server.pages["/about"] = "us"
    project.crawl("-o", tmp_path / "items.json", spider="mine")
    assert json.loads((tmp_path / "items.json").read_text("utf-8")).count({"about": "us"}) == 1 and len(stored()) == 12


def test_rules_of_a_subclass_are_not_ignored_in_silence(project):
    project.write("""
        from scrapy.spiders import Rule
        class Mine(_Generic):
            name, rules = "mine", [Rule()]
    """)
    assert "Set links in the rule file" in project.crawl(spider="mine", code=1).err


def test_a_subclass_with_its_own_start_and_closed_loses_nothing(project, site, home):
    project.write(f"""
        class Mine(_Generic):
            name = "mine"
            async def start(self):
                async for request in super().start():
                    yield request
                yield Request("{site.server.url}/soft/{site.add(listed=False)}.html")
            def closed(self, reason):
                pass
    """)
    project.crawl(spider="mine")
    assert len(feed_paths(home)) == 13


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("async def start(self): yield Request(self.client.addresses.home_url)", "super().start()"),
        ("def process_links(self, links): return [link.txt for link in links]", "process_links raised AttributeError"),
        ("def parse_page(self, response): raise KeyError(1)", "a callback of the spider raised KeyError"),
        ("start_urls = ['https://a.invalid/']", "Set start_urls in the rule file"),
    ],
)
def test_a_subclasses_mistake_fails_the_run_under_its_own_name(project, tmp_path, method, message):
    project.write(f"""
        import logging
        logging.Formatter.formatException = lambda *arguments: ""
        class Mine(_Generic):
            name = "mine"
            {method}
    """)
    assert message in project.run("scrapy", "runspider", tmp_path / "mine.py", "-a", "site=demo", code=1).err


def test_a_script_can_crawl(site, tmp_path):
    script = """
from scrapy.crawler import CrawlerProcess
from scrapy.utils.project import get_project_settings
process = CrawlerProcess(get_project_settings())
process.crawl("generic", site="demo")
process.start()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True)
    assert len(stored()) == 12 and last_run().outcome == "healthy"
