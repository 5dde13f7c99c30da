import json

import pytest
from commands import coursecrawl, crawl
from hypothesis import given
from hypothesis import strategies as st
from kejian import feed, resource_at, stored, write_rule
from recipes import use_recipe
from scrapy.http import TextResponse
from servers import Answer

from coursecrawl.extract.feeds import NotAFeed, read_feed
from coursecrawl.rules.loading import load_rule

URL = "https://a.example/feed"
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
ITEM = "<item><title>分数 &amp; 小数</title><link>/1</link></item>"


def rss(*items):
    entries = "".join(
        "<item>" + "".join(f"<{tag}>{text}</{tag}>" for tag, text in item.items()) + "</item>" for item in items
    )
    return f'<rss version="2.0"><channel><title>t</title>{entries}</channel></rss>'


@pytest.mark.parametrize(
    "content",
    [
        f'<rdf:RDF {RDF} xmlns="http://my.netscape.com/rdf/simple/0.9/"><channel/>{ITEM}</rdf:RDF>'.encode(),
        f'<?xml version="1.0" encoding="gb2312"?><rss version="0.91"><channel>{ITEM}</channel></rss>'.encode("gbk"),
        f'\ufeff<rss version="0.92"><channel>{ITEM.replace("&amp;", "&")}</channel></rss>'.encode(),
        f'<rdf:RDF {RDF} xmlns="http://purl.org/rss/1.0/"><channel/>{ITEM}</rdf:RDF>'.encode(),
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>分数 &amp; 小数</title><link href="/1"/></entry></feed>'.encode(),
        json.dumps(
            {"version": "https://jsonfeed.org/version/1.1", "items": [{"title": "分数 & 小数", "url": "/1"}]}
        ).encode(),
    ],
)
def test_each_format(content):
    assert [(row.raw["title"], row.link) for row in read_feed(TextResponse(URL, body=content).text, URL)] == [
        ("分数 & 小数", "https://a.example/1")
    ]


def test_dublin_core_and_media_rss():
    content = f"""<rss version="2.0" {DC} xmlns:media="http://search.yahoo.com/mrss/"><channel><item><title>T</title>
    <guid>7</guid><dc:creator>Lan</dc:creator><dc:date>2023-09-01</dc:date><dc:subject>Toán</dc:subject>
    <description>&lt;p&gt;a&lt;script&gt;x()&lt;/script&gt;&lt;p&gt;b</description><media:thumbnail url="/t.jpg"/>
    <media:content url="/v.mp4" type="video/mp4" duration="90" fileSize="2048"/></item></channel></rss>"""
    ((raw, link, guid),) = read_feed(content, URL)
    video = "https://a.example/v.mp4"
    assert (link, guid) == (video, "7")
    assert raw == {
        "title": "T",
        "description": "a\nb",
        "author": "Lan",
        "published": "2023-09-01",
        "keywords": "Toán",
    } | {
        "poster": "https://a.example/t.jpg",
        "video": video,
        "duration": "90",
        "size": "2048 B",
        "downloads": [video],
    }


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "is empty"),
        (b"<html><p>hi", "is not a feed"),
        (b"/etc/hostname", "is not a feed"),
        (b'{"a": 1}', "not a JSON Feed"),
        (b"{", "not valid JSON"),
        (b'<rss version="2.0"><channel><tit', "line 1"),
    ],
)
def test_a_bad_feed_names_its_fault(content, fault):
    with pytest.raises(NotAFeed, match=fault):
        read_feed(content.decode(), URL)


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=5),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(
                st.sampled_from(["title", "url", "id", "tags", "author", "authors", "name", "attachments"]), inner
            )
        ),
    )
)
def test_any_json_item_gives_text_fields_or_nothing(item):
    for row in read_feed(json.dumps({"items": [item]}), URL):
        assert row.raw["title"] and all(
            isinstance(value, str) for name, value in row.raw.items() if name != "downloads"
        )


def test_entries_are_told_apart_and_a_bad_feed_costs_only_its_own(server, home):
    entries = [{"title": "甲", "guid": "1", "link": "https://elsewhere.invalid/a"}]
    entries += [{"title": title, "link": f"/page#{title}"} for title in "乙丙"]
    entries += [{"title": title, "guid": "same", "link": f"/{title}"} for title in "丁戊"]
    server.pages["/rss.xml"] = lambda asked: rss(*entries)
    server.pages["/atom.xml"] = "<html>moved"
    use_recipe("Feeds", home, server)
    assert "/atom.xml is not a feed" in crawl().err
    ids = {resource.title: resource.uid for resource in stored()}
    assert len(ids) == len(feed(home)) == 5
    entries[0] |= {"link": "https://elsewhere.invalid/moved"}
    entries.insert(0, {"title": "己", "guid": "same", "link": "/己"})
    server.pages["/atom.xml"] = rss({"title": "庚", "guid": "1", "link": "/g"})
    assert crawl().counts("# new") == [2]
    assert ids.items() < {resource.title: resource.uid for resource in stored()}.items()
    assert resource_at("/moved").title == "甲" and resource_at("/g").grades == (3,)
    server.pages["/rss.xml"] = Answer("", 404)
    crawl()
    server.pages["/atom.xml"] = Answer("", 404)
    crawl(code=1)
    assert len(feed(home)) == 7


def test_on_to_each_entrys_page(server, home):
    server.pages["/rss.xml"] = rss(
        {"title": "甲", "guid": "a", "link": "/1"}, {"title": "乙", "link": "https://elsewhere.invalid/2"}
    )
    server.pages["/1"] = "<title>网站</title>年级：五年级"
    write_rule(home, feeds=f"{server.url}/rss.xml")
    crawl()
    ids = [resource.uid for resource in stored()]
    use_recipe("Feeds with each entry's page", home, server)
    crawl()
    assert [(resource.title, resource.grades) for resource in stored()] == [("甲", (5,)), ("乙", ())]
    assert [resource.uid for resource in stored()] == ids
    server.take_paths()
    crawl()
    assert server.take_paths() == ["/rss.xml"]


def test_an_opml_file_imports_as_rules(server, home, tmp_path):
    server.fallback = lambda asked: rss({"title": "甲", "link": "/1"})
    outlines = f"""<outline text="数学: '课件'" xmlUrl="{server.url}/a?x=1&y=2"/><outline text="../数学 课件" xmlurl="{server.url}/b"/>
    <outline text="Local" xmlUrl="file:///etc/passwd"/>"""
    (tmp_path / "list.opml").write_text(
        f'\ufeff<opml version="2.0"><body><outline text="Folder">{outlines}</outline></body></opml>', "utf-8"
    )
    assert "Left out Local" in coursecrawl("import", tmp_path / "list.opml").err
    assert coursecrawl("import", tmp_path / "list.opml").counts("# new rules") == [0]
    assert load_rule("数学-课件", home).rule.feeds[0].url.endswith("/a?x=1&y=2")
    coursecrawl("crawl")
    assert len(feed(home, "site/数学-课件")) == len(feed(home, "site/数学-课件-2")) == 1
