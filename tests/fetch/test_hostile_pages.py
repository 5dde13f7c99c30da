import resource

from commands import crawl
from kejian import last_run, stored

HOSTILE = [
    "<p>" + "".join(f"<b id={number}>" for number in range(3_000)) + "<p>x" * 20_000,
    "<p>" + "".join(f"<b x='>' id={number}>" for number in range(3_000)) + "<p>x" * 3_000,
    "<p><a " + " ".join(f"a{number}" for number in range(5_000)) + ">" + "<p>x" * 5_000,
    "<p " + " ".join(f"a{number}" for number in range(500_000)) + ">",
    "<br>" * 2_000_000,
]


def _cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_DATA, (800 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_hostile_pages_are_refused_and_large_real_ones_are_read(site, server):
    server.pages |= {f"/soft/{number}.html": "<h1>x</h1>" + page for number, page in enumerate(HOSTILE, 1)}
    row = '<tr><td><font color="red">分数<td><a href="/a.doc"><b>下载</b></a>'
    server.pages["/soft/12.html"] = site.item(site.resources[12]) + "<table>" + row * 10_000
    server.pages["/soft/11.html"] = site.item(site.resources[11]) + "<select>" + "<option>x" * 200_000
    crawl(prepare=_cap_memory_and_time)
    (problem,) = last_run().problems
    assert "more complex than any real page" in problem["what"] and problem["pages"] == len(HOSTILE)
    assert len(stored()) == 7
