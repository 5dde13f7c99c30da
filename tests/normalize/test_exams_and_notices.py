import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("language", "title", "exam", "shown_in"),
    [
        ("zh", "高考物理力学专题", "gaokao", 12),
        ("zh", "2024年中考数学压轴题", "zhongkao", 9),
        ("zh", "某市初中学业水平考试化学试题", "zhongkao", 9),
        ("zh", "小升初语文模拟卷", "xiaoshengchu", 6),
        ("zh", "浙江学考生物知识点", "xuekao", 12),
        ("zh", "初中地理会考提纲", "xuekao", None),
        ("zh", "高三化学一轮复习课件", "gaokao", None),
        ("zh", "高二化学一轮复习课件", None, None),
        ("zh", "七年级期中考试数学试卷", None, None),
        ("zh", "高一开学考英语试题", None, None),
        ("zh", "社会考察报告", None, None),
        ("zh-Hant", "113年會考數學詳解", "huikao", 9),
        ("vi", "Đề thi vào lớp 10 môn Toán", "vao_lop_10", 9),
        ("vi", "Đề thi thử tốt nghiệp THPT môn Sinh", "thpt", 12),
        ("zh-Hant", "國中會考 國文 歷屆試題", "huikao", 9),
        ("vi", "Ôn thi vào lớp 10 môn Toán", "vao_lop_10", 9),
        ("en", "AP Calculus AB", "ap", 12),
        ("en", "The cat sat on the mat", None, None),
        ("en", "A level 3 reading book", None, None),
        ("en", "GCSE Biology past paper", "gcse", 10),
    ],
)
def test_an_exam_and_the_grade_that_shows_it(read, language, title, exam, shown_in):
    result = read(language, title=title)
    assert (result.exam, result.exam_grade) == (exam, shown_in)
    assert not (shown_in and result.grades)


def test_the_last_grade_is_that_of_the_school_system(read):
    assert read(system="cn-54", title="小升初数学").exam_grade == 5


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("zh", "关于举办初中物理教师培训的通知"),
        ("zh", "三年级新生入学通知"),
        ("zh", "关于开展小学数学课件评比的通知（第二轮）"),
        ("zh", "我校举行五年级语文朗诵比赛"),
        ("zh", "三年级期中考试时间表"),
        ("zh", "全区小学数学教研活动顺利举行"),
        ("vi", "Thông báo về lịch thi Toán lớp 9"),
        ("en", "Grade 3 math newsletter, March"),
    ],
)
def test_a_notice_is_filed_under_no_grade_or_subject(read, language, title):
    result = read(language, title=title, breadcrumb="首页 > 三年级数学")
    assert (result.kind, result.grades, result.stage, result.subjects) == ("notice", (), None, ())


@pytest.mark.parametrize(
    ("language", "raw"),
    [
        ("zh", {"title": "三年级语文 学写通知"}),
        ("zh", {"title": "三年级语文应用文：关于春游的通知"}),
        ("zh", {"title": "三年级语文《招生简章》课件"}),
        ("zh", {"title": "三年级数学期末试卷", "breadcrumb": "首页 > 通知公告"}),
        ("zh", {"title": "三年级活动通知", "kind": "范文"}),
        ("zh", {"title": "开国大典隆重举行", "breadcrumb": "首页 > 三年级"}),
        ("zh", {"title": "三年级习作例文：关于春游的通知"}),
        ("zh", {"title": "三年级新生入学通知", "site": "kind: {三年级新生入学通知: ignore}"}),
        ("vi", {"title": "Viết thông báo - Tiếng Việt lớp 3"}),
        ("en", {"title": "Notice and wonder: grade 3 math"}),
    ],
)
def test_a_lesson_about_notices_stays_a_lesson(read, language, raw):
    assert read(language, **raw).grades == (3,)


@pytest.mark.parametrize(
    ("code", "grades", "subject"),
    [
        ("3.MD.4", (3,), "math"),
        ("CCSS.MATH.CONTENT.K.CC.A.1", (0,), "math"),
        ("HSA-REI.B.3", (9, 10, 11, 12), "math"),
        ("A-REI.3", (9, 10, 11, 12), "math"),
        ("RST.9-10.3", (9, 10), "english"),
        ("RL.5.2", (5,), "english"),
        ("W.9-10.1", (9, 10), "english"),
        ("MS-PS1-4", (6, 7, 8), "science"),
        ("K-2-ETS1-1", (0, 1, 2), "science"),
        ("4-ESS2-1", (4,), "science"),
    ],
)
def test_a_standards_code_gives_grades_and_subject(read, code, grades, subject):
    for raw in ({"title": f"Exit ticket ({code})"}, {"title": "Exit ticket", "keywords": code}):
        result = read("en", **raw)
        assert (result.grades, result.subjects) == (grades, (subject,))


@given(st.lists(st.integers(0, 20), min_size=2, max_size=4))
def test_a_section_number_is_no_code(read, numbers):
    result = read("en", title=f"Exit ticket {'.'.join(map(str, numbers))}")
    assert (result.grades, result.subjects) == ((), ())


@pytest.mark.parametrize(
    ("language", "raw", "name", "value"),
    [
        ("zh", {"title": "2019年高考理综试题"}, "subjects", ("physics", "chemistry", "biology")),
        ("zh", {"title": "高考文综历史试题"}, "subjects", ("history",)),
        ("zh", {"title": "三年级上下册语文"}, "volume", None),
        ("zh", {"title": "六年级上下全册数学"}, "volume", None),
        ("zh", {"title": "奥数八大专题【3年级】"}, "grades", (3,)),
        ("zh", {"title": "向量在物理中的应用", "breadcrumb": "首页 > 数学"}, "subjects", ("math",)),
        ("zh", {"title": "《赤壁赋》——自然", "breadcrumb": "首页 > 语文"}, "subjects", ("chinese",)),
        ("zh", {"title": "《白桦》课文原文", "breadcrumb": "首页 > 备课资料"}, "kind", "reading"),
        ("zh", {"title": "牛津英语4b，5a，5b"}, "grades", (4, 5)),
        ("zh", {"title": "信息技术八全"}, "grades", (8,)),
        ("zh", {"title": "七年级信息技术 视频剪辑"}, "kind", None),
        ("zh", {"title": "八年级物理 测试电路"}, "kind", None),
        ("en", {"title": "Figure L.2.3"}, "grades", ()),
        ("en", {"title": "ela-g7-m3.pdf"}, "grades", (7,)),
        ("en", {"subject": "Life Science — Life Cycles", "grade": "3"}, "subjects", ("science",)),
        ("en", {"title": "Food chains, grade 2"}, "subjects", ("science",)),
        ("en", {"title": "Food chains, grade 11"}, "subjects", ()),
        ("vi", {"title": "500 bài toán có lời văn lớp 2"}, "subjects", ("math",)),
    ],
)
def test_specific_words_beat_chance_ones(read, language, raw, name, value):
    assert getattr(read(language, **raw), name) == value
