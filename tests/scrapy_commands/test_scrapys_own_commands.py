import csv
import json

import pytest
from commands import Running, coursecrawl, crawl
from kejian import stored
from servers import Answer, redirect

from coursecrawl.store.crawl_models import KnownPage, Run


def scrapy(*arguments, code=0):
    result = Running("scrapy", *arguments).wait()
    assert result.code == code, result.err
    return result


def parse(url, *options, code=0):
    return scrapy("parse", "--spider", "generic", "-a", "site=demo", "--nocolour", *options, url, code=code)


def test_fetch_and_shell_read_any_page(site):
    site.server.pages["/moved"] = redirect("/soft/1.html")
    site.server.pages["/soft/1.html"] = Answer("<h1>分数</h1>", 200, {"Set-Cookie": "visit=1; Domain=127.0.0.1"})
    assert "<h1>分数</h1>" in scrapy("fetch", "-s", "DOWNLOAD_DELAY=0", f"{site.server.url}/moved").out
    shell = scrapy("shell", "-c", "response.css('h1::text').get()", f"{site.server.url}/soft/1.html")
    assert shell.out.strip() == "分数"
    assert site.server.log[0].path == "/robots.txt" and "coursecrawl" in site.server.log[-1].headers["User-Agent"]


@pytest.mark.parametrize("command", ["fetch", "shell"])
def test_fetch_and_shell_point_to_parse_for_the_generic_spider(site, command):
    assert "scrapy parse" in scrapy(command, "--spider", "generic", site.server.url, code=2).err
    assert not site.server.log


def test_runspider_runs_an_ordinary_spider_with_scrapys_own_components(site, tmp_path):
    (tmp_path / "plain.py").write_text(f"""
import scrapy
class Plain(scrapy.Spider):
    name, start_urls = "plain", ["{site.server.url}/sx/"]
    def parse(self, response):
        yield {{"url": response.url, "depth": response.meta["depth"]}}
        yield from response.follow_all(css="a")
""")
    options = ("-s", "DEPTH_LIMIT=1", "-s", "DOWNLOAD_DELAY=0", "-o", tmp_path / "items.jsonl")
    assert "Dumping Scrapy stats" in scrapy("runspider", tmp_path / "plain.py", *options).err
    depths = [json.loads(line)["depth"] for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert sorted(depths) == [0] + [1] * 7 and not stored()


@pytest.mark.parametrize("options", [["--rules"], ["--rules", "--pipelines"], []])
def test_parse_shows_the_item_and_links_and_records_nothing(site, options):
    site.sidebar = [7]
    shown = parse(f"{site.server.url}/soft/1.html", *options).out
    assert "分数 第1份课件" in shown and "'grades': [3]" in shown and f"<GET {site.server.url}/soft/7.html>" in shown
    assert (Run.select().count(), KnownPage.select().count(), stored()) == (0, 0, [])


def test_parse_follows_a_listings_links_to_the_depth_asked(site):
    assert f"<GET {site.server.url}/sx/>" in parse(f"{site.server.url}/", "--rules").out
    assert parse(f"{site.server.url}/sx/", "--rules", "--depth", "2").out.count("'subjects': ['math']") == 5


def test_parse_says_why_a_page_was_not_fetched(site):
    site.server.pages["/robots.txt"] = "User-agent: *\nDisallow: /soft/"
    assert "is forbidden by robots.txt" in parse(f"{site.server.url}/soft/1.html", "--rules", code=1).err


def test_parse_with_a_broken_rule_does_not_make_the_site_unhealthy(site):
    crawl()
    site.write_rule(links={"item": "("})
    assert "bad regex" in parse(f"{site.server.url}/", "--rules", code=1).err
    assert Run.select().count() == 1


def test_feed_exports_have_the_values_of_export(site, tmp_path):
    site.resources[1]["title"] = "=1+1 三年级"
    for name, arguments in (("first", ()), ("again", ("-a", "full=1"))):
        files = ("-o", tmp_path / f"{name}.jsonl", "-o", tmp_path / f"{name}.csv")
        scrapy("crawl", "generic", "-a", "site=demo", *arguments, *files)
        items = [json.loads(line) for line in (tmp_path / f"{name}.jsonl").read_text("utf-8").splitlines()]
        exported = coursecrawl("export").records
        assert [list(item) for item in items] == [list(record) for record in exported]
        assert {item["status"] for item in items} == {"unjudged" if name == "first" else "listed"}
        assert {item["id"]: item | {"status": "listed"} for item in items} == {each["id"]: each for each in exported}
    with (tmp_path / "first.csv").open(encoding="utf-8") as file:
        assert "'=1+1 三年级" in [row["title"] for row in csv.DictReader(file)]


def test_a_runs_counts_are_in_scrapys_stats(site):
    log = scrapy("crawl", "generic", "-a", "site=demo", "-L", "INFO").err
    for line in ("'coursecrawl/new': 12,", "'coursecrawl/outcome': 'healthy',", "'item_scraped_count': 12,"):
        assert line in log
    assert f"'downloader/request_count': {len(site.server.log)}," in log
