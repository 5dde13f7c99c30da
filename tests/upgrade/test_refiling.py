import pytest
from commands import coursecrawl, crawl
from kejian import Kejian, feed_paths, stored

from coursecrawl.store.models import Resource, Site
from coursecrawl.store.places import Place


@pytest.mark.parametrize("command", [("publish",), ("crawl", "demo")])
def test_resources_that_another_version_filed_are_filed_again_and_are_no_news(server, home, command):
    site = Kejian(server, home, each=3)
    crawl()
    site.add()
    crawl()
    filed = [(each.grades, each.subjects) for each in stored()]
    news = Place.select().where(Place.number > 0)
    for table in (Resource, Place):
        table.update(grades=(), subjects=()).execute()
    Site.update(filed_with="earlier").execute()
    assert news.count() == 1
    coursecrawl(*command)
    assert [(each.grades, each.subjects) for each in stored()] == filed
    assert news.count() == 1 and len(feed_paths(home, "subject/math")) == 4
