import pytest
from commands import coursecrawl, crawl
from kejian import feed, links, resource_at, write_rule

from coursecrawl.normalize.duplicates import Likeness, download_address, marks_of
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Resource, Site
from coursecrawl.store.places import Place
from coursecrawl.store.reposts import regroup_site

LESSON = "本课用分月饼的情境引出几分之一，再让学生折纸涂色，比较两个分数的大小。课后附有六道由易到难的练习。"
TEMPLATE = "本试卷为学校期末统一测试用卷，内容完整排版清晰，欢迎各位老师和家长免费下载打印使用，如有侵权请联系删除。"


def is_copy(first, second):
    urls = ("https://a.example/1", "https://b.example/2")
    shared = set(marks_of(urls[0], first, None)) & set(marks_of(urls[1], second, None))
    return bool(shared) and Likeness(urls[0], first, None).is_copy_of(Likeness(urls[1], second, None), list(shared))


@pytest.mark.parametrize(
    ("title", "description", "downloads", "expected"),
    [
        ("分数的初步认识 第1课时", LESSON, [], True),
        ("【精品】分數的初步認識（第1課時）_课件网", "转载：" + LESSON, [], True),
        ("分数的初步认识", "", ["http://www.pan.example/s/1"], True),
        ("分数的初步认识 第1课时", "", [], False),
        ("分数的初步认识 第1课时", "另一位老师写的教案，从分苹果讲起，完全是不同的内容和练习，共有十页。", [], False),
        ("分数的初步认识 第2课时", LESSON, ["https://pan.example/s/1"], False),
        ("古诗两首", "", ["https://pan.example/s/1"], False),
    ],
)
def test_what_counts_as_a_copy(title, description, downloads, expected):
    original = {"title": "分数的初步认识 第1课时", "description": LESSON, "downloads": ["https://pan.example/s/1"]}
    copy = {"title": title, "description": description, "downloads": downloads}
    assert is_copy(original, copy) == is_copy(copy, original) == expected


def add_site(serve, home, name, *resources):
    server = serve()
    server.pages = {f"/{name}{n}.html": f"<h1>{title}</h1><p>{text}</p>" for n, (title, text) in enumerate(resources)}
    server.pages["/"] = links(*server.pages)
    write_rule(home, name, start_urls=server.url, links={"item": "html"}, fields={"title": "h1", "description": "p"})
    crawl(name)
    return server


def test_a_repost_appears_once_under_one_guid_whatever_becomes_of_its_copies(serve, home):
    first = add_site(serve, home, "a", ("分数的初步认识", LESSON))
    (guid,) = (entry.id for entry in feed(home))
    second = add_site(serve, home, "b", ("三年级数学 分数的初步认识", LESSON))
    for path in ("all", "grade/3/math"):
        (entry,) = feed(home, path)
        assert entry.id == guid and first.url in entry.summary + entry.link and second.url in entry.summary + entry.link
    assert [entry.id for name in "ab" for entry in feed(home, f"site/{name}")] == [guid, resource_at("/b0.html").uid]
    assert len(coursecrawl("search", "月饼", "--json").records) == 1 and len(coursecrawl("export").records) == 2
    del second.pages["/b0.html"]
    crawl("b", full=1)
    crawl("b")
    assert [(entry.id, entry.link) for entry in feed(home)] == [(guid, f"{first.url}/a0.html")]
    assert second.url not in feed(home)[0].summary


def test_boilerplate_and_other_grades_prove_nothing(serve, home):
    add_site(serve, home, "a", ("期末试卷", TEMPLATE), ("期中试卷", TEMPLATE), ("小学 分数的认识", LESSON))
    add_site(serve, home, "b", ("期末试卷", TEMPLATE), ("初中 分数的认识", LESSON))
    assert len(feed(home)) == 5


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("forum.php?mod=view&tid=7&extra=page%3D5", "forum.php?tid=7&mod=view", True),
        ("a.pdf?utm_source=x&from=list#page=2", "a.pdf", True),
        ("thread/7?page=2", "thread/7", True),
        ("get.php?page=2", "get.php?page=3", False),
        ("get.php?id=1&from=a.pdf", "get.php?id=1&from=b.pdf", False),
        ("share#/one", "share#/two", False),
    ],
)
def test_links_are_compared_without_tracking_and_paging(one, other, expected):
    assert (download_address(f"http://f.example/{one}") == download_address(f"https://f.example/{other}")) == expected


def site_with_downloads(serve, home, *resources):
    server = serve()
    for resource in resources:
        put(server, *resource)
    fields = {"title": "h1", "description": "p", "downloads": "a"}
    write_rule(home, "a", start_urls=server.url, links={"item": "html"}, fields=fields)
    crawl("a")
    return server


def put(server, name, title, text, link):
    server.pages[f"/{name}.html"] = f'<h1>{title}</h1><p>{text}</p><a href="https://f.example/t?id={link}">下载</a>'
    server.pages["/"] = links(*(path for path in reversed(server.pages) if path != "/"))


def test_a_sites_own_copy_is_no_news_and_takes_over_under_the_same_guid(serve, home):
    title = "三年级数学 分数的初步认识"
    server = site_with_downloads(serve, home, ("first", title, LESSON, "7"))
    guid = resource_at("/first.html").uid
    put(server, "second", title, LESSON, "7&extra=page%3D5")
    crawl("a")
    paths = ("all", "grade/3/math", "site/a")
    assert [[entry.id for entry in feed(home, path)] for path in paths] == [[guid]] * 3
    assert len(coursecrawl("search", "月饼", "--site", "a", "--json").records) == 1
    assert [record["status"] for record in coursecrawl("export").records] == ["listed", "repost"]
    del server.pages["/first.html"]
    crawl("a", full=1)
    crawl("a")
    for path in paths:
        assert [(entry.id, entry.link) for entry in feed(home, path)] == [(guid, f"{server.url}/second.html")]


def test_stored_copies_are_grouped_without_a_crawl_and_an_edited_one_returns(serve, home):
    distinct = [
        *(("a", "练习", "", "1"), ("b", "练习", "", "2")),
        *(("c", "Worksheet", "Add the fractions.", "3"), ("d", "Worksheet", "Name the shapes.", "3")),
        *(("e", "分数的初步认识 课本", LESSON, "4"), ("f", "分数的初步认识 教师用书", LESSON, "4")),
        *(("g", "试卷", "", "3"), ("h", "试卷", "", "3")),
    ]
    twins = [("x", "古诗两首", "", "9&utm_source=a"), ("y", "古诗两首", "", "9")]
    server = site_with_downloads(serve, home, *distinct, *twins)
    assert len(feed(home, "site/a")) == 9
    # As a release that knew no copies within a site left them.
    with writing():
        Resource.update(repost_group=None, withheld=0, revision=Resource.revision + 1).execute()
        Place.update(item=Place.resource, turn=0).execute()
    coursecrawl("publish")
    before = {entry.id for entry in feed(home, "site/a")}
    assert [regroup_site(Site.get()) for _ in range(2)] == [1, 0]
    coursecrawl("publish")
    for path in ("all", "site/a"):
        after = [entry.id for entry in feed(home, path)]
        assert len(before) == 10 and len(after) == 9 and set(after) < before
    put(server, "y", "古诗两首", "", "10")
    crawl("a", full=1)
    assert len(feed(home, "site/a")) == len(feed(home)) == 10


def test_a_title_that_becomes_whole_is_the_same_item(serve, home):
    cut = "人教版义务教育教科书三年级数学上册教"
    server = site_with_downloads(serve, home, ("a", cut, cut, "1"))
    ((guid, title, summary),) = ((entry.id, entry.title, entry.summary) for entry in feed(home))
    assert title.endswith(cut) and cut not in summary
    put(server, "a", cut, f"{cut}师用书<br>{LESSON}", "1")
    crawl("a", full=1)
    (entry,) = feed(home)
    assert entry.id == guid and entry.title.endswith("教师用书") and cut not in entry.summary
    assert resource_at("/a.html").news_at is None
