import pytest
from commands import coursecrawl, crawl
from invented_sites import portal, prose
from kejian import TOPICS, stored

OPTIONS = "".join(f'<option value="index_{n}.html">第{n}页</option>' for n in (2, 3))


def add(server, path="/", code=0):
    return coursecrawl("add", f"http://site.example{path}", "--mirror", server.url, code=code)


def titles():
    return sorted(resource.title for resource in stored())


@pytest.mark.parametrize(
    ("pager", "first"),
    [('<script>createPageHTML(3, 0, "index", "html")</script>', 0), (f"<select>{OPTIONS}</select>", 1)],
)
def test_later_pages_that_no_link_leads_to_are_found(home, server, pager, first):
    sections = portal(server, pager, first=first)
    add(server)
    assert titles() == sorted(sections["yw"] + sections["sx"])


def test_later_pages_that_cannot_be_found_are_a_doubt(home, server):
    portal(server, "<button>加载更多</button>", first=50)
    assert "only a script leads to" in add(server, code=1).err


def test_the_address_of_a_later_page_stands_for_its_listing(home, server):
    sections = portal(server)
    add(server, "/sx/index_3.html")
    assert titles() == sections["sx"]


def test_a_hub_leads_to_the_listings_behind_its_first_rows(home, server):
    sections = portal(server)
    server.pages["/xiaoxue/"] = server.pages["/"].replace('"box"', '"part"')
    add(server, "/xiaoxue/")
    assert titles() == sorted(sections["yw"] + sections["sx"])


def test_scripts_that_send_files_or_print_views_are_not_crawled(home, server):
    buttons = '<a href="/e/down/?id={0}">点击下载</a> <a href="/print.asp?id={0}">打印</a>'
    portal(server, extra=buttons.format)
    add(server)
    crawl("site", mirror=server.url)
    assert [asked for asked in map(str, server.log) if "down" in asked or "print" in asked] == []
    assert sum(len(resource.downloads) for resource in stored()) == len(stored()) == 36


def test_a_book_may_have_its_chapters_only_in_a_menu(home, server):
    chapters = {f"/{'abcdefghi'[n]}-lesson.html": f"{TOPICS[n % len(TOPICS)]}和它的第{n}种用法" for n in range(9)}
    menu = "<nav><ol>" + "".join(f'<li><a href="{url}">{title}</a>' for url, title in chapters.items()) + "</ol></nav>"
    server.pages = {url: f"{menu}<h1>{title}</h1>{prose(title)}" for url, title in (chapters | {"/": "前言"}).items()}
    add(server)
    assert titles() == sorted(chapters.values())
