import pytest
from commands import coursecrawl, crawl
from kejian import feed, links, resource_at, write_rule

from coursecrawl.normalize.duplicates import Likeness, marks_of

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
