import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.extract.garbling import is_garbled
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.resource import ResourceExtractor
from coursecrawl.extract.urls import as_shown, resolve
from coursecrawl.rules.model import SiteRule

URL = "https://kejian.example/sx3/1.html"


def read(html, site_wide=(), encoding="utf-8", **fields):
    rule = SiteRule.model_validate({"start_urls": URL, "links": {"item": "x"}, "fields": fields})
    return ResourceExtractor(rule).read_page(HtmlPage(URL, html, encoding), None, site_wide)


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>适用年级：</td><td>三年级</td><td>科目：</td><td>数学</td></tr></table>",
        "<table><tr><th>适用年级</th><td><a href=/3>三年级</a></td></tr></table>",
        "<table><tr><td><b>适用年级</b></td><td>三年级</td></tr></table>",
        "<table><tr><th>科目</th><th>适用年级</th></tr><tr><td>数学</td><td>三年级</td></tr></table>",
        "<table><thead><tr><th>适用年级<th>科目<tbody><tr><td>三年级<td>数学</table>",
        "<dl><dt>适用年级</dt>\n<dd>三年级</dd><dt>科目</dt><dd>数学</dd></dl>",
        "<div><small>适用年级：</small><span>三年级</span>\n<small>科目：</small><span>数学</span></div>",
        "<div><span>适用年级</span><span>三年级</span><span>科目</span><span>数学</span></div>",
        "<div><span>适用年级：三年级</span><span>科目：数学</span></div>",
        "<div><b>适用年级</b>：三年级 <b>科目</b>：数学</div>",
        "<p>适用年级：三年级 科目：数学</p>",
        "<p>大小：2MB | 适用年级: 三年级 | 科目: 数学</p>",
        "<p>适用年级：三年级&nbsp;&nbsp;科目：数学</p>",
        "<p>适用年级：三年级<br>这是正文</p>",
        "<p>适用年级：<a href=/3>三年级</a> 科目：<a href=/sx>数学</a></p>",
        "<p>适 用 年　级 ﹕ 三年级</p>",
        "<p>【适用年级】三年级【科目】数学</p>",
        "<li><strong>适用年级：</strong>三年级</li><li>别的</li>",
        "<div class=label>适用年级:</div>\n<div>三年级</div>",
        "<nav><a href=/>适用年级</a><a href=/>首页</a></nav><p>适用年级：三年级</p>",
        "<script>var a = '适用年级：九年级'</script><p>不适用年级：一年级</p><p>适用年级：三年级</p>",
    ],
)
def test_a_label_finds_its_value_whatever_the_markup(html):
    assert read(html, grade={"label": "适用年级"}).get("grade") == "三年级"


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>年级：</td><td></td><td>科目：</td><td>数学</td></tr></table>",
        "<table><tr><td>年级：</td></tr><tr><td>数学</td></tr></table>",
        "<div><small>年级：</small><span></span><small>科目：</small><span>数学</span></div>",
        "<p>年级： 科目：数学</p>",
        "<p>年级：</p><p>科目：数学</p>",
        "<p>年级：<br>科目：数学</p>",
        "<dl><dt>年级</dt><dt>科目</dt><dd>数学</dd></dl>",
        "<p>三年级 数学</p><p>各年级：通用</p>",
    ],
)
def test_an_empty_label_does_not_take_its_neighbours_value(html):
    assert "grade" not in read(html, grade={"label": "年级"})


@pytest.mark.parametrize(
    ("label", "html", "value"),
    [
        ("编号ID", "<p>编号ＩＤ：334</p>", "334"),
        ("grade level:", "<p><b>GRADE  LEVEL</b>: 3 - 5</p>", "3 - 5"),
        ("Grade", "<p>Grade: 3 Subject: Math</p>", "3"),
        ("Updated", "<p>Updated: Sep 1, 2023 10:20 AM</p>", "Sep 1, 2023 10:20 AM"),
        ("Ngày gửi", "<p>Nga\u0300y gu\u031b\u0309i: 01/09/2023 Dung lượng: 2 MB</p>", "01/09/2023"),
        ("Grades", "<dl><dt>Grades</dt><dd>3</dd><dd>4</dd><dt>Time</dt><dd>1 h</dd></dl>", "3\n4"),
    ],
)
def test_labels_ignore_case_width_and_spacing(label, html, value):
    assert read(html, x={"label": label})["x"] == value


PAGE = """<title>T</title><base href="/files/"><div id=main><table><tr><td>a<td>Fractions: a guide</table>
<p class=info>更新：2023-09-01 大小：2 MB | 作者：王</p><p class=crumb><a href=/>首页</a><a href=/sx>数学</a></p>
<div id=intro><p>One<script>x()</script></p><p>Two &amp; <b>three</b></p><pre>if a &lt; b:\n    go()</pre></div>
<a class=down href="a.ppt">1</a><a class=down href="javascript:go()">2</a><a class=down href="//cdn.example/b.doc">3</a>
<button onclick="get('/c.zip')">4</button></div>"""


@pytest.mark.parametrize(
    ("name", "finder", "value"),
    [
        ("title", "#main > table > tbody > tr > td:nth-child(2)", "Fractions: a guide"),
        ("title", {"xpath": '//*[@id="main"]/table/tbody/tr/td[2]'}, "Fractions: a guide"),
        ("title", {"xpath": "/html/body/div/table/tr/td[2]/text()"}, "Fractions: a guide"),
        ("title", [".absent", {"label": "absent"}, "td::text"], "a"),
        ("published", {"xpath": '//p[@class="info"]', "regex": r"更新：(\S+)"}, "2023-09-01"),
        ("size", {"between": ["大小：", "|"]}, "2 MB"),
        ("author", {"between": ["作者：", "</p>"]}, "王"),
        ("published", {"regex": r"\d{4}-\d\d-\d\d"}, "2023-09-01"),
        ("grade", {"url": r"/sx(\d+)/"}, "3"),
        ("breadcrumb", ".crumb a", "首页 > 数学"),
        ("description", "#intro", "One\nTwo & three\nif a < b:\n    go()"),
        ("count", {"xpath": "count(//a)"}, "5"),
        ("cells", {"css": "td", "all": True}, "a, Fractions: a guide"),
        (
            "downloads",
            {"css": "a.down", "attr": "href"},
            ["https://kejian.example/files/a.ppt", "https://cdn.example/b.doc"],
        ),
        ("downloads", ".crumb", ["https://kejian.example/", "https://kejian.example/sx"]),
        ("downloads", {"css": "button", "attr": "onclick", "regex": "'(.+)'"}, ["https://kejian.example/c.zip"]),
    ],
)
def test_every_field_form(name, finder, value):
    assert read(PAGE, **{name: finder})[name] == value


def ld(*things):
    return "".join(f'<script type="application/ld+json">{json.dumps(thing)}</script>' for thing in things)


def test_fields_that_the_rule_leaves_out_come_from_metadata():
    resource = {
        "@type": ["Article", "LearningResource"],
        "name": "Fractions",
        "educationalAlignment": [{"alignmentType": "educationalSubject", "targetName": "Math"}],
        "educationalLevel": [{"name": "Grade 3"}, "Grade 4"],
        "encoding": {"contentUrl": "f.pdf", "contentSize": "2 MB"},
    }
    html = '<script type="application/ld+json">{broken</script>' + ld(
        {"@graph": [{"@type": "WebSite", "name": "Site"}, resource]}
    )
    html += '<meta name="DCTERMS.issued" content="2023-09-01"><meta property="og:description" content="Halves">'
    assert read(html, author=".absent") == {
        "title": "Fractions",
        "description": "Halves",
        "published": "2023-09-01",
        "grade": "Grade 3, Grade 4",
        "subject": "Math",
        "size": "2 MB",
        "downloads": ["https://kejian.example/sx3/f.pdf"],
    }


def test_microdata_is_read():
    html = """<div itemscope itemtype="https://schema.org/LearningResource"><h2 itemprop=name>Maps</h2>
    <p itemprop=author itemscope><span itemprop=name>Lan</span></p><time itemprop=datePublished datetime=2023-09-01>x</time>"""
    assert read(html) == {"title": "Maps", "author": "Lan", "published": "2023-09-01"}


def test_what_describes_the_site_does_not_describe_the_resource():
    html = (
        ld({"@type": "WebPage", "name": "课件网"})
        + "<title>圆的面积_小学课件网</title><meta name=keywords content=高中><h1>圆的面积</h1>"
    )
    assert read(html, site_wide={"高中"}) == {"title": "圆的面积"}


def test_a_rules_title_has_no_fallback():
    assert "title" not in read("<title>Not found</title>", title="h1")


@pytest.mark.parametrize(
    ("href", "encoding", "url"),
    [
        (
            "课件/a.html?q=数学#顶",
            "gbk",
            "https://kejian.example/sx3/%E8%AF%BE%E4%BB%B6/a.html?q=%CA%FD%D1%A7#%E9%A1%B6",
        ),
        ("?q=数学", "utf-8", "https://kejian.example/sx3/1.html?q=%E6%95%B0%E5%AD%A6"),
        (" ..\\a b.html\n", "utf-8", "https://kejian.example/a%20b.html"),
        ("HTTP://me:pw@Other.Example:80", "utf-8", "http://other.example/"),
        *[
            (href, "utf-8", None)
            for href in ("mailto:a@b", "file:///etc/passwd", "http://[bad", "http://a:x/", "data:,")
        ],
    ],
)
def test_links_resolve_as_in_a_browser(href, encoding, url):
    assert resolve(href, URL, encoding) == url


@given(st.text("数学课件镕喆三年级", min_size=1, max_size=6))
def test_patterns_see_chinese_however_it_was_sent(word):
    assert as_shown(resolve(f"/{word}/?q={word}", URL)) == f"https://kejian.example/{word}/?q={word}"
    assert as_shown(resolve(f"/{word}/?q=课件{word}", URL, "gbk")) == f"https://kejian.example/{word}/?q=课件{word}"


@given(st.text(), st.sampled_from(["utf-8", "gbk", "big5hkscs", "cp1252"]))
def test_any_href_gives_a_web_address_or_nothing(href, encoding):
    url = resolve(href, URL, encoding)
    assert url is None or (url.isascii() and url.startswith("http") and as_shown(url))


_PIECES = [
    "<td>",
    "<tr>",
    "<table>",
    "<th>",
    "<dt>",
    "<dd>",
    "<b>",
    "</b>",
    "<br>",
    "<p>",
    "<a href=x>",
    "<pre>",
    "年级",
    "：",
    "三",
    " ",
    "<!--c-->",
    "\x01",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_any_markup_gives_only_its_own_text(html):
    raw = read(html, grade={"label": "年级"}, description="body", x={"xpath": "//td"}, y={"between": ["：", "三"]})
    assert all(value.strip() and set(value) <= set(html + " \n") for value in raw.values())


@pytest.mark.parametrize(
    ("title", "written", "read_as"),
    [
        ("三年级数学分数课件", "gbk", "utf-8"),
        ("三年级数学分数课件", "utf-8", "gb18030"),
        ("三年级数学分数课件", "gbk", "cp1252"),
        ("三年级数学分数课件", "utf-8", "cp1252"),
        ("Giáo án Tiếng Việt lớp 3", "utf-8", "cp1252"),
    ],
)
def test_garbled_text_is_told_from_good(title, written, read_as):
    assert is_garbled(title.encode(written).decode(read_as, "replace"), read_as)
    assert not is_garbled(title, written)
    assert not is_garbled(title + "\ufffd", written)
