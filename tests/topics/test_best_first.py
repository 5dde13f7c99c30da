import pytest
from commands import crawl
from kejian import write_rule

SECTIONS = {"poems": "古诗", "songs": "儿歌", "maps": "地图", "parts": "分数"}


@pytest.mark.parametrize(("order", "comes_early"), [("best", True), ("breadth", False)])
def test_best_order_fetches_the_topic_first_and_the_rest_later(server, home, order, comes_early):
    server.pages["/"] = "".join(f'<a href="/{section}/">{name}</a>' for section, name in SECTIONS.items())
    for section, name in SECTIONS.items():
        # These links say nothing, so only the page that has them can tell.
        server.pages[f"/{section}/"] = f"<h1>{name}</h1>" + "".join(
            f'<p><a href="{n}.html">查看</a>' for n in range(10)
        )
        server.pages |= {f"/{section}/{n}.html": f"<h1>{name} 第{n}课</h1>" for n in range(10)}
    server.pages["/parts/"] += '<a href="last.html">通分</a>'
    server.pages["/parts/last.html"] = "<h1>通分</h1>"
    links, options = {"item": r"\.html", "follow": "/$"}, {"order": order, "concurrency": 1}
    write_rule(home, start_urls=[server.url], links=links, fields={"title": "h1"}, topic="fractions", crawl=options)
    crawl()
    paths = server.take_paths()
    assert sorted(paths) == sorted(server.pages)
    assert (max(paths.index(f"/parts/{n}.html") for n in range(10)) < 20) == comes_early
    assert (paths.index("/parts/last.html") < paths.index("/parts/0.html")) == comes_early
