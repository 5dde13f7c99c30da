import json
from math import log, sqrt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.topics.lexicon import load_lexicon
from coursecrawl.topics.scoring import Scorer, explain
from coursecrawl.topics.statistics import MAX_WORDS, gather

LEXICON = "categories: {Parts: [fraction, denominator: 2, 分数], Shapes: [triangle, right angle]}"


def filler(count):
    return " ".join(f"word{number}" for number in range(count))


@pytest.fixture
def lexicon(lexicon_of):
    return lexicon_of(LEXICON)


@pytest.mark.parametrize(
    ("term", "text", "is_found"),
    [
        ("fraction", "Adding FRACTIONS", True),
        ("art", "a quarter", False),
        ("Newton's law", "Newton’s laws", True),
        ("right angle", "a right-angled shape", True),
        ("right angle", "right|angle", False),
        ("C++", "c++入门", True),
        ("C++", "vitamin C", False),
        ("分数", "認識分數", True),
        ("分數", "认识分数ppt", True),
        ("分数", "第一部分 数学", False),
        ("分数", "第一部分，数学", False),
        ("địa lý", "ĐỊA LÍ 6", True),
        ("phân số", "pha\u0302n so\u0302\u0301", True),
        ("phân số", "phần số", False),
    ],
)
def test_the_forms_of_a_term(lexicon_of, term, text, is_found):
    assert (Scorer(lexicon_of(f"categories:\n  a:\n    - {term}")).score_text(text) > 0) == is_found


def test_the_longest_term_counts_alone(lexicon_of):
    score = Scorer(lexicon_of("categories: {a: [分数], b: [百分数]}")).score({"title": "百分数"})
    assert score.categories == ("b",)


def test_the_total_is_the_weighted_mean_of_the_cosines_of_the_fields_present(lexicon):
    raw = {"title": "fraction games", "keywords": "denominator", "description": "the cake, cake and tea", "body": " "}
    title, about = 1 / sqrt(2), 2 / sqrt(4 + (1 + log(2)) ** 2 + 1)
    scorer = Scorer(lexicon)
    assert scorer.score(raw).total == pytest.approx((0.5 * title + 0.3 * about) / 0.8, abs=0.001)
    assert scorer.score(raw | {"body": "triangle"}).total == pytest.approx(0.5 * title + 0.3 * about + 0.2, abs=0.001)
    assert explain(scorer.score(raw)) == [
        "mine: on topic, score 0.709, threshold 0.15",
        "title: cosine 0.707 × weight 0.625; fraction 1.0",
        "keywords and description: cosine 0.713 × weight 0.375; denominator 2.0",
        "categories: Parts",
    ]


def test_a_title_suffices_and_a_passing_mention_does_not(lexicon):
    scorer = Scorer(lexicon)
    assert scorer.score({"title": "人教版三年级数学上册分数的初步认识课件", "description": "欢迎下载"}).on_topic
    passing = scorer.score({"title": "Rome", "description": f"a fraction of {filler(30)}"})
    assert (passing.total > 0, passing.on_topic, passing.categories) == (True, False, ())
    assert not scorer.score({}).on_topic


def test_the_threshold_decides(lexicon):
    raw = {"title": "fraction one two three"}
    assert [Scorer(lexicon, threshold).score(raw).on_topic for threshold in (0.5, 0.501)] == [True, False]
    assert Scorer(lexicon, 0).score({"title": "Rome"}).on_topic


def test_a_larger_lexicon_gives_the_same_score(lexicon, lexicon_of):
    large = lexicon_of(LEXICON.replace("triangle", filler(2000).replace(" ", ", ")))
    assert Scorer(large).score_text("fraction games") == Scorer(lexicon).score_text("fraction games")


def test_a_category_needs_more_than_a_mention(lexicon):
    scorer = Scorer(lexicon)
    assert scorer.score({"title": "Fractions of a triangle"}).categories == ("Parts", "Shapes")
    assert scorer.score({"title": "Fractions", "description": f"triangle {filler(30)}"}).categories == ("Parts",)


def test_a_site_about_the_topic_keeps_its_resources(lexicon):
    raws = [{"title": f"fraction word{n} other{n}", "description": f"text{n}"} for n in range(500)]
    informed = Scorer(lexicon, None, json.loads(json.dumps(gather(lexicon, iter(raws)))))
    assert informed.score(raws[0]).total == Scorer(lexicon).score(raws[0]).total > informed.threshold


def test_what_a_site_says_everywhere_counts_less(lexicon):
    raws = [{"title": f"free slides word{n}", "body": f"Triangle Press {filler(20)}"} for n in range(500)]
    fresh, informed = Scorer(lexicon), Scorer(lexicon, None, gather(lexicon, raws))
    assert informed.score_text("triangle cake") < fresh.score_text("triangle cake")
    assert informed.score_text("free fraction slides") > fresh.score_text("free fraction slides")
    assert Scorer(lexicon, None, gather(lexicon, raws[:3])).score(raws[0]).total == fresh.score(raws[0]).total


def test_statistics_are_bounded(lexicon):
    raws = [{"title": filler(1000), "body": filler(1000).replace("w", letter)} for letter in "abc"]
    assert len(gather(lexicon, raws)["words"]) == MAX_WORDS


SHIPPED = Scorer(load_lexicon("fractions", Path("absent")))


@given(st.text(), st.text())
def test_any_text_around_a_term_scores_between_0_and_1(before, after):
    assert 0 <= SHIPPED.score_text(before) <= 1
    assert 0 < SHIPPED.score({"title": f"{before} | 通分 | {after}", "body": after}).total <= 1
