import pytest
from click.testing import CliRunner
from commands import ROOT, coursecrawl, crawl
from hypothesis import given
from hypothesis import strategies as st
from kejian import feed_paths, stored

from coursecrawl.cli import main
from coursecrawl.rules.writing import with_entry
from coursecrawl.text import one_line, printable
from coursecrawl.yamlfile import parse_yaml

RULE = """\
# 我的网站
start_urls:
  - {url}/   # the front page
links: {{item: '/soft/\\d+', follow: /sx/}}
fields:
  title: h1
  grade: {{label: 年级}}   # sometimes a code
  subject: {{label: 科目}}
crawl: {{delay: 0}}
"""


@pytest.fixture
def crawled(site, home):
    for number in (1, 2, 3):
        site.resources[number] |= {"grade": "X04", "title": f"资料{number}"}
    site.resources[4] |= {"subject": "数术", "title": "资料4"}
    (home.site_rules / "demo.yaml").write_text(RULE.format(url=site.server.url), "utf-8")
    crawl()
    site.server.take_paths()
    return site


def test_unknown_values_are_listed_by_frequency_with_coverage(crawled):
    first, second = coursecrawl("review", "--json").records
    assert (first["site"], first["field"], first["raw"], first["count"]) == ("demo", "grade", "X04", 3)
    assert (second["raw"], second["suggestion"], second["sample"]) == (
        "数术",
        "math",
        f"{crawled.server.url}/soft/4.html",
    )
    shown = coursecrawl("review").out
    assert "review map demo grade X04" in shown and "75%" in shown and "91%" in shown


def test_a_decision_is_recorded_and_applied_at_once(crawled, home):
    ids = [resource.uid for resource in stored()]
    assert coursecrawl("review", "map", "demo", "grade", "X04", "一年级").counts("# resources moved") == [3]
    assert feed_paths(home, "grade/1/math") == {"/soft/1.html", "/soft/2.html", "/soft/3.html"}
    written = (home.site_rules / "demo.yaml").read_text("utf-8")
    assert written == RULE.format(url=crawled.server.url) + "dictionary:\n  grade:\n    X04: 1\n"
    coursecrawl("review", "map", "demo", "grade", "x04", "2")
    assert (feed_paths(home, "grade/1"), len(feed_paths(home, "grade/2"))) == (set(), 3)
    assert [resource.uid for resource in stored()] == ids and crawled.server.log == []
    crawl()
    assert not any(path.startswith("/soft/") for path in crawled.server.take_paths())


def test_a_decision_for_all_sites_can_add_a_subject_or_ignore_a_value(crawled, home):
    assert "new subject" in coursecrawl("review", "map", "all", "subject", "数术", "numerology").err
    coursecrawl("review", "map", "all", "grade", "X04", "ignore")
    assert feed_paths(home, "subject/numerology") == {"/soft/4.html"}
    assert (home.dictionaries / "decisions.yaml").read_text("utf-8").startswith("# Decisions")
    assert coursecrawl("review", "--json").records == []


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (("demo", "grade", "X04", "13"), "0 (kindergarten) to 12"),
        (("demo", "grde", "X04", "1"), "Did you mean grade?"),
        (("demo", "subject", "数术", "mathh"), "Did you mean math?"),
        (("dmeo", "grade", "X04", "1"), "Did you mean demo?"),
    ],
)
def test_a_mistaken_decision_changes_nothing(site, home, arguments, remedy):
    before = (home.site_rules / "demo.yaml").read_bytes()
    assert remedy in coursecrawl("review", "map", *arguments, code=1).err
    assert (home.site_rules / "demo.yaml").read_bytes() == before


def test_a_shipped_rule_is_copied_to_the_home_before_it_is_edited(home):
    shipped = (ROOT / "site_rules/forrt.yaml").read_text("utf-8")
    coursecrawl("review", "map", "forrt", "subject", "Applied Science", "science")
    assert (ROOT / "site_rules/forrt.yaml").read_text("utf-8") == shipped
    assert (home.site_rules / "forrt.yaml").read_text("utf-8").startswith(shipped)


def test_renormalize_after_a_hand_edit_has_a_dry_run(crawled, home):
    (home.dictionaries / "mine.yaml").write_text("grade:\n  X04: 1\n  X05: 2\n", "utf-8")
    review = coursecrawl("review")
    assert review.counts("would move #") == [3] and review.counts("mine.yaml:#") == [3]
    assert coursecrawl("renormalize", "--dry-run").out.count("grades none → 1") == 3
    assert [resource.grades for resource in stored()].count(()) == 3
    assert coursecrawl("renormalize").counts("# resources moved") == [3]
    assert len(feed_paths(home, "grade/1")) == 3
    review = coursecrawl("review")
    assert review.err == "" and review.counts("mine.yaml:#") == [3]


def test_the_guided_mode_walks_the_list(crawled, home):
    result = CliRunner().invoke(main, ["review", "--guided"], input="99\n1\ny!\n")
    assert result.exit_code == 0 and "is not a grade" in result.output
    assert len(feed_paths(home, "grade/1")) == 3 and "/soft/4.html" in feed_paths(home, "grade/3/math")
    assert "数术: math" in (home.dictionaries / "decisions.yaml").read_text("utf-8")


@given(st.text(min_size=1).map(printable).map(one_line).filter(bool), st.sampled_from(["1", "3-5", ["1", "3"]]))
def test_any_text_is_recorded_as_that_text(raw, value):
    document = parse_yaml("# note\r\ngrade:\r\n  007: 7  # seven\r\n", "d.yaml")
    edited = with_entry(document, ["grade"], raw, value)
    assert edited.data["grade"][raw] == value
    assert edited.text.startswith("# note\r\n") and "# seven\r\n" in edited.text and "007" in edited.data["grade"]
