"""A resource's id is assigned once, and outlives every edit of the rule and every move of the site."""

from commands import crawl
from kejian import RULE, Kejian, feed, links, stored, write_rule
from servers import Answer, redirect

from coursecrawl.fetch.site_urls import SiteUrls
from coursecrawl.rules.model import SiteRule


def ids():
    return {resource.title: resource.uid for resource in stored()}


def test_ids_outlive_an_added_id_group_a_renaming_and_a_move(site, serve, home):
    site.write_rule(links=RULE["links"] | {"item": r"/soft/\d+\.html"})
    crawl()
    before = ids()
    site.write_rule().rename(home.site_rules / "renamed.yaml")
    assert crawl("renamed").counts("# new") == [0]
    moved = Kejian(serve(), home)
    (home.site_rules / "demo.yaml").unlink()
    moved.write_rule("renamed")
    assert crawl("renamed").counts("# new") == [0]
    assert ids() == before and len(stored()) == 12
    assert all(resource.url.startswith(moved.server.url) for resource in stored())
    assert len(feed(home, "site/demo")) == len(feed(home, "site/renamed")) == 12


def test_links_to_a_former_host_lead_to_the_present_one(server, home):
    server.pages = {"/": links("http://www.old.invalid/1.html", "/1.html"), "/1.html": "<title>A</title>"}
    write_rule(home, start_urls=server.url, former_hosts="old.invalid", links={"item": r"\d\.html"})
    crawl()
    assert sorted(server.take_paths()) == ["/", "/1.html"]


def test_what_the_canonical_address_folds():
    addresses = SiteUrls(SiteRule.model_validate({"start_urls": "https://a.example/", "links": {"item": "x"}}))
    same = ["https://a.example/x?a=1&b=2", "http://www.a.example/x?b=2&a=1", "https://a.example/x?a=1&PHPSESSID=f0&b=2"]
    others = ["https://m.a.example/x?a=1&b=2", "https://a.example/x?a=1&b=2&sid=7", "https://a.example/X?a=1&b=2"]
    assert len({addresses.resource_key(url) for url in same}) == 1
    assert len({addresses.resource_key(url) for url in same + others}) == 4


def test_two_pages_that_claim_one_id_are_both_kept_and_reported(server, home):
    server.pages = {"/": links("/a/1", "/b/1", "/c/1"), "/a/1": "<title>甲</title>", "/b/1": "<title>乙</title>"}
    server.pages["/c/1"] = "<title>甲</title>"
    write_rule(home, start_urls=server.url, links={"item": r"/\w/(?P<id>\d)"}, crawl={"concurrency": 1})
    for _ in range(2):
        assert "has the id of another page" in crawl(full=1).err
        assert [(resource.url[-4:], resource.title) for resource in stored()] == [("/a/1", "甲"), ("/b/1", "乙")]


def test_a_new_slug_and_title_keep_the_id(server, home):
    server.pages = {"/": links("/old-1"), "/old-1": "<title>Fractions</title>"}
    write_rule(home, start_urls=server.url, links={"item": r"-(?P<id>\d)$"})
    crawl()
    before = stored()[0].uid
    server.pages = {"/": links("/new-1"), "/new-1": "<title>Fractions, revised</title>", "/old-1": Answer("", 404)}
    crawl()
    assert [(r.uid, r.url[-6:], r.title) for r in stored()] == [(before, "/new-1", "Fractions, revised")]


def test_redirects_fetch_a_page_once_and_carry_its_id(server, home):
    server.pages = {
        "/": links("/1", "/1/", "/2"),
        "/1": redirect("/1/"),
        "/1/": "<title>A</title>",
        "/2": "<title>B</title>",
    }
    write_rule(home, start_urls=server.url, links={"item": r"/\d/?$"})
    crawl()
    assert server.take_paths().count("/1/") == 1
    before = ids()
    server.pages |= {"/2": redirect("/3", 301), "/3": "<title>B</title>"}
    crawl(full=1)
    assert ids() == before and [resource.url[-2:] for resource in stored()] == ["1/", "/3"]


def test_a_new_resource_at_the_former_address_of_another_gets_an_id_of_its_own(server, home):
    write_rule(home, start_urls=server.url, links={"item": r"/\d$"})
    server.pages = {"/": links("/1"), "/1": "<title>Fractions</title>"}
    crawl()
    before = ids()
    server.pages = {"/": links("/2"), "/1": redirect("/2", 301), "/2": "<title>Fractions</title>"}
    crawl(full=1)
    server.pages |= {"/": links("/1", "/2"), "/1": "<title>Magnets</title>"}
    assert crawl(full=1).counts("# new") == [1]
    assert ids()["Fractions"] == before["Fractions"] != ids()["Magnets"]
    assert len({entry.id for entry in feed(home)}) == 2


def test_a_relative_date_is_fixed_when_first_seen(site):
    site.resources[1]["date"] = "3天前"
    crawl()
    before = [(resource.published, resource.changed) for resource in stored()]
    site.resources[1]["date"] = "5天前"
    assert crawl(full=1).counts("# changed") == [0]
    assert [(resource.published, resource.changed) for resource in stored()] == before
