import pytest
from commands import coursecrawl, crawl
from kejian import feed, links, write_rule

ARTICLES = {
    "光的折射实验": "用激光笔观察光的折射，再用透镜成像，说明折射的规律。",
    "浮力的大小": "测量浮力，比较浮力和重力，得出阿基米德原理。",
    "秋游通知": "下周五全校秋游，请自带午餐和雨具，八点在操场集合。",
}


@pytest.fixture
def general_site(server, home):
    server.pages = {f"/{n}.html": f"<h1>{title}</h1><p>{text}</p>" for n, (title, text) in enumerate(ARTICLES.items())}
    server.pages["/"] = links(*server.pages)
    write_rule(
        home, start_urls=server.url, links={"item": "html"}, fields={"title": "h1", "description": "p"}, topic="wuli"
    )
    home.topics.mkdir()
    (home.topics / "wuli.yaml").write_text(
        "title: 物理\ncategories:\n  光学: [折射, 透镜]\n  力学: [浮力, 重力]\n", "utf-8"
    )
    return server


def titles(home, path="all"):
    return sorted(entry.title.rpartition("】")[2] for entry in feed(home, path))


def test_off_topic_resources_are_kept_out_but_not_thrown_away(general_site, home):
    assert crawl().counts("# off topic") == [1]
    assert titles(home) == titles(home, "topic/wuli") == titles(home, "site/demo") == ["光的折射实验", "浮力的大小"]
    assert titles(home, "topic/wuli/光学") == ["光的折射实验"]
    assert coursecrawl("search", "秋游", "--json").records == []
    general_site.take_paths()
    (home.topics / "wuli.yaml").write_text("title: 活动\ncategories:\n  出游: [秋游, 操场]\n", "utf-8")
    coursecrawl("renormalize")
    assert titles(home) == titles(home, "topic/wuli/出游") == ["秋游通知"] and titles(home, "topic/wuli/光学") == []
    assert general_site.log == []


def test_check_explains_a_score(general_site):
    shown = coursecrawl("check", "demo", f"{general_site.url}/0.html").out.partition("  topic ")[2]
    assert "折射" in shown and "threshold" in shown


def test_a_saved_query_becomes_a_feed_and_a_digest_after_a_crawl(site, home, mailbox):
    saved = f"fractions:\n  title: 分数\n  words: 三年级数学 分数\n  send_to: {{wang: '{mailbox.url}'}}\nbroken:\n  grade: 99\n"
    (home.path / "saved_queries.yaml").write_text(saved, "utf-8")
    assert crawl().counts("saved_queries.yaml:#") == [6]
    assert len(feed(home, "saved/fractions")) == 2 and mailbox.messages == []
    site.add(title="分数的加法")
    for _ in range(2):
        crawl()
    assert len(feed(home, "saved/fractions")) == 3 and len(mailbox.messages) == 1
    assert "分数的加法" in mailbox.messages[0].get_body().get_content()
