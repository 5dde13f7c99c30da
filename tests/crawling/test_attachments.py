import io
import zipfile

from commands import coursecrawl, crawl
from kejian import feed, links, resource_at, write_rule
from servers import Answer

BINARY = {"Content-Type": "application/octet-stream"}


def zipped(text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("教案.txt"), text.encode("gbk"))
    return Answer(content.getvalue(), 200, BINARY)


def found(query):
    return [record["title"] for record in coursecrawl("search", query, "--json").records]


def site_with(server, home, files, **attachments):
    for number, path in enumerate(files, 1):
        server.pages[f"/{number}.html"] = (
            f"<h1>资料{number}</h1>大小：1 KB<br>类型：.doc<br><a class=down href='{path}'>下载</a>"
        )
    server.pages["/"] = links(*(f"/{number}.html" for number in range(1, len(files) + 1)))
    server.pages |= files
    fields = {"title": "h1", "size": {"label": "大小"}, "format": {"label": "类型"}, "downloads": "a.down"}
    write_rule(home, start_urls=server.url, links={"item": r"\d\.html"}, fields=fields, attachments=attachments or True)


def test_a_files_true_size_type_and_text_are_recorded_and_follow_its_edits(server, home):
    site_with(server, home, {"/get?id=1": zipped("用月饼认识几分之一，再用折纸比较大小。")})
    crawl()
    resource = resource_at("/1.html")
    assert (resource.format, resource.size, resource.raw["size"]) == (
        "zip",
        len(server.pages["/get?id=1"].body),
        "1 KB",
    )
    assert found("折纸比较") == ["资料1"] and feed(home)[0].enclosures[0].href == f"{server.url}/get?id=1"
    server.pages["/get?id=1"] = Answer("", 500)
    crawl(full=1)
    assert found("折纸比较") == ["资料1"]
    server.pages["/get?id=1"] = zipped("用量杯测量液体的体积，记录在表格里。")
    assert crawl().counts("# changed") == [1]
    assert (found("折纸比较"), found("量杯")) == ([], ["资料1"])
    assert not any("量杯".encode("gbk") in file.read_bytes() for file in home.public.rglob("*.*"))


def test_a_file_that_cannot_be_had_costs_only_its_own_text(server, serve, home):
    other = serve()
    files = {
        "/damaged.pdf": Answer(b"%PDF-1.4 broken", 200, BINARY),
        "/large.zip": Answer(b"PK" * 600_000, 200, BINARY),
        "/login.doc": "<!DOCTYPE html><html><body>请先登录</body></html>",
        f"{other.url}/elsewhere.ppt": "",
        "/good.zip": zipped("用月饼认识几分之一，再用折纸比较大小。"),
    }
    site_with(server, home, files, max_megabytes=1)
    result = crawl()
    assert result.counts("# new") == [5]
    assert all(
        cause in result.err for cause in ("text is missing", "size limit", "is a web page", "list it under hosts")
    )
    assert found("月饼") == ["资料5"] and found("请先登录") == [] and other.log == []
    server.take_paths()
    crawl()
    assert server.take_paths() == ["/"]
