import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.errors import UserError
from coursecrawl.extract.urls import resolve
from coursecrawl.learn.draft import Draft
from coursecrawl.learn.guessing.language import language_of
from coursecrawl.learn.patterns import item_patterns, listing_patterns, matches
from coursecrawl.learn.survey.pager import later_page_pattern
from coursecrawl.rules.writing import with_entry
from coursecrawl.yamlfile import parse_yaml

SITE = "https://site.example"
TEXTS = st.text(min_size=1) | st.text("a-#:'\" ,[]{}~.\n?|", min_size=1) | st.sampled_from(["null", "~", "---", "..."])
WORDS = st.text("ab12-_(+课", min_size=1, max_size=3)
URLS = st.tuples(
    st.lists(WORDS, max_size=3).map("/".join),
    st.sampled_from(["", "x/", "x.html", "7.htm"]),
    st.just("") | st.tuples(st.sampled_from(["?", "?id=", "?m=v&id="]), WORDS).map("".join),
).map(lambda parts: resolve(f"{SITE}/{''.join(parts)}", SITE))


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_reads_back_as_it_was(name, value, comment):
    keys = {"name": value, "fields": {name: [value, {"label": value}]}, "examples": [{"values": {name: value}}]}
    assert parse_yaml(Draft(keys, {"": comment, "name": comment}).text(), "draft").data == keys


@given(st.lists(URLS, min_size=1, max_size=4))
def test_patterns_fit_the_addresses_that_they_come_from(urls):
    patterns = item_patterns(urls)
    assert all(matches(patterns, url) for url in urls)
    assert matches(listing_patterns(urls[:1], ()), urls[0])


@pytest.mark.parametrize(
    ("samples", "unseen", "id_", "other"),
    [
        (["/soft/1.html", "/soft/22.html"], "/soft/333.html", "333", "/soft/list_2.html"),
        (["/2024/01/7.htm", "/2024/02/9.htm"], "/2025/11/10.htm", "10", "/2025/11/"),
        (["/2024/1.htm", "/2025/1.htm"], "/2026/1.htm", "2026/1", "/2026/index.htm"),
        (["/bai/toan-10001.html", "/bai/van-hoc-10002.html"], "/bai/su-10003.html", "10003", "/bai/toan.html"),
        (["/v.php?m=show&id=1", "/v.php?m=show&id=2"], "/v.php?id=30&m=show", "30", "/v.php?m=list&id=1"),
        (["/课件/分数/", "/课件/浮力/"], "/课件/方程/", "课件/方程", "/课件/page/2/"),
    ],
)
def test_an_item_pattern_finds_the_id_of_an_unseen_page(samples, unseen, id_, other):
    (pattern,) = item_patterns([SITE + path for path in samples])
    assert re.search(pattern, SITE + unseen)["id"] == id_
    assert not re.search(pattern, SITE + other)


def test_later_pages_keep_the_sections_number_and_no_other():
    pattern = later_page_pattern(f"{SITE}/list.php?tid=3", [f"{SITE}/list.php?tid=3&total=90&page=2"])
    assert matches([pattern], f"{SITE}/list.php?tid=3&total=91&page=7")
    assert not matches([pattern], f"{SITE}/list.php?tid=4&total=90&page=2")


@pytest.mark.parametrize(
    "text",
    [
        "extends: dedecms",
        "extends: dedecms # mine\n",
        '{"extends": "dedecms"}',
        "Fields:\n    size: b # mine\nname: x\n",
        "fields: {Title: [a, b], size: b}\n",
        "fields:\n  title: |\n    a\n  size: b\n",
        "fields:\n  title:\n  - css: a # mine\n  - b\n\n# last\nname: x\n",
    ],
)
def test_a_field_is_set_and_nothing_else_changes(text):
    def folded(data):
        return {key.lower(): folded(value) for key, value in data.items()} if isinstance(data, dict) else data

    rule = parse_yaml(text, "rule")
    before, edited = folded(rule.data), with_entry(rule, ["fields"], "title", {"css": "#t"})
    fields = before.get("fields", {}) | {"title": {"css": "#t"}}
    assert folded(edited.data) == before | {"fields": fields}
    assert edited.text.count("# ") == text.count("# ")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "grade:\n  X: 1\n"),
        ("# 只有注释", "# 只有注释\ngrade:\n  X: 1\n"),
        ("---\n# mine\n", "---\n# mine\ngrade:\n  X: 1\n"),
        ("a:\n- 😀\n  # of a\n...\n", "a:\n- 😀\n  # of a\ngrade:\n  X: 1\n...\n"),
        ("grade: # none yet\nz: 2\n", "grade: # none yet\n  X: 1\nz: 2\n"),
        ("grade: ~\n", "grade: \n  X: 1\n"),
        ("grade: {}\n", "grade: {X: 1}\n"),
        ("{grade: }", "{grade: {X: 1}}"),
        ("grade: {一: 2,}\n", "grade: {一: 2, X: 1,}\n"),
        ("grade:\n    一:\t2\n\n# of z\nz: 2\n", "grade:\n    一:\t2\n    X: 1\n\n# of z\nz: 2\n"),
        ("grade:\n  a: |\n    b\nz: 2\n", "grade:\n  a: |\n    b\n  X: 1\nz: 2\n"),
        ("grade:\n  x: 2\n  X: 3  # mine\n", "grade:\n  x: 2\n  X: 1  # mine\n"),
        ("grade:\n  x: [2, # two\n    3]\n", "grade:\n  # two\n  x: 1\n"),
        ("grade:\n  ? X\n  : 2\n", "grade:\n  ? X\n  : 1\n"),
        ("a: &two 2\ngrade:\n  X: *two\n", "a: &two 2\ngrade:\n  X: 1\n"),
        ("a: &two 2\ngrade:\n  b: *two\n", "a: &two 2\ngrade:\n  b: *two\n  X: 1\n"),
        ("a: &codes\n  b: 2\ngrade: *codes\n", "a: &codes\n  b: 2\n  X: 1\ngrade: *codes\n"),
    ],
)
def test_an_entry_is_written_in_the_files_own_layout(before, after, newline):
    newline = newline if "\n" in before else "\n"
    edited = with_entry(parse_yaml(before.replace("\n", newline), "file"), ["grade"], "X", "1")
    assert edited.text == after.replace("\n", newline)


def test_a_value_that_other_entries_refer_to_is_not_replaced():
    with pytest.raises(UserError, match=r"Cannot edit mine\.yaml .* by hand"):
        with_entry(parse_yaml("grade:\n  X: &two 2\n  Y: *two\n", "mine.yaml"), ["grade"], "X", "1")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("三年级数学课件 PPT", "zh"),
        ("三年級數學教材", "zh-Hant"),
        ("Giáo án Toán lớp 3", "vi"),
        ("A café's menu", "en"),
    ],
)
def test_the_language_is_told_from_the_text(text, language):
    assert language_of(text) == language
