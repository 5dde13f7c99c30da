import json

import pytest
from commands import coursecrawl, crawl
from kejian import TOPICS, Kejian, stored
from servers import Answer

SLUGS = ["fractions-on-a-line", "rivers", "light-and-shadow", "verbs-of-motion", "maps-of-europe", "floating"]


def titled(slug):
    return slug.replace("-", " ").capitalize()


def drafted(server, path="/"):
    return json.loads(coursecrawl("learn", f"http://site.example{path}", "--mirror", server.url, "--json").out)


def crawled(home, server, path="/"):
    """What a crawl stores with the rule that was drafted from the listing."""
    coursecrawl("learn", f"http://site.example{path}", "--mirror", server.url, "-o", home.site_rules / "drafted.yaml")
    crawl("drafted", mirror=server.url)
    return {resource.title: resource for resource in stored()}


def test_a_section_gives_its_own_resources_on_all_its_pages_with_their_fields(home, serve):
    site = Kejian(serve(), home, ("sx", "yw"), each=22)
    found = crawled(home, site.server, "/sx/")
    assert set(found) == {site.resources[number]["title"] for number in site.listings["sx"]}
    first = found[site.resources[1]["title"]]
    assert (first.grades, first.subjects, first.published) == ((3,), ("math",), "2025-02-02")


@pytest.mark.parametrize("tag", ["nav", "div"])
def test_a_home_page_that_only_names_sections_gives_them_all(home, serve, tag):
    site = Kejian(serve(), home, ("sx", "yw", "wl"), each=12)
    site.server.pages["/"] = f'<{tag}><a href="/sx/">数学</a><a href="/yw/">语文</a><a href="/wl/">物理</a></{tag}>'
    assert len(crawled(home, site.server)) == 36


def test_json_has_the_draft_and_its_values_and_writes_nothing(home, serve):
    site = Kejian(serve(), home)
    draft = drafted(site.server, "/sx/")
    assert (draft["name"], draft["listing"]) == ("site", "http://site.example/sx/")
    assert {page["values"]["title"] for page in draft["pages"]} <= {each["title"] for each in site.resources.values()}
    assert len(draft["pages"]) == 5 and "language: zh" in draft["rule"]
    assert len(site.server.take_paths()) <= 15
    assert [file.name for file in home.site_rules.iterdir()] == ["demo.yaml"]


def test_an_unmarked_menu_with_addresses_like_the_resources_is_left_out(home, serve):
    server = serve()
    pages = ["about-our-school", "contact-the-office", "privacy-and-cookies", "terms-of-use", "how-to-contribute"]
    menu = "<div>" + "".join(f'<a href="/{page}/">{titled(page)}</a>' for page in pages) + "</div>"
    server.pages = {f"/{slug}/": f"{menu}<h1>{titled(slug)}</h1>" for slug in SLUGS + pages}
    for path, slugs, more in (("/", SLUGS[:3], '<a href="/?after=x7">Older posts</a>'), ("/?after=x7", SLUGS[3:], "")):
        entries = "".join(f'<h2 class="entry"><a href="/{slug}/">{titled(slug)}</a></h2>' for slug in slugs)
        server.pages[path] = menu + entries + more
    assert set(crawled(home, server)) == set(map(titled, SLUGS))


def test_ids_in_the_query_and_a_logo_in_the_first_heading(home, serve):
    server = serve()
    for number, topic in enumerate(TOPICS):
        server.pages[f"/index.php?mod=view&id={number}"] = f'<h1>课件网</h1><div class="tit">{topic}课件</div>'
    for page, path in enumerate(["/index.php?mod=list&id=3", *(f"/index.php?mod=list&id=3&p={n}" for n in (2, 3))]):
        shown = list(enumerate(TOPICS))[page * 4 : page * 4 + 4]
        rows = "".join(f'<li><a href="?mod=view&id={number}">{topic}课件</a>' for number, topic in shown)
        more = f'<a href="?mod=list&id=3&p={page + 2}">下一页</a>' if page < 2 else ""
        server.pages[path] = f'<ul>{rows}</ul>{more}<a href="?mod=list&id=4&p=2">别的栏目</a>'
    assert set(crawled(home, server, "/index.php?mod=list&id=3")) == {f"{topic}课件" for topic in TOPICS}
    assert "/index.php?mod=list&id=4&p=2" not in server.take_paths()


@pytest.mark.parametrize(
    "row",
    ['<tr><td><a href="{file}">{title}</a>', '<tr><td>1<td>{title}<td><a href="{file}">Download</a>'],
    ids=["titled links", "a title beside each link"],
)
def test_a_table_of_files_becomes_rows(home, serve, row):
    server = serve()
    rows = "".join(row.format(file=f"/files/{slug}.pdf", title=titled(slug)) for slug in SLUGS)
    server.pages["/"] = f'<a href="/about">About</a><table>{rows}</table>'
    found = crawled(home, server)
    assert {title: each.downloads for title, each in found.items()} == {
        titled(slug): [f"http://site.example/files/{slug}.pdf"] for slug in SLUGS
    }
    assert set(server.take_paths()) == {"/", "/sitemap.xml"}


def test_vietnamese_labels_downloads_and_parts(home, serve):
    server = serve()
    server.pages["/"] = "".join(f'<p><a href="/bai/{n}.html">Giáo án Toán số {n}</a>' for n in (1, 2, 3))
    for n in (1, 2, 3):
        heading = f"<h1>Giáo án Toán số {n}</h1>"
        server.pages[f"/bai/{n}.html"] = (
            f'{heading}<p>Ngày đăng: 0{n}/09/2025<p>Khối lớp: 4<p><a href="/get?f={n}">Tải về</a>'
            f'<a href="/reader.zip">Phần mềm đọc</a><a href="{n}_2.html">Trang sau</a>'
        )
        server.pages[f"/bai/{n}_2.html"] = f'{heading}<a href="/get?f={n}b">Tải về</a>'
    second = crawled(home, server)["Giáo án Toán số 2"]
    assert (second.published, second.grades) == ("2025-09-02", (4,))
    assert second.downloads == ["http://site.example/get?f=2", "http://site.example/get?f=2b"]


@pytest.mark.parametrize("is_stock", [True, False])
def test_a_preset_is_extended_only_where_it_knows_the_template(home, serve, is_stock):
    server = serve()
    server.pages["/a/"] = "".join(f'<p><a href="/a/{n}.html">{TOPICS[n]}</a>' for n in (1, 2, 3))
    stock = (
        '<div class="place"><a href="/">首页</a></div><div class="viewbox"><div class="title"><h2>{}</h2></div>'
        '<div class="content">简介</div></div>'
    )
    for n in (1, 2, 3):
        server.pages[f"/a/{n}.html"] = (stock if is_stock else "<h1>{}</h1>").format(TOPICS[n])
    draft = drafted(server, "/a/")
    assert ("extends: dedecms" in draft["rule"], "title:" in draft["rule"]) == (is_stock, not is_stock)
    assert [page["values"]["title"] for page in draft["pages"]] == TOPICS[1:4]


def test_a_feed_is_mentioned_and_can_be_the_source(home, serve):
    site = Kejian(serve(), home)
    announcement = '<link rel="alternate" type="application/rss+xml" href="/rss.xml">'
    site.server.pages["/sx/"] = announcement + site.listing("sx", 1)
    feed = '<rss version="2.0"><channel><item><title>分数的意义</title><link>/1</link></item></channel></rss>'
    site.server.pages["/rss.xml"] = Answer(feed, headers={"Content-Type": "application/rss+xml; charset=utf-8"})
    assert "newest resources: http://site.example/rss.xml" in drafted(site.server, "/sx/")["rule"]
    assert list(crawled(home, site.server, "/rss.xml")) == ["分数的意义"]


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ({}, "answered 404"),
        ({"/": '<div id="app"></div>'}, "shows no list of links"),
        ({"/": "<p>hello", "/robots.txt": "User-agent: *\nDisallow: /"}, "forbidden by robots.txt"),
        ({"/": '{"list": []}'}, "docs/recipes.md"),
    ],
)
def test_what_is_no_listing_is_refused_with_the_reason(home, serve, pages, message):
    server = serve()
    server.pages = pages
    assert message in coursecrawl("learn", "http://site.example/", "--mirror", server.url, code=1).err
