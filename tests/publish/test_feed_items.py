from dataclasses import replace

import pytest
from factories import DAY, LONG_AGO, edit_resource, make_resource, make_site

from coursecrawl.normalize.user_dictionary import NEW_SUBJECTS
from coursecrawl.publish.publisher import publish

MATH_3 = {"grades": (3,), "stage": "primary", "subjects": ("math",)}


def test_an_item_says_all_that_is_known(home, read_feed):
    resource = make_resource(
        make_site(title="示例课件网"),
        "分数的初步认识",
        **MATH_3,
        kind="slides",
        edition="人教版",
        volume="上册",
        format="doc",
        size=1_572_864,
        published="2023-09-01T00:30:00+08:00",
        published_at=1_693_499_400,
        raw={"description": "第一段\n\n1 < 2", "author": "王老师", "downloads": ["https://cdn.example/分数.rar"]},
    )
    publish(replace(home, base_url="https://school.example/kj/"))

    feed = read_feed("grade/3/math")
    assert (feed.feed.title, feed.feed.language) == ("三年级数学", "zh-CN")
    assert {link.rel: link.href for link in feed.feed.links} == {
        "self": "https://school.example/kj/feeds/grade/3/math.xml",
        "alternate": "https://school.example/kj/feeds/grade/3/math.html",
    }
    (item,) = feed.entries
    assert (item.id, item.guidislink, item.link) == (resource.uid, False, resource.url)
    assert (item.title, item.author) == ("【三年级数学】分数的初步认识", "王老师")
    assert item.published == "Fri, 01 Sep 2023 00:30:00 +0800"
    assert item.source == {"title": "示例课件网", "href": "https://school.example/kj/feeds/site/kejian.xml"}
    assert {tag.scheme: tag.term for tag in item.tags} == {
        "grade": "三年级",
        "stage": "小学",
        "subject": "数学",
        "kind": "课件",
        "edition": "人教版",
        "volume": "上册",
    }
    download = "https://cdn.example/%E5%88%86%E6%95%B0.rar"
    assert item.enclosures == [{"href": download, "type": "application/vnd.rar", "length": "1572864"}]
    for part in ("<p>第一段</p>", "1 &lt; 2", "来源：示例课件网", "2023-09-01", "DOC", "1.5 MB", f'href="{download}"'):
        assert part in item.summary


@pytest.mark.parametrize(
    ("language", "title", "columns", "expected"),
    [
        ("zh", "3年级上册数学 分数", MATH_3, "3年级上册数学 分数"),
        ("zh", "三年级 分数", MATH_3, "【数学】三年级 分数"),
        ("zh", "数学广角", MATH_3, "【三年级】数学广角"),
        ("zh", "小学数学 分数", MATH_3, "【三年级】小学数学 分数"),
        ("zh", "初一数学", {"grades": (7,), "subjects": ("math",)}, "初一数学"),
        ("zh", "英语（三年级起点）", {"grades": (5,), "subjects": ("english",)}, "【五年级】英语（三年级起点）"),
        ("zh", "牛顿定律", {"stage": "senior", "subjects": ("physics",)}, "【高中物理】牛顿定律"),
        ("zh", "口算", {"grades": (1, 3, 4, 5)}, "【一年级、三年级至五年级】口算"),
        ("zh", "口算", {}, "口算"),
        ("vi", "Phân số", MATH_3, "[Toán – Lớp 3] Phân số"),
        ("vi", "Toán lớp 3: Phân số", MATH_3, "Toán lớp 3: Phân số"),
        ("en", "Third grade maths", MATH_3, "Third grade maths"),
        ("en", "Parts of a whole", {"subjects": ("art",)}, "[Art] Parts of a whole"),
    ],
)
def test_a_title_gains_only_what_it_does_not_say(home, read_feed, language, title, columns, expected):
    make_resource(make_site(language=language), title, **columns, decided_by=dict.fromkeys(columns, "field"))
    publish(home)
    assert read_feed("all").entries[0].title == expected


@pytest.mark.parametrize("published_at", [None, LONG_AGO + 400 * DAY])
def test_without_a_past_date_an_item_is_dated_when_first_seen(home, read_feed, published_at):
    resource = make_resource(make_site(), published_at=published_at)
    edit_resource(resource, title="Edited", changed=LONG_AGO + DAY)
    publish(home)
    feed = read_feed("all")
    assert feed.entries[0].published == "Wed, 15 Nov 2023 06:13:20 +0800"
    assert feed.feed.updated == "Wed, 15 Nov 2023 22:13:20 +0000"


@pytest.mark.parametrize(
    ("downloads", "stated", "expected"),
    [
        (["https://doi.example/10.1038/533452a"], None, []),
        (["https://files.zip"], None, []),
        (["https://a.example/get.asp?id=1"], "pdf", []),
        (["https://a.example/1.pdf"], "doc", [("application/pdf", "2048")]),
        (["https://a.example/", "https://a.example/b.MP3?key=1"], None, [("audio/mpeg", "0")]),
        (["ftp://a.example/b.pdf"], "pdf", []),
    ],
)
def test_only_a_file_is_an_enclosure(home, read_feed, downloads, stated, expected):
    make_resource(make_site(), raw={"downloads": downloads}, format=stated, size=2048)
    publish(home)
    assert [(one.type, one.length) for one in read_feed("all").entries[0].enclosures] == expected


def test_a_subject_takes_the_name_that_a_dictionary_gives_it(home, read_feed):
    make_resource(make_site(), "永字八法", subjects=("brushwork",))
    publish(home)
    assert read_feed("subject/brushwork").feed.title == "brushwork"
    (home.dictionaries / "mine.yaml").write_text(f"{NEW_SUBJECTS}: {{brushwork: 毛笔字}}", encoding="utf-8")
    publish(home)
    feed = read_feed("subject/brushwork")
    assert (feed.feed.title, feed.entries[0].title) == ("毛笔字", "【毛笔字】永字八法")
