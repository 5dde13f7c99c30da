"""The docs' links lead somewhere, and the docs, messages and comments use plain words."""

import ast
import io
import re
import tokenize
from urllib.parse import unquote, urlsplit

import pytest
from commands import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("benchmarks/**/*.md")])
SOURCE_SUFFIXES = {".py", ".html", ".js", ".css", ".yaml", ".po"}

# Most readers have English as a second language. Each pattern has the plain words to write instead.
REFUSED = {
    r"mend(s|ed|ing)?": "fix",
    r"parted": "separated",
    r"pass(ed|es)\s+over": "ignored",
    r"dear(er|est)?\s+(to|part)|(is|are)\s+dear(er)?": "slow, expensive",
    r"weight(y|ier|iest)": "important",
    r"(gives?|gave)\s+way": "has lower priority",
    r"(is|are|was|were)\s+made\s+good": "fixed, completed",
    r"anew|afresh": "again",
}

_FENCED = re.compile(r"(?ms)^ *```.*?^ *```")
_LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^]]+\]: +(\S+)", re.MULTILINE)


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def anchors(page):
    """As GitHub makes them from headings. A repeated heading gets -1, -2 and so on."""
    found = []
    for heading in re.findall(r"(?m)^#{1,6} +(.+?) *$", _FENCED.sub("", page.read_text("utf-8"))):
        found.append(re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).lower()).replace(" ", "-"))
    return {f"{slug}-{n}" if (n := found[:at].count(slug)) else slug for at, slug in enumerate(found)}


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", _FENCED.sub("", page.read_text("utf-8")))
    broken = []
    for link in map("".join, _LINK.findall(prose)):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        has_anchor = url.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(url.fragment) not in anchors(target)):
            broken.append(link)
    return broken


def texts(path):
    """Each text with its first line: the strings and comments of Python code, and the whole of any other file."""
    source = path.read_text("utf-8")
    if path.suffix != ".py":
        return [(1, source)]
    nodes, tokens = ast.walk(ast.parse(source)), tokenize.generate_tokens(io.StringIO(source).readline)
    strings = [
        (node.lineno, node.value) for node in nodes if isinstance(node, ast.Constant) and type(node.value) is str
    ]
    return strings + [(token.start[0], token.string) for token in tokens if token.type == tokenize.COMMENT]


def refused_words(path):
    return sorted(
        (line + text.count("\n", 0, match.start()), match[0], plain)
        for line, text in texts(path)
        for pattern, plain in REFUSED.items()
        for match in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
    )


def assert_plain(paths):
    assert paths
    found = [
        f"{name_of(path)}:{line}: {word!r}: write {plain!r}"
        for path in paths
        for line, word, plain in refused_words(path)
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_relative_links_and_anchors_resolve(page):
    assert broken_links(page) == []


def test_docs_use_plain_words():
    assert_plain(PAGES)


def test_messages_templates_and_comments_use_plain_words():
    assert_plain(sorted(path for path in (ROOT / "coursecrawl").rglob("*") if path.suffix in SOURCE_SUFFIXES))


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        '# A "next" link\n\n## 安装\n\n## 安装\n\n```sh\n# comment\n[code](no.md)\n```\n\n'
        "[a](#a-next-link) [b](page.md#安装-1) [c](https://kejian.example/no.md) `[d](no.md)`\n"
        "[e](gone.md) [f](page.md#comment) ![g](gone.png)\n",
        "utf-8",
    )
    assert broken_links(page) == ["gone.md", "page.md#comment", "gone.png"]


def test_a_refused_word_is_found_in_strings_and_comments_only(tmp_path):
    module = tmp_path / "module.py"
    module.write_text('mended = "We recommend it."\n# It is passed over.\nmessage = f"Mend {mended}."\n', "utf-8")
    assert [found[:2] for found in refused_words(module)] == [(2, "passed over"), (3, "Mend")]
