import pytest
from commands import coursecrawl, crawl
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.rules.loading import validate_rule
from coursecrawl.rules.writing import inline
from coursecrawl.sites.normalizer import SiteNormalizer
from coursecrawl.yamlfile import parse_yaml

CLEAN = """\
name: 课件网
start_urls:
  - {url: 'https://kejian.example/list?page={page}', set: {grade: 3, subject: 数学}}
hosts: [a.example, b.example]
links:
  item: ['/soft/(?P<id>\\d+)', /doc/]
  older: '/list_\\d+'
fields:
  title: h1, h2
  grade: {label: 适用年级}
  author: "a[rel='author']:first-child"
  size:
    between: ['大小：', '|']
dictionary:
  grade:
    G04: 1
    七上: 7
  subject: {理综: [物理, 化学]}
"""
TYPED = {
    ":": "：",
    ",": "，",
    "{": "｛",
    "}": "｝",
    "[": "［【",
    "]": "］】",
    "'": "‘’",
    '"': "“”",
    "(": "（",
    ")": "）",
    "?": "？",
}


def read(text, home):
    loaded = validate_rule("demo", parse_yaml(text, "demo.yaml"), home)
    return loaded.rule.model_dump(exclude={"dictionary"}), [
        (entry.raw, entry.meaning) for entry in SiteNormalizer(loaded, home).entries
    ]


def slips():
    """Each punctuation mark typed wrongly, alone and with its like on the whole line, with and without its space."""
    lines = CLEAN.splitlines()
    for number, line in enumerate(lines):
        typed = {
            (line[:at] + wide + line[at + 1 :], wide) for at, plain in enumerate(line) for wide in TYPED.get(plain, "")
        }
        typed |= {(each.replace(f"{wide} ", wide), wide) for each, wide in typed}
        typed |= {(line.replace(plain, wide), wide) for plain in line for wide in TYPED.get(plain, "")}
        typed |= {
            (line.translate(str.maketrans(*pair)), pair[1])
            for pair in (("{}", "｛｝"), ("[]", "【】"))
            if pair[0][0] in line
        }
        typed |= {(line.replace(": ", ":", 1), ":")} if ": " in line else set()
        for each, wide in sorted(typed):
            yield "\n".join([*lines[:number], each, *lines[number + 1 :]]), number + 1, wide


def test_every_slip_gives_the_clean_result_or_is_named_at_its_line(tmp_path):
    home, missed = Home(tmp_path), []
    for text, line, wide in slips():
        try:
            outcome = read(text, home) == read(CLEAN, home) or "misread"
        except UserError as error:
            names = [f"{each} is a Chinese" for each in wide] + ["space after its colon"] * (wide == ":")
            outcome = (f"demo.yaml:{line}:" in str(error) and any(name in str(error) for name in names)) or str(error)
        missed += [] if outcome is True else [f"{text.splitlines()[line - 1]} → {outcome}"]
    assert not missed, "\n".join(missed)
    assert len(list(slips())) > 150


@pytest.mark.parametrize(
    "line",
    [
        "name: “希望”小学：资源，课件",
        "fields: {size: {between: [大小：, ，]}, grade: {label: 【年级】}}",
        "fields:\n  downloads:\n    a:first-child\n  size: 'a[title*=下载：]'",
        "dictionary: {grade: {一、二年级: [1, 2], 三，四: 3}}",
        "paging: {next: 【下一页】}",
    ],
)
def test_chinese_text_with_its_own_punctuation_is_left_alone(tmp_path, line):
    rule, _ = read(f"start_urls: http://a.example/\nlinks: {{item: /三年级（上）/}}\n{line}", Home(tmp_path))
    assert rule["links"]["item"] == ["/三年级（上）/"]


@given(st.lists(st.text("‘’“”｛｝【】，：:a年 '", max_size=6)))
def test_what_coursecrawl_writes_is_read_back(values):
    assert parse_yaml(f"a: {inline(values)}", "x").data == {"a": values}


def test_curly_quotes_around_a_regex_collect_the_whole_site(site, server, home):
    rule = f"start_urls: {server.url}/sx/\nlinks:\n  item: “/soft/”\n  older: ‘/list_\\d+’\ncrawl: {{delay: 0}}"
    (home.site_rules / "demo.yaml").write_text(rule, "utf-8")
    assert crawl().counts("# new") == [12]


def test_an_examples_file_names_its_colon(site, server, tmp_path):
    (tmp_path / "examples.yaml").write_text(f"- page: {server.url}/soft/1.html\n  values: {{grade：五年级}}\n", "utf-8")
    assert "examples.yaml:2: ： is" in coursecrawl("learn", tmp_path / "examples.yaml", code=1).err
