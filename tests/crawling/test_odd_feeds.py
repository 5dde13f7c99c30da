import json

import pytest
from commands import crawl
from hypothesis import given
from hypothesis import strategies as st
from kejian import feed, stored, write_rule
from servers import Answer

from coursecrawl.extract.feeds import read_feed


@pytest.fixture
def publish(server, home):
    write_rule(home, feeds=f"{server.url}/feed")

    def publish(content, kind="application/xml"):
        server.pages["/feed"] = Answer(
            content if isinstance(content, bytes) else content.encode(), 200, {"Content-Type": kind}
        )

    return publish


@pytest.mark.parametrize(
    ("label", "codec", "title", "wrap"),
    [
        ("utf-8", "utf-8", "Giáo án", "{}"),
        (None, "utf-8", "Giáo án", "{}"),
        ("gb2312", "gbk", "朱镕基", "{}"),
        ("gb2312", "gbk", "朱镕基", "<![CDATA[{}]]>"),
        ("big5", "cp950", "恒星", "<![CDATA[{}]]>"),
    ],
)
def test_one_bad_byte_costs_one_character(publish, label, codec, title, wrap):
    def content(count):
        items = (
            f"<item><title>{title} {number}</title><description>{wrap.format('分~' if number == 20 else '分')}</description><link>/{number}</link></item>"
            for number in reversed(range(count))
        )
        declaration = f'<?xml version="1.0" encoding="{label}"?>' if label else ""
        return f'{declaration}<rss version="2.0"><channel>{"".join(items)}</channel></rss>'.encode(codec).replace(
            b"~", "分".encode(codec)[:-1]
        )

    publish(content(20))
    crawl()
    publish(content(21))
    assert crawl().counts("# new, # changed") == [1, 0]
    assert {each.title for each in stored()} == {f"{title} {number}" for number in range(21)}
    assert {each.description for each in stored()} == {"分", "分\ufffd"}


def test_a_feed_with_a_wrong_label_overwrites_nothing(publish):
    text = '<?xml version="1.0" encoding="{}"?><rss version="2.0"><channel><item><title>三年级数学教案</title><link>/1</link></item></channel></rss>'
    publish(text.format("utf-8"))
    crawl()
    publish(text.format("gb2312"))
    assert "Name the right `encoding`" in crawl(code=1).err and stored()[0].title == "三年级数学教案"


def test_an_entrys_title_and_link_are_its_own(publish, server):
    nested = [
        "<og><title/><image/></og><author><title>Head teacher</title></author>",
        "<image><url>/a.png</url><title>Logo</title><link>/home</link></image>",
        '<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="alternate" href="/en"/>',
        "<description><p>&#55357;&#56832;&#55357;<title>Other</title><link>/other</link></p></description>",
        "<category>a</category>" * 5_000,
        "<related><item><title>Other</title><link>/other</link><guid>x</guid></item></related>",
        "<description>a<br>b & c</description><x:about><title>Other</title><link>/other</link></x:about>",
    ]
    items = [
        f"<item>{order.format(own=f'<title>Own {n}</title><link>/{n}?a&copy=1</link>', other=other)}</item>"
        for n, (other, order) in enumerate(
            (other, order) for other in nested for order in ("{own}{other}", "{other}{own}")
        )
    ]
    publish(f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>')
    crawl()
    assert [(each.title, each.url) for each in stored()] == [
        (f"Own {n}", f"{server.url}/{n}?a&copy=1") for n in sorted(range(14), key=lambda n: f"{n}?")
    ]


def test_an_alternate_that_is_a_file_is_a_download_and_is_escaped(publish, server, home):
    publish("""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:a,1</id><title>分数</title>
        <link rel="alternate" type="application/pdf" href="/[教案]分数.pdf"/></entry></feed>""")
    crawl()
    (entry,) = feed(home)
    assert entry.link == entry.enclosures[0].href == f"{server.url}/%5B%E6%95%99%E6%A1%88%5D%E5%88%86%E6%95%B0.pdf"


def test_json_feeds_entities_and_chinese_month_names(publish):
    dates = ["周二, 05 9月 2023 10:00:00 +0800", "九月 5, 2023", "星期二, 5 九月 2023", "周二 9月 05 10:00:00 CST 2023"]
    items = [
        {"id": n, "url": f"/{n}", "title": "&#8216;a<b&#8217; &amp; R&D", "date_published": date}
        for n, date in enumerate(dates)
    ]
    publish(json.dumps({"items": items}), "application/feed+json")
    crawl()
    assert [(each.title, each.published[:10]) for each in stored()] == [("‘a<b’ & R&D", "2023-09-05")] * 4


PIECES = [
    "<item>",
    "</item>",
    "<title>",
    "</title>",
    "<a>",
    "</a>",
    "<a/>",
    "<![CDATA[",
    "]]>",
    "<!--",
    "-->",
    "分",
    '"',
    "<",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_markup_behind_an_entry_never_changes_it(rubbish):
    rows = read_feed(
        f'<rss version="2.0"><channel><item><title>A</title><link>/1</link></item>{rubbish}', "http://a.example/"
    )
    assert (rows[0].raw["title"], rows[0].link) == ("A", "http://a.example/1")
