from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.normalize import builtin
from coursecrawl.normalize.lexicon import OTHER
from coursecrawl.normalize.names import Names


def titles():
    language = None
    for line in (Path(__file__).parent / "titles.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("language: "):
            language = line.split()[1]
        elif line:
            yield language, *(part.strip() for part in line.rsplit("|", 2))


@pytest.mark.parametrize(("language", "title", "grades", "subjects"), list(titles()))
def test_a_title_gives_its_grades_and_subjects(read, language, title, grades, subjects):
    result = read(language, title=title)
    assert ",".join(map(str, result.grades)) == grades
    assert subjects in ("?", ",".join(sorted(result.subjects)))


@pytest.mark.parametrize(
    ("language", "title", "kind", "edition", "volume"),
    [
        ("zh", "部编版语文七上课件（含答案）", "slides", "统编版", "上册"),
        ("zh", "苏教版三年级下练习课教案", "lesson_plan", "苏教版", "下册"),
        ("zh", "人教版高中数学A版必修第二册导学案", "study_guide", "人教A版", "必修2"),
        ("zh", "物理选修3-1第一学期试卷", "exam", None, "选修3-1"),
        ("zh", "初中部编版生物学案", "study_guide", "统编版", None),
        ("zh-Hant", "翰林版五下學習單", "worksheet", "翰林版", "下册"),
        ("vi", "Giáo án điện tử Toán 3 tập 2 KNTT", "slides", "Kết nối tri thức", "下册"),
        ("vi", "Luyện tập 1 có đáp án", None, None, None),
        ("en", "Fractions worksheets with test", "worksheet", None, None),
    ],
)
def test_a_title_gives_kind_edition_and_volume(read, language, title, kind, edition, volume):
    result = read(language, title=title)
    assert (result.kind, result.edition, result.volume) == (kind, edition, volume)


@pytest.mark.parametrize(
    ("language", "system", "title", "grades", "stage"),
    [
        ("zh", "cn", "六年级", (6,), "primary"),
        ("zh", "cn", "初中六年级", (6,), "junior"),
        ("zh", "cn", "高中必修", (), "senior"),
        ("zh", "cn", "二年级上学期中考试卷", (2,), "primary"),
        ("zh", "cn", "北京师范大学教材", (), None),
        ("zh", "cn-54", "六年级", (6,), "junior"),
        ("zh", "cn-54", "初一", (6,), "junior"),
        ("zh", "cn-54", "初中四年级", (9,), "junior"),
        ("vi", "vn", "Lớp 6", (6,), "junior"),
        ("en", "us", "Grade 9", (9,), "senior"),
        ("en", "us", "Grades 5-6", (5, 6), None),
        ("en", "england", "Year 7", (6,), "junior"),
        ("en", "england", "Aiming for grade 7", (), None),
    ],
)
def test_the_school_system_places_a_grade(read, language, system, title, grades, stage):
    result = read(language, system, title=title)
    assert (result.grades, result.stage) == (grades, stage)


def test_no_stage_swallows_the_start_of_a_subject(read):
    stages = {"小学": "primary", "初中": "junior", "高中": "senior", "大学": "higher"}
    for (word, stage), (subject, name) in product(stages.items(), Names("zh").subjects().items()):
        result = read(title=f"{word}{name}课件")
        assert (result.stage, result.subjects, result.kind) == (stage, (subject,), "slides"), word + name


@pytest.mark.parametrize("language", builtin.LANGUAGES)
def test_every_built_in_term_has_a_known_id_and_one_meaning(language):
    vocabulary = builtin.load("vocabulary")
    for text, terms in builtin.language_terms(language, True).items():
        for term in terms:
            if term.facet in ("stage", "subject", "kind", "volume"):
                assert term.value in {*vocabulary[term.facet], OTHER}, text
        for facet in ("grade", "kind", "edition", "volume"):
            assert len({term.value for term in terms if term.facet == facet}) <= 1, text


PIECES = (
    "三 十 一 3 12 13 0 99 ٣ 年级 高 初 小 国 中 上 下 班 至 - 、 , / ( ) 《 》 必修 第 册 数学 國小 社 lớp toán môn năm "
    "grade year ks k pre-k 3rd first to and a . \x00 \ud800 \n _"
)
scraps = st.lists(st.sampled_from([*PIECES.split(" "), " ", " "]), max_size=12).map("".join) | st.text(max_size=40)


@given(st.sampled_from(builtin.LANGUAGES), st.lists(scraps, min_size=9, max_size=9))
def test_any_text_gives_grades_that_exist(read, language, texts):
    fields = ["title", "grade", "stage", "subject", "volume", "breadcrumb", "keywords", "published", "size"]
    for raw in (dict(zip(fields, texts, strict=True)), {"title": texts[0]}):
        result = read(language, **raw)
        assert list(result.grades) == sorted(set(result.grades) & set(range(13)))
        assert bool(result.grades) == ("grades" in result.decided_by)


@given(st.sampled_from(builtin.LANGUAGES), st.sets(st.integers(0, 12), min_size=1))
def test_the_name_of_any_grades_reads_back_as_those_grades(read, language, grades):
    assert read(language, grade=Names(language).grades(list(grades))).grades == tuple(sorted(grades))


def test_only_the_start_of_a_huge_text_is_read(read):
    huge = "三年级数学" + "1, 2、一 grade k-" * 100_000
    result = read(title=huge, grade=huge, breadcrumb=huge, keywords=huge, published=huge, size=huge)
    assert result.subjects == ("math",)
    assert all(len(value) <= 400 for values in result.unknown.values() for value in values)
