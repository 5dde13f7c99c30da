import json

import pytest
from commands import coursecrawl
from factories import make_resource, make_site
from hypothesis import given
from hypothesis import strategies as st

from coursecrawl.store.query import Query
from coursecrawl.store.search.snippets import snippets
from coursecrawl.store.search.tokens import located_units, spaced_units


@pytest.mark.parametrize(
    ("words", "raw", "shown"),
    [
        ("分数", {"description": "認識分數<b>"}, "認識[分數]<b>"),
        ("viet nam", {"description": "ở Vie\u0323\u0302t Nam."}, "ở [Vie\u0323\u0302t Nam]."),
        ("fraction", {"description": "ﬁve ½ Fractions, refraction"}, "ﬁve ½ [Fractions], refraction"),
        ("浮力 -圆", {"description": "简介", "body": "前" * 2000 + "浮力"}, "…" + "前" * 30 + "[浮力]"),
        ("讲义", {"description": "简介\n\x1b二"}, "简介 二"),
        ("", {"description": "简介"}, "简介"),
    ],
)
def test_snippets(home, words, raw, shown):
    resource = make_resource(make_site(), "讲义", raw=raw)
    pieces = snippets(Query.typed(home, {"words": [words]}), [resource.id])[resource.id]
    assert "".join(f"[{text}]" if is_match else text for text, is_match in pieces) == shown


@given(st.text() | st.text("c+#'s 分數，é\u0301ﬁ3\xad"))
def test_highlighting_sees_the_units_that_the_index_has(text):
    located = list(located_units(text))
    assert [unit for unit, _, _ in located] == spaced_units(text).split()
    assert all(0 <= start < end <= len(text) for _, start, end in located)


def test_the_command(home):
    site = make_site()
    wanted = make_resource(site, "分数", grades=(3,), raw={"description": "认识\n分数"})
    make_resource(site, "分数 homework", grades=(4,))
    assert coursecrawl("search", "分数", "-homework").out == f"分数\t{wanted.url}\t认识 分数\n"
    assert len(coursecrawl("search", "-homework").out.splitlines()) == 1
    result = coursecrawl("search", "分數", "--grade", "三年级", "--json", "--counts")
    snippet = {"snippet": "认识 分数", "snippet_pieces": [["认识 ", False], ["分数", True]]}
    assert result.records == [coursecrawl("export", "--grade", "3").records[0] | snippet]
    assert json.loads(result.err)["counts"]["grades"] == {"3": 1}
    assert coursecrawl("search", "--counts").counts("# resources\ngrades: 3 (#), 4 (#)") == [2, 1, 1]
    assert coursecrawl("search", "周长").out == ""
    assert "--grde" in coursecrawl("search", "分数", "--grde", "3", code=2).err
