import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.extract.summary import summary

FIRST = "本课从分月饼的情境引入，让学生认识几分之一。"
SECOND = "学生先独立思考，再小组交流。"
TITLE = "三年级数学《认识分数》课件"


@pytest.mark.parametrize(
    "text",
    [
        "",
        FIRST + SECOND,
        f"{FIRST}\n{SECOND}",
        "A paper about power",
        "Dr. Lee measures 3.5 cm, e.g. with a ruler. Pupils return to their seats; all is well!",
        "Học sinh làm quen với phân số. Bài có 3 hoạt động.",
        "学习下载文件和设置密码的方法。",
    ],
)
def test_a_short_clean_text_comes_back_as_it_is(text):
    assert summary(TITLE, text) == text


@pytest.mark.parametrize(
    "noise",
    [
        TITLE,
        "三年级数学 认识分数 课件下载",
        "认识分数课件 三年级数学 数学课件",
        "内容简介：",
        "资料下载地址:\nhttps://pan.example/s/1 提取码：abcd",
        "扫码关注公众号，领取更多资料。",
        "├── 第一单元\n│   └── 1.pptx",
        "01 认识分数.mp4 12.5M",
        "Click here to download.",
        "Tải về tại đây.",
        "#include <stdio.h>\nint main() {\n    go();\n}",
        "def f(a):\n    pass\nprint(f(1))",
        FIRST,
    ],
)
def test_noise_is_skipped(noise):
    assert summary(TITLE, f"{noise}\n{FIRST}\n{noise}\n{SECOND}") == f"{FIRST}\n{SECOND}"


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        (FIRST + SECOND, 30, FIRST),
        ("他说：“分好了。”大家都很高兴地笑了起来。", 15, "他说：“分好了。”"),
        ("We count. Then Dr. Lee draws a long line.", 25, "We count."),
        ("Em đọc bài. Ở nhà em làm thêm bài tập.", 25, "Em đọc bài."),
        (f"{FIRST}\n教学过程\n{SECOND}", 30, FIRST),
        (FIRST, 18, "本课从分月饼的情境引入…"),
        ("Aims\nPupils compare many different fractions.", 28, "Aims\nPupils compare many…"),
    ],
)
def test_a_long_text_ends_with_a_whole_sentence_where_one_fits(text, limit, expected):
    assert summary(TITLE, text, limit) == expected


@given(st.text(max_size=9), st.text("ab AB.。，\n\t分数", max_size=200), st.integers(1, 80))
def test_a_summary_fits_and_takes_its_characters_from_the_text_in_order(title, text, limit):
    result = summary(title, text, limit)
    assert len(result) <= limit
    rest = iter(text)
    assert all(character in rest for character in result.removesuffix("…"))
