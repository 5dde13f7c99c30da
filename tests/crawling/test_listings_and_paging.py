import gzip
import json
from urllib.parse import parse_qs, urlsplit

from commands import ROOT, coursecrawl, crawl
from kejian import feed, let_days_pass, links, resource_at, stored, write_rule
from recipes import RECIPES, use_recipe
from servers import Answer


def titles():
    return sorted(resource.title for resource in stored())


def titled(asked):
    return f"<title>课件{asked.path}</title>"


def as_json(value):
    return Answer(json.dumps(value), 200, {"Content-Type": "application/json"})


def table(*rows):
    cells = "<tr><td><a class=title href='{}'>{}</a><td class=edition>{}<td class=size>{}"
    return "<table class=files><tr><th>名称" + "".join(cells.format(*row) for row in rows) + "</table>"


def test_every_recipe_is_run():
    tests = "".join(file.read_text("utf-8") for file in ROOT.glob("tests/**/test_*.py")).replace('\\"', '"')
    assert len(RECIPES) > 10 and [heading for heading in RECIPES if heading not in tests] == []


def test_rows_that_link_straight_to_files(server, home):
    rows = [
        ("/f/1.pptx", "三年级数学 分数", "人教版", "2 MB"),
        ("https://pan.invalid/s/2#a", "四年级语文", "统编版", ""),
    ]
    server.pages["/list"] = lambda asked: table(*rows)
    use_recipe("Rows of a listing", home, server)
    assert [
        record["raw"]["edition"] for record in coursecrawl("check", "demo", f"{server.url}/list", "--json").records
    ] == ["人教版", "统编版"]
    crawl()
    first = resource_at("1.pptx")
    assert (first.size, first.format, first.downloads, first.grades) == (2 << 20, "pptx", [first.url], (3,))
    rows[:] = [("/f/3.doc", "新课件", "", ""), ("/f/1.pptx", "三年级数学 分数（修订）", "人教版", "2 MB")]
    assert crawl().counts("# new, # changed") == [1, 1]
    assert crawl().counts("# new, # changed, # skipped") == [0, 0, 3]
    assert len(feed(home)) == 3 and resource_at("1.pptx").uid == first.uid and set(server.take_paths()) == {"/list"}


def test_rows_that_lose_a_column_fail_the_run(server, home):
    server.pages["/list"] = table(*((f"/{n}.pdf", f"课件{n}", "人教版", "1 MB") for n in range(12)))
    use_recipe("Rows of a listing", home, server)
    crawl()
    good, server.pages["/list"] = server.pages["/list"], server.pages["/list"].replace("class=size", "class=bytes")
    for _ in range(2):
        assert crawl(code=1).counts("size is left on # of #") == [0, 12]
    assert all(resource.size for resource in stored())
    server.pages["/list"] = good
    assert crawl().counts("# changed") == [0]
    server.pages["/list"] = "<p>redesigned"
    assert "rows.each no longer matches" in crawl(code=1).err


def test_rows_merge_with_their_detail_pages(server, home):
    rows = [("/1", "分数", "人教版", "1 MB"), ("/2", "小数", "苏教版", "1 MB"), ("/closed", "圆", "", "")]
    server.pages = {"/list": lambda asked: table(*rows), "/robots.txt": "User-agent: *\nDisallow: /closed"}
    server.pages |= {"/1": "<title>网站</title><p id=intro>简介<p>大小：3 MB", "/2": "<p id=intro>另一个"}
    use_recipe("Rows with detail pages", home, server)
    crawl()
    assert [(r.title, r.edition, r.size, r.description) for r in stored()] == [
        ("分数", "人教版", 3 << 20, "简介"),
        ("小数", "苏教版", 1 << 20, "另一个"),
        ("圆", None, None, ""),
    ]
    server.take_paths()
    rows[1] = ("/2", "小数", "北师大版", "1 MB")
    assert crawl().counts("# changed") == [1] and server.take_paths() == ["/list", "/2"]


def test_paging_by_a_next_link(server, home):
    numbers = list(range(9, 0, -1))

    def listing(asked):
        start = int(parse_qs(urlsplit(asked.path).query).get("from", [0])[0])
        more = f"<a href='?from={start + 3}'>下一页 »</a>" if start + 3 < len(numbers) else "<a href='#'>下一页</a>"
        return links(*(f"/{number}.html" for number in numbers[start : start + 3])) + more

    server.fallback = lambda asked: listing(asked) if asked.path.startswith("/list") else titled(asked)
    use_recipe('A "next" link', home, server)
    assert crawl().counts("# new") == [9]
    numbers.insert(0, 10)
    numbers.append(11)
    server.take_paths()
    assert crawl().counts("# new") == [1] and sorted(server.take_paths()) == ["/10.html", "/list", "/list?from=3"]
    let_days_pass(90)
    assert crawl().counts("# new") == [1]
    numbers.append(12)
    use_recipe('A "next" link', home, server, paging={"next": "下一页", "newest_first": False})
    assert crawl().counts("# new") == [1]
    numbers.append(13)
    assert crawl().counts("# new") == [1]


def test_numbered_pages_of_a_search_for_each_word(server, home):
    results = {"数学": [[1, 2], [3]], "语文": [[4]]}

    def search(asked):
        query = parse_qs(urlsplit(asked.path).query, encoding="gbk")
        pages = results[query["q"][0]]
        # Past the end, this site shows its last page again.
        return links(*(f"/{number}.html" for number in pages[min(int(query["page"][0]), len(pages)) - 1])).encode()

    server.fallback = lambda asked: search(asked) if "search" in asked.path else titled(asked).encode("gbk")
    use_recipe("Numbered pages and search words", home, server)
    crawl()
    assert [resource.subjects for resource in stored()] == [("math",)] * 3 + [("chinese",)]
    assert len([path for path in server.take_paths() if "search" in path]) == 5


def test_later_pages_with_an_address_of_their_own(server, home):
    server.pages = {"/a/": links("/1.html"), "/a/list_2.htm": links("/2.html"), "/1.html": titled, "/2.html": titled}
    write_rule(home, start_urls=f"{server.url}/a/", paging={"url": "list_{page}.htm"}, links={"item": r"\d\.html"})
    assert crawl().counts("# new, # changed, # skipped (") == [2, 0, 0]


def test_a_json_api_with_an_offset(server, home):
    tags = [{"type": "grade", "name": "三年级"}, {"type": "other", "name": "五年级"}]
    records = [{"id": n, "name": f"<em>分数</em>{n}", "tags": tags, "created": 1693526400} for n in range(5, 0, -1)]

    def api(asked):
        offset = int(parse_qs(urlsplit(asked.path).query).get("offset", [0])[0])
        return json.dumps({"data": {"list": records[offset : offset + 2]}})

    server.fallback = api
    use_recipe("A JSON API with an offset", home, server)
    crawl()
    assert titles() == [f"分数{n}" for n in range(1, 6)]
    assert (resource_at("/lesson/2").grades, resource_at("/lesson/2").published) == ((3,), "2023-09-01T08:00:00+08:00")
    records[:0] = [records[0] | {"id": n} for n in (8, 7, 6)]
    server.take_paths()
    assert crawl().counts("# new") == [3] and len(server.take_paths()) == 3


def test_a_json_api_with_post_and_a_cursor_resumes_and_survives_expired_cursors(server, home):
    epoch = ["a"]

    def api(asked):
        sent = json.loads(asked.body)
        assert (asked.method, asked.headers["Content-Type"], sent["size"]) == ("POST", "application/json", 2)
        if sent["after"] and not sent["after"].startswith(epoch[0]):
            return Answer("expired", 400)
        start = int(sent["after"][2:] or 0)
        items = [{"id": n, "name": f"课件{n}", "file": "/get"} for n in range(start, min(start + 2, 9))]
        return as_json({"items": items, "next": f'{epoch[0]}"{start + 2}' if start + 2 < 9 else None})

    server.pages["/api"] = api
    use_recipe("A JSON API with POST and a cursor", home, server, crawl={"max_pages": 2})
    crawl()
    crawl()
    assert len(stored()) == 6
    epoch[0] = "b"
    use_recipe("A JSON API with POST and a cursor", home, server)
    crawl()
    crawl()
    assert len(stored()) == 9


def test_json_inside_a_script(server, home):
    state = json.dumps({"page": {"lessons": [{"path": "/l/1", "name": "圆"}]}})
    server.pages["/"] = f"<script>if (a) {{ go([1]) }}</script><script>window.state = {state};</script>"
    server.pages["/l/1"] = '<script type="application/json">{"lesson": {"grade": 6}}</script>'
    use_recipe("JSON inside a page's script", home, server)
    crawl()
    assert [(resource.title, resource.grades) for resource in stored()] == [("圆", (6,))]


def test_an_xml_document(server, home, tmp_path):
    (tmp_path / "private").write_text("LOCAL FILE")
    document = f"""<?xml version="1.0" encoding="GBK"?><!DOCTYPE c [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>
    <c xmlns="urn:c" xmlns:dc="urn:dc"><record><title><![CDATA[浮力 & 压强]]>&x;</title><dc:subject>物理</dc:subject>
    <file href="f/1.ppt"/></record></c>"""
    server.pages["/catalogue.xml"] = Answer(document.encode("gbk"), 200, {"Content-Type": "text/xml"})
    use_recipe("An XML document", home, server)
    crawl()
    (resource,) = stored()
    assert resource.title.startswith("浮力 & 压强") and "LOCAL" not in resource.title
    assert (resource.subjects, resource.downloads) == (("physics",), [f"{server.url}/f/1.ppt"])


def test_a_sitemap_index(server, home):
    def sitemap(root, entry, *paths):
        locations = "".join(f"<{entry}><loc>\n{server.url}{path}</loc></{entry}>" for path in paths)
        return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{locations}</{root}>'

    server.etags, server.fallback = True, titled
    server.pages["/sitemap.xml"] = sitemap("sitemapindex", "sitemap", "/a.xml", "/b.xml.gz")
    server.pages["/a.xml"] = sitemap("urlset", "url", "/1.html", "/about")
    packed = gzip.compress(sitemap("urlset", "url", "/2.html").encode())
    server.pages["/b.xml.gz"] = Answer(packed, 200, {"Content-Type": "application/gzip"})
    use_recipe("A sitemap", home, server)
    crawl()
    server.pages["/a.xml"] = sitemap("urlset", "url", "/1.html", "/3.html")
    crawl()
    assert titles() == ["课件/1.html", "课件/2.html", "课件/3.html"]


def test_depth_first_within_a_depth_limit(server, home):
    server.fallback = titled
    server.pages = {
        "/": links("/section/a", "/section/b"),
        "/section/a": links("/section/c"),
        "/section/b": links("/2.html"),
    }
    server.pages |= {"/section/c": links("/1.html"), "/1.html": "<title>一</title>" + links("/9.html")}
    use_recipe(
        "Order and bounds", home, server, crawl={"order": "depth", "max_depth": 3, "concurrency": 1, "delay": 0.05}
    )
    crawl()
    paths = server.take_paths()
    assert paths.index("/1.html") < paths.index("/2.html") and "/9.html" not in paths
    use_recipe("Order and bounds", home, server, crawl={"max_depth": 4})
    assert crawl().counts("# new") == [1]
