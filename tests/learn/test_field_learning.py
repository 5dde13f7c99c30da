import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.extract.fields import FieldReader
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import scope_of
from coursecrawl.extract.xml import XmlPage
from coursecrawl.learn.fields.cuts import spans
from coursecrawl.learn.fields.learning import learn_field
from coursecrawl.rules.fields import Finder
from coursecrawl.text import comparable

SITE = "https://kejian.example"
TITLES = ["分数的意义", "Light and shade", "古诗两首", "Bài 4 - Phép cộng"]
GRADES = ["三年级", "初二", "高一", "五年级"]
SIZES = ["1.5 MB", "320 KB", "12 MB", "1,024.5 KB"]
DATES = ["2024-03-01", "2023-12-24", "2021-07-09", "2025-1-2"]


def page(source):
    return (XmlPage if source.startswith("<?xml") else HtmlPage)(f"{SITE}/soft/1.html", source)


def read(name, finders, document):
    return FieldReader({name: [Finder.model_validate(finder) for finder in finders]}).read(scope_of(document)).get(name)


def filled(template):
    return [
        page(
            template.format(title=title, grade=grade, size=size, date=date, n=7001 + n, extra="<p>广告</p>" * (n == 3))
        )
        for n, (title, grade, size, date) in enumerate(zip(TITLES, GRADES, SIZES, DATES, strict=True))
    ]


@pytest.mark.parametrize(
    ("name", "values", "template", "finder"),
    [
        ("title", TITLES, "<title>{title}_课件网</title><div class=crumbs><a>{title}</a></div><h1>{title}</h1>", "h1"),
        ("title", TITLES, "<ul class=sidebar><li class=name>{title}</ul><p class=heading>{title}</p>", ".heading"),
        ("title", TITLES, "<p>x</p>{extra}<p id=post-{n} class='css-1x2y3z mb-2 lesson'>{title}</p>", ".lesson"),
        ("title", TITLES, "<title>{title} - 课件网</title>", None),
        ("title", TITLES, "<h1>{title}<small>{n} 次</small></h1>", None),
        ("title", TITLES, "<meta property=og:title content='{title}'>", 'meta[property="og:title"]'),
        ("title", TITLES, "<img src=logo.png alt=Logo><img class=cover alt='{title}'>", {"css": ".cover", "attr": "alt"}),
        ("title", TITLES, "<script>var shown = '{title}';</script>", None),
        ("grade", GRADES, "<table><tr><td>大小<td>{size}<tr><td>适用年级<td>{grade}</table>", {"label": "适用年级"}),
        ("grade", GRADES, "<table><tr><th>大小<th>年级<tr><td>{size}<td>{grade}</table>", {"label": "年级"}),
        ("grade", GRADES, "<p>大小：{size} 年级：{grade} 日期：{date}</p>", {"label": "年级"}),
        ("grade", GRADES, "<p>【大小】{size}【年级】{grade}</p>", {"label": "年级"}),
        ("grade", GRADES, "{extra}<p><b>年　级</b>：{grade}</p>", {"label": "年 级"}),
        ("grade", GRADES, "{extra}<p>本课件适合{grade}学生使用，共{n}字。</p>", None),
        ("grade", GRADES, "<div class=path><a>首页</a> > <a>{grade}</a> > <a>{title}</a></div>", None),
        ("grade", GRADES, "<div class=path>首页 > {grade} > {title}</div>", None),
        ("grade", GRADES, '<script type="application/ld+json">{{"about": {{"级别": "{grade}"}}}}</script>', {"json": 'about."级别"'}),
        ("size", SIZES, "<p class=info>{date} | {size} | {n}</p>", None),
        ("size", SIZES, "<a class=down>下载 ({size})</a>", None),
        ("published", DATES, "<p class=info>{title} {date} 10:{n} {size}</p>", None),
        ("published", DATES, "<time datetime='{date}'>昨天</time>", {"css": "time", "attr": "datetime"}),
        ("size", SIZES, "<div class=facts>{title}<br>{size}<br>{grade}</div>", None),
        ("title", TITLES, "<?xml version='1.0'?><r xmlns:dc='urn:dc'><dc:title>{title}</dc:title></r>", "title"),
        ("grade", GRADES, "<?xml version='1.0'?><r><f key='size'>{size}</f><f key='level'>{grade}</f></r>", 'f[key="level"]'),
        ("size", SIZES, "<?xml version='1.0'?><r><file length='{size}'/></r>", {"css": "file", "attr": "length"}),
        ("title", TITLES, '{{"data": {{"name": "{title}"}}}}', {"json": "data.name"}),
    ],
)  # fmt: skip
def test_what_three_pages_teach_holds_on_a_fourth(name, values, template, finder):
    *shown, unseen = filled(template)
    learned = learn_field(name, list(zip(shown, values, strict=False)))
    assert read(name, learned.finders, unseen) == values[3], learned
    assert learned.missed == []
    assert len(learned.finders) == 1
    assert finder in (None, learned.finders[0])


@pytest.mark.parametrize(
    "links",
    [
        "<a class=down href=/f/{n}.ppt>{title}</a> <a class=down href=/f/{n}.doc>{title}</a>",
        "<a href=/f/{n}.ppt>电信 下载</a> <a href=/f/{n}.doc>联通 下载</a>",
        "<p>附件：<a href=/f/{n}.ppt>{n}a</a> <a href=/f/{n}.doc>{n}b</a></p>",
        "<button data-file=/f/{n}.ppt>a</button><button data-file=/f/{n}.doc>b</button>",
        "<i onclick=\"get('/f/{n}.ppt')\">a</i><i onclick=\"get('/f/{n}.doc')\">b</i>",
    ],
)
def test_downloads_are_typed_as_relative_or_absolute_addresses(links):
    *shown, unseen = filled(f"<a href=/>首页</a>{links}<div><a href=/help.doc>帮助</a></div>")
    examples = [(at, [f"{SITE}/f/{n}.doc", f"/f/{n}.ppt"]) for n, at in enumerate(shown, 7001)]
    learned = learn_field("downloads", examples)
    assert read("downloads", learned.finders, unseen) == [f"{SITE}/f/7004.ppt", f"{SITE}/f/7004.doc"], learned


@pytest.mark.parametrize(("name", "joiner"), [("keywords", ", "), ("breadcrumb", " > "), ("description", "\n"), ("tags", ", ")])  # fmt: skip
@pytest.mark.parametrize("is_list", [True, False])
def test_several_matches_are_joined(name, joiner, is_list):
    *shown, unseen = filled("<p>其他</p><ul><li class=word>{title}<li class=word>{grade}<li>更多</ul>")
    values = [list(pair) if is_list else joiner.join(pair) for pair in zip(TITLES, GRADES, strict=True)]
    learned = learn_field(name, list(zip(shown, values, strict=False)))
    assert read(name, learned.finders, unseen) == f"{TITLES[3]}{joiner}{GRADES[3]}"


def test_a_list_matches_however_the_page_parts_it():
    pages = filled("<p>关键词：{title}、{grade}</p>")
    learned = learn_field("keywords", [(pages[n], [TITLES[n], GRADES[n]]) for n in range(3)])
    assert learned == ([{"label": "关键词"}], [])


def test_two_templates_get_an_alternative_each():
    pages = [page("<p>年级：三年级</p>"), page("<p>年级：初二</p>"), page("<dl><dt>学段<dd>高一</dl>")]
    assert learn_field("grade", list(zip(pages, GRADES, strict=False))) == ([{"label": "年级"}, {"label": "学段"}], [])


def test_a_page_without_the_value_rules_out_what_finds_one_there():
    pages = [page(f"<h1 class=writer>{name}</h1>") for name in ("王芳", "李明")] + [page("<h1>公告</h1>")]
    assert learn_field("author", list(zip(pages, ["王芳", "李明", ""], strict=True))) == (["h1.writer"], [])


def test_other_pages_break_a_tie():
    def subject(name):
        return page(f"<b class=channel>数学</b><b class=category>{name}</b>")

    examples = [(subject("数学"), "数学")] * 3
    assert learn_field("subject", examples).finders == [".channel"]
    assert learn_field("subject", examples, [subject("语文")]).finders == [".category"]


def test_a_finder_never_names_the_value():
    examples = [(page("<p>x</p><p class='english language-code'>English</p>"), "English")] * 3
    assert learn_field("tongue", examples).finders == [".language-code"]


def test_spacing_width_and_composition_do_not_matter():
    pages = [
        page(f"<h1>{text}</h1>") for text in ("第１课（上）", "A\n <b>b</b>", unicodedata.normalize("NFD", "Lớp 3"))
    ]
    assert learn_field("title", list(zip(pages, ["第 1 课(上)", "A b", "Lớp 3"], strict=True))) == (["h1"], [])


def test_a_mistyped_example_is_reported_with_the_nearest_text():
    pages = filled("<p>课件网</p><h1>{title}</h1>")
    learned = learn_field("title", [(pages[0], TITLES[0]), (pages[1], "Lihgt and shade"), (pages[2], TITLES[2])])
    assert learned == (["h1"], [(1, "Light and shade")])


def test_a_value_that_is_on_no_page_is_not_learned():
    assert learn_field("title", [(page("<h1>分数的意义</h1>"), "分数意义"), (page(""), "x")]) == (
        [],
        [(0, "分数的意义"), (1, "")],
    )


def test_a_label_holds_in_the_plural():
    examples = [(page(f"<p>Author: <a href=/>{name}</a></p>"), name) for name in ("Ann Lee", "Bo Tran")]
    unseen = page("<p>Authors: <a href=/>Cy Wu</a>, <a href=/>Di Ho</a></p>")
    assert read("author", learn_field("author", examples).finders, unseen) == "Cy Wu, Di Ho"
    assert read("author", [{"label": "Authors"}], examples[0][0]) == "Ann Lee"
    assert read("author", [{"label": "Author", "all": False}], unseen) == "Cy Wu"


MARKUP = st.lists(
    st.sampled_from(
        ["<p>", "</p>", "<o:p>", "<td>", "<table>", "<tr>", "<br>", "<a href='/a/\"b?c=1'>", "<i class='1 a:b -'>",
         "<b id='a.b' \"x=y>", "年级：", "(", "\\", "[", "'", '"', " ", "ﬁ", "\u0301", "12", "ab", "<svg>", "<script>"]
    ),
    max_size=10,
).map("".join)  # fmt: skip


@given(MARKUP, MARKUP, st.sampled_from(["grade", "title", "other"]))
def test_an_example_is_either_reproduced_or_reported(before, after, name):
    examples = [(page(f"{before}{value}{after}"), value) for value in GRADES[:2]]
    learned = learn_field(name, examples)
    wrong = [n for n, (at, value) in enumerate(examples) if comparable(read(name, learned.finders, at) or "") != value]
    assert [index for index, _ in learned.missed] == wrong


@given(st.text("aＡ1 数ﬁế(（"), st.text("数学ếＢ２ ", min_size=1).filter(str.strip), st.text("aＡ1 数"))
def test_a_span_is_the_value_as_the_page_writes_it(before, value, after):
    text = f"{before} {unicodedata.normalize('NFD', value)} {after}"
    found = [comparable(text[start:end]) for start, end in spans(value, text)]
    assert set(found) == {comparable(value)}


def test_a_field_whose_examples_are_one_link_each_takes_one_link():
    examples = [(page(f"<p>Series: <a href=/>{name}</a></p>"), name) for name in ("Numbers", "Shapes")]
    unseen = page("<p>Series: <a href=/>Light</a> | <a href=/>Report a mistake</a></p>")
    assert read("series", learn_field("series", examples).finders, unseen) == "Light"


def test_an_empty_section_does_not_give_the_next_heading():
    template = "<div class=head><b>软件介绍</b></div><div class=text>{}</div><div class=head><b>下载地址</b></div>"
    learned = learn_field("description", [(page(template.format(text)), text) for text in TITLES])
    assert learned.finders == [{"label": "软件介绍"}]
    assert read("description", learned.finders, page(template.format(""))) is None
