import pytest

from coursecrawl.extract.descriptions import own_description
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.titles import note_whole_title, whole_title

CUT = "人教版义务教育教科书三年级数学上册教"
WHOLE = f"{CUT}师用书"
ENGLISH = "Adding fractions with unlike denominators"


@pytest.mark.parametrize(
    ("title", "text", "markup", "expected"),
    [
        (CUT, f"{WHOLE}\n正文。", "", WHOLE),
        (CUT, f"{CUT}\n{WHOLE}小学资料\n正文。", "<a href=/s>小学资料</a>", WHOLE),
        (f"{WHOLE}小学", f"{WHOLE}小学\n{WHOLE}小学资料", "<a href=/s>小学资料</a>", WHOLE),
        (CUT, f"{CUT}\n{CUT}师小学资料\n{WHOLE}", "<a href=/s>小学资料</a>", WHOLE),
        (CUT, "", f"<title>{WHOLE}_小学资料_课件网</title>", WHOLE),
        ("Adding fractions with…", "", f"<title>{ENGLISH} | Maths Hub</title>", ENGLISH),
        (ENGLISH[:-4], ENGLISH, "", ENGLISH),
        (WHOLE, f"{WHOLE}\n{WHOLE}小学资料", "<a href=/s>小学资料</a>", WHOLE),
        (WHOLE, "", f"<title>{WHOLE}-课件网</title>", WHOLE),
        (WHOLE, "", f"<title>{WHOLE}课件网</title><a href=/>课件网</a>", WHOLE),
        (WHOLE, f"{WHOLE}收录了全部教案。", "", WHOLE),
        (WHOLE, f"{WHOLE}\n{WHOLE}是一本参考书", "", WHOLE),
        (ENGLISH, f"{ENGLISH} made easy", f"<title>{ENGLISH} Maths Hub</title>", ENGLISH),
        ("分数", "分数的初步认识", "", "分数"),
    ],
)
def test_a_title_is_continued_only_by_itself(title, text, markup, expected):
    raw = {"title": title, "description": text}
    note_whole_title(raw, HtmlPage("https://a.example/1", markup), ())
    assert (raw["title"], whole_title(raw)) == (title, expected)


def test_stored_fields_are_enough_where_they_name_the_section():
    raw = {"title": CUT, "description": f"{CUT}\n{WHOLE}小学资料\n正文。"}
    assert whole_title(raw) == CUT
    raw["breadcrumb"] = "主页 > 小学资料 >"
    assert (whole_title(raw), own_description(raw)) == (WHOLE, "正文。")


def test_a_files_name_completes_only_a_title_that_is_surely_cut():
    downloads = [f"https://a.example/{WHOLE}.pdf"]
    assert [whole_title({"title": title, "downloads": downloads}) for title in (f"{CUT}...", CUT)] == [WHOLE, CUT]


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        (WHOLE, f"{WHOLE} {WHOLE}，{WHOLE}", ""),
        (WHOLE, f"{CUT}…\n{WHOLE}\n正文。", "正文。"),
        (WHOLE, f"{WHOLE}\n{WHOLE} 共十页", "共十页"),
        (CUT, f"{CUT}\n{CUT}师...\n{WHOLE}\n正文。", "正文。"),
        (ENGLISH, f"{ENGLISH.upper()}.", ""),
        (ENGLISH, f"{ENGLISH}\n{ENGLISH} is hard.", f"{ENGLISH} is hard."),
        ("Fractions", "Fractions are parts of a whole.", "Fractions are parts of a whole."),
    ],
)
def test_a_description_does_not_repeat_the_title(title, text, expected):
    assert own_description({"title": title, "description": text, "breadcrumb": "主页 > 资料"}) == expected


def test_a_sections_name_is_taken_off_only_where_the_text_has_the_title_without_it():
    bare = "八年级下册平行四边形的判定"
    raw = {"title": f"{bare}初中数学", "breadcrumb": "首页 > 初中数学"}
    assert whole_title(raw | {"description": f"{raw['title']}\n{bare}\n正文。"}) == bare
    assert whole_title(raw | {"description": f"{raw['title']}\n正文。"}) == raw["title"]


@pytest.mark.parametrize("text", ["{0}，{0},{0}", "{0}.ppt", "{0}免费下载"])
def test_a_description_that_adds_nothing_to_the_title_is_none(text):
    raw = {"title": "三年级数学分数课件", "breadcrumb": "首页 > 三年级 > 数学"}
    assert own_description(raw | {"description": text.format(raw["title"])}) == ""
