from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coursecrawl.errors import UserError
from coursecrawl.topics.lexicon import load_lexicon

PLAIN = "title: 数学\ncategories:\n  分数:\n    - 分母\n    - 通分\n    - 约分: 2\n"


def test_a_lexicon_has_categories_of_weighted_terms(lexicon_of):
    lexicon = lexicon_of(PLAIN)
    assert (lexicon.name, lexicon.title, lexicon.categories) == ("mine", "数学", ("分数",))
    assert {term.text: term.weight for term in lexicon.terms.values()} == {"分母": 1, "通分": 1, "约分": 2}


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        "# mine\nTitle: 数学\n\nCategories: {分数: [約分: 2.0, 通分, 分母, 分母]}",
        "title: 数学\ncategories:\n  分数:\n    分母:\n    通分: 1\n    约分: ２\n",
        "title: 数学\ncategories:\n  分数:\n    - 分母，通分、\n    -\n    - 约分: 2\n",
    ],
)
def test_other_ways_to_write_it_mean_the_same(lexicon_of, content):
    assert lexicon_of(content).digest == lexicon_of(PLAIN).digest


@pytest.mark.parametrize(("old", "new"), [(": 2", ": 3"), ("分母", "分子"), ("分数", "小数"), ("数学", "算术")])
def test_an_edit_changes_the_digest(lexicon_of, old, new):
    assert lexicon_of(PLAIN.replace(old, new)).digest != lexicon_of(PLAIN).digest


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("", 1, "a title and categories"),
        ("title: x\ncatagories: {a: [b]}", 2, "Did you mean categories"),
        ("title: x\ncategories: [a, b]", 2, "each with its terms"),
        ("title: [x]\ncategories: {a: b}", 1, "one line of text"),
        ("categories:\n  a: [b]\n  c:\n", 3, "c has no terms"),
        ("categories:\n  a: [b]\n  A: [c]\n", 3, "share a feed's file"),
        ("categories:\n  a:\n    b: [c]\n", 3, "two levels"),
        ("categories:\n  a:\n    - 分数：2\n", 3, "plain colon"),
        ("categories:\n  a:\n    - 分数 小数\n", 3, "commas between"),
        ("categories:\n  a:\n    - '%'\n", 3, "no letter"),
        ("categories:\n  a:\n    - " + "long " * 20, 3, "longer than"),
        *(
            (f"categories:\n  a:\n    - b: {weight}\n", 3, "not a weight")
            for weight in ("0", "-1", "11", "nan", "high")
        ),
        *(
            (f"categories:\n  '{name}': [b]\n", 2, "file name")
            for name in ("a/b", "a\\b", "a,b", "..", "CON", "a.", "a?", "")
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(lexicon_of, content, line, words):
    with pytest.raises(UserError, match=rf"mine\.yaml:{line}: .*{words}"):
        lexicon_of(content)


@pytest.mark.parametrize("name", ["environment", "fractions", "health", "languages"])
def test_a_shipped_lexicon_serves_until_the_home_has_its_own(tmp_path, name):
    assert len(load_lexicon(name, tmp_path / "absent").categories) > 1
    (tmp_path / f"{name.title()}.YML").write_text(PLAIN, "utf-8")
    assert load_lexicon(name, tmp_path).categories == ("分数",)


def test_a_name_is_never_a_path(tmp_path):
    (tmp_path / "outside.yaml").write_text(PLAIN, "utf-8")
    with pytest.raises(UserError, match="cannot name a topic"):
        load_lexicon("../outside", tmp_path / "topics")
    with pytest.raises(UserError, match="Did you mean health"):
        load_lexicon("helth", tmp_path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(["runs", "分數", "lí", "C++", "'s", "2", " ", ": ", ", ", ".", "-", "\n    - "]), max_size=8
    )
)
def test_a_lexicon_is_refused_or_finds_each_of_its_terms(lexicon_of, pieces):
    with suppress(UserError):
        lexicon = lexicon_of("categories:\n  a:\n    - " + "".join(pieces))
        for term in lexicon.terms.values():
            assert lexicon.count(term.text)[0] == {term: 1}
