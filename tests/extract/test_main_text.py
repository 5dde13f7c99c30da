import shutil
import subprocess
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import guess_lexer_for_filename

from coursecrawl.extract.main_text import main_text
from coursecrawl.extract.page import HtmlPage

FIRST = "本课从分月饼的情境引入，让学生认识几分之一。"
SECOND = "学生先独立思考，再小组交流。"
LINKS = "".join(f'<li><a href="/{n}.html">另一份课件，第{n}份。</a></li>' for n in range(9))
C = '#include <stdio.h>\n\nint main(void) {\n    int a = 1;  // one\n    if (a < 2 && a > 0)\n        printf("a  & b\\n");\n    return 0;\n}'
PYTHON = 'def sign(a):\n    if a < 0:\n        return "a  & b"\n    return None\n\nprint(sign(-1))'


def text(body):
    return main_text(HtmlPage("https://kejian.example/1.html", f"<title>认识分数_课件网</title>{body}"))


@pytest.mark.parametrize(
    "furniture",
    [
        "<nav>欢迎光临，请选择栏目。</nav>",
        f"<ul>{LINKS}</ul>",
        f"<div><h3>相关课件</h3><ul>{LINKS}</ul></div>",
        f'<div class="rightSidebar"><p>{"关于我们的很长的介绍。" * 20}</p></div>',
        f'<div id="comments"><p>{"谢谢分享，很有用。" * 20}</p></div>',
        '<div class="bdsharebuttonbox">分享给朋友，一起学。</div>',
        '<div><a href="1_2.html">2</a> <a href="1_3.html">3</a></div>',
        '<p>上一篇：<a href="/0.html">圆</a></p>',
        "<p>发布时间：2023-09-01</p>",
        '<div style="display: none">登录后，才能下载。</div>',
        "<footer>联系我们，请来信。</footer>",
        "<h2>认识分数</h2>",
    ],
)
def test_furniture_is_left_out(furniture):
    assert text(f"<div><h1>认识分数</h1>{furniture}<p>{FIRST}</p><p>{SECOND}</p></div>") == f"{FIRST}\n{SECOND}"


def test_a_page_of_links_has_no_main_text():
    assert text(f"<h1>数学</h1><ul>{LINKS}</ul><p>共9条</p><footer>联系我们，请来信。</footer>") == ""
    assert main_text(HtmlPage("https://kejian.example/", '{"a": 1}')) == ""


def test_the_title_is_told_from_other_top_headings():
    assert text(f"<aside><h1>搜索</h1>输入关键词，然后回车。</aside><h1>认识分数</h1><p>{FIRST}</p>") == FIRST


def test_a_wrapper_is_kept_whatever_it_is_called():
    assert text(f'<form><div class="sidebar-layout"><h1>认识分数</h1><p>{FIRST}</p></div></form>') == FIRST


def test_headings_lists_and_links_within_the_text_are_kept():
    body = f'<div class="content"><h2 id="comments">Comments</h2><p>Read <a href="/x">the guide</a> before you begin.</p><ul><li>One<li>Two</ul></div><ul>{LINKS}</ul>'
    assert text(body) == "Comments\nRead the guide before you begin.\nOne\nTwo"


def test_prose_is_not_taken_for_code():
    body = f"<p>&nbsp;&nbsp;{FIRST}</p><p>&nbsp; Type <code>git\n  status</code> to see what changed.</p>"
    assert text(body) == f"{FIRST}\nType git status to see what changed."


def test_deep_nesting_and_an_unchanged_tree():
    page = HtmlPage("https://kejian.example/", f"<nav>Menu</nav>{'<div><span>' * 3000}{FIRST}")
    before = page.tree.html
    assert main_text(page) == FIRST
    assert page.tree.html == before


def each(template, code, space="&nbsp;"):
    lines = (escape(line).replace(" ", space) for line in code.split("\n"))
    return "".join(template.format(line=line, number=number) for number, line in enumerate(lines, 1))


def pygments(code, **options):
    return highlight(code, guess_lexer_for_filename("a.c" if code == C else "a.py", code), HtmlFormatter(**options))


MARKUPS = {
    "pre": lambda code: f"<pre>\n{escape(code)}\n</pre>",
    "crlf": lambda code: f"<pre><code>{escape(code)}</code></pre>".replace("\n", "\r\n"),
    "pygments table": lambda code: pygments(code, linenos="table"),
    "pygments inline": lambda code: pygments(code, linenos="inline"),
    "bare code": lambda code: f"<code>{escape(code)}</code>",
    "code with br": lambda code: "<code>" + each("{line}<br>\n", code) + "</code>",
    "textarea": lambda code: f'<textarea name="code">{escape(code)}</textarea>',
    "styled div": lambda code: f'<div style="white-space: pre">{escape(code)}</div>',
    "list in pre": lambda code: '<pre><ol class="linenums">' + each("<li>{line}</li>\n", code, " ") + "</ol></pre>",
    "list": lambda code: (
        '<div class="dp-highlighter"><div class="tools"><a href="#">view plain</a></div><ol>'
        + each("\n  <li><span>{line}</span></li>", code)
        + "</ol></div>"
    ),
    "numbers after": lambda code: (
        f'<pre><code>{escape(code)}</code><ul class="pre-numbering">{each("<li>{number}</li>", code)}</ul></pre>'
    ),
    "div per line": lambda code: (
        f'<div class="syntaxhighlighter"><table><tr><td class="gutter">{each("<div>{number}</div>", code)}</td>'
        f'<td class="code">{each("<div><code>{line}</code>&nbsp;</div>", code)}</td></tr></table></div>'
    ),
    "row per line": lambda code: (
        f'<table class="code">{each("<tr><td>{number}</td><td>{line}</td></tr>", code)}</table>'
    ),
    "two pres": lambda code: (
        f"<table><tr><td><pre>{each('{number}&#10;', code)}</pre></td><td><pre>{escape(code)}</pre></td></tr></table>"
    ),
}


def pasted(code):
    return each("<p>{line}</p>\n", code, " ").replace("  ", "&nbsp; ")


def copied(markup):
    found = text(f"<h1>Lesson</h1><div><p>{FIRST}</p>{markup}<p>{SECOND}</p></div>")
    return found.removeprefix(f"{FIRST}\n").removesuffix(f"\n{SECOND}")


@pytest.mark.parametrize("code", [C, PYTHON], ids=["c", "python"])
@pytest.mark.parametrize("markup", MARKUPS)
def test_code_comes_out_as_it_was_typed(markup, code):
    assert copied(MARKUPS[markup](code)) == code


@pytest.mark.parametrize("markup", [*MARKUPS.values(), pasted], ids=[*MARKUPS, "pasted"])
def test_copied_python_runs(markup, capsys):
    exec(copied(markup(PYTHON)), {})
    assert capsys.readouterr().out == "a  & b\n"


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
@pytest.mark.parametrize("markup", [MARKUPS["pygments table"], MARKUPS["list"], pasted])
def test_copied_c_compiles(markup, tmp_path):
    (tmp_path / "a.c").write_text(copied(markup(C)), encoding="utf-8")
    subprocess.run(["cc", "-Werror", "a.c", "-o", "a"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a"], text=True) == "a  & b\n"


PIECES = ["<div>", "</div>", "<ul>", "<li>", "<a href=x>", "</a>", "<pre>", "<code>", "<td>", "<table>", "<h1>", "<br>"]


@given(st.lists(st.sampled_from([*PIECES, "<div class>", "<header>", FIRST, "1", "\n", "&nbsp;"]), max_size=30))
def test_any_markup_gives_only_text_of_the_page(pieces):
    assert set(text("".join(pieces))) <= set(f"{FIRST}1 \n")
