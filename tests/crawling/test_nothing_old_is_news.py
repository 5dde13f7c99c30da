"""A resource keeps its id wherever it moves, and what was there before we looked is not news."""

import pytest
from commands import crawl
from kejian import RULE, last_run, links, stored, write_rule
from living_site import ids_by_title
from servers import Answer, redirect


def test_a_site_that_closes_http(living, https_server):
    site = living(crawled=False, server=https_server)
    site.write_rule(start_urls=f"http://{https_server.host}/")
    site.crawl(0)
    before, https_server.log = ids_by_title(), []
    https_server.fallback = lambda asked: site.answer(asked) if asked.is_encrypted else None
    site.write_rule()
    site.crawl()
    assert all(url.startswith("https:") for each in stored() for url in (each.url, *each.downloads))
    site.crawl(90)
    assert ids_by_title() == before and all(asked.is_encrypted for asked in https_server.log)


@pytest.mark.parametrize("edit", ["", "其他 {}"])
def test_slugs_that_change_with_a_redirect(server, home, edit):
    slugs = {number: f"old-{number}" for number in range(30)}
    titles = {number: f"课{number}" for number in slugs}

    def page(asked):
        number = int(asked.path.rpartition("-")[2])
        if asked.path != f"/p/{slugs[number]}":
            return redirect(f"/p/{slugs[number]}", 301)
        return f"<h1>{titles[number]}</h1>"

    server.fallback, server.pages["/"] = page, lambda asked: links(*(f"/p/{slug}" for slug in slugs.values()))
    server.pages["/robots.txt"] = ""
    write_rule(home, start_urls=server.url, links={"item": r"/p/(?P<id>[\w-]+)"}, fields={"title": "h1"})
    crawl()
    before = set(ids_by_title().values())
    for number in range(10):
        slugs[number], titles[number] = f"new-{number}", edit.format(number) or titles[number]
    for full in (0, 1):
        assert crawl(full=full).counts("# new") == [0]
    assert set(ids_by_title().values()) == before
    assert {each.url.rpartition("/")[2] for each in stored()} == set(slugs.values())


@pytest.mark.parametrize("group", [r"(?P<id>\d+)", r"\d+"])
@pytest.mark.parametrize("keeps_old_pattern", [False, True])
def test_a_new_form_of_address_is_an_alarm_and_then_keeps_all_ids(living, group, keeps_old_pattern):
    site = living(crawled=False, each=24)
    old, new = rf"/soft/{group}\.html", f"/res/detail-{group}/"
    site.write_rule(links=RULE["links"] | {"item": old})
    site.crawl(0)
    before, site.form, listing = ids_by_title(), "/res/detail-{}/", site.listing
    site.listing = lambda *page: links("/soft/1.html") + listing(*page)
    news = [site.add(), site.add()]
    assert "/res/detail-" in site.crawl(code=1).err
    site.write_rule(links=RULE["links"] | {"item": [new, old] if keeps_old_pattern else new})
    site.crawl()
    assert ids_by_title().items() > before.items() and len(stored()) == 26 and site.digested() == news
    assert all("/res/detail-" in each.url for each in stored()) and last_run().outcome == "healthy"


def test_a_pattern_for_an_old_section_brings_backfill_beside_real_news(living):
    site = living(crawled=False, sections=("sx", "yw"), each=55, per_page=20)
    site.write_rule(links=RULE["links"] | {"follow": "/sx/$"})
    site.crawl(0)
    before = site.in_feed()
    site.write_rule()
    news = site.add("sx")
    site.crawl()
    assert len(stored()) == 111 and site.digested() == [news] and site.in_feed() - before == site.titles([news])


def test_a_wider_item_pattern_brings_backfill_beside_real_news(living):
    site = living(crawled=False, each=30)
    site.write_rule(links=RULE["links"] | {"item": r"/soft/(?P<id>\d*[13579])\.html"})
    site.crawl(0)
    site.write_rule()
    news = site.add()
    site.crawl()
    assert len(stored()) == 31 and site.digested() == [news]


def test_a_section_that_was_closed_during_the_first_crawl_is_backfill(living):
    site = living(crawled=False, sections=("sx", "yw"))
    site.server.pages["/yw/"] = Answer("<h1>回头见</h1>")
    site.crawl(0)
    site.server.pages.clear()
    site.crawl()
    assert len(stored()) == 24 and site.digested() == []


def test_an_old_resource_that_only_another_resource_links_to_is_backfill(living):
    site = living()
    orphan, news = site.add(listed=False, date="2019-05-01"), site.add()
    site.resources[news]["intro"] += links(f"/soft/{orphan}.html")
    site.crawl()
    assert len(stored()) == 14 and site.digested() == [news]
