import gzip
from ipaddress import ip_address

import pytest
from commands import coursecrawl, crawl
from hypothesis import given
from hypothesis import strategies as st
from kejian import last_run, links, resource_at, stored
from servers import Answer, redirect

from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.passing_on import refresh_of, scripted_onward

STUB = "<title>跳转中</title><h1>跳转中</h1>"
WAYS = [
    lambda url: f'{STUB}<meta http-equiv="refresh" content="0;url={url}">',
    lambda url: f"{STUB}<META HTTP-EQUIV=REFRESH CONTENT=\"3, URL='{url}'\">",
    lambda url: Answer(STUB, 200, {"Refresh": f"0; url={url}"}),
    lambda url: f"{STUB}<script>window.location.href = '{url}';</script>",
    lambda url: Answer(gzip.compress(f'<script>location.replace("{url}")</script>'.encode()), 200, {"Content-Encoding": "gzip"}),
]  # fmt: skip


def test_start_pages_listings_and_items_pass_their_reader_on(site, server):
    for number, way in enumerate(WAYS, 1):
        server.pages[f"/soft/{number}.html"] = way(f"/real/{number}")
        server.pages[f"/real/{number}"] = site.item(site.resources[number])
    server.pages |= {"/": WAYS[3]("home/"), "/home/": links("/sx/")}
    server.pages |= {"/sx/list_2.html": WAYS[0]("second"), "/sx/second": site.listing("sx", 2)}
    assert crawl().counts("# new") == [12]
    assert {each.title for each in stored()} == {each["title"] for each in site.resources.values()}
    assert crawl(full=1).counts("# new, # changed") == [0, 0]
    assert site.resources[4]["title"] in coursecrawl("check", "demo", f"{server.url}/soft/4.html").out


def test_being_passed_on_keeps_to_the_hosts_and_ends(site, server, serve):
    other = serve()
    server.pages |= {"/soft/1.html": WAYS[0](f"{other.url}/"), "/soft/2.html": WAYS[3]("/a"), "/a": WAYS[2]("/b")}
    server.pages["/b"] = WAYS[1]("/a")
    crawl()
    assert {problem["what"].partition(" 127")[0] for problem in last_run().problems} == {
        "redirects to",
        "redirects in a loop",
    }
    assert len(stored()) == 10 and other.log == []


def test_a_page_that_a_reader_stays_on_is_read(site, server):
    extras = [
        '<meta http-equiv="refresh" content="600;url=/">',
        '<meta http-equiv="refresh" content="5">',
        '<meta http-equiv="refresh" content="0;url=/files/1.doc">',
        '<meta http-equiv="refresh" content="1;url=/download.php?id=2">',
        '<noscript><meta http-equiv="refresh" content="0;url=/no-scripts"></noscript>',
        "<script>if (/Mobile/.test(navigator.userAgent)) location.href = '/m/'</script>",
        "<script>function back() { location.href = '/' }</script><button onclick='back()'>返回</button>",
    ]
    server.pages["/download.php?id=2"] = Answer(b"\0" * 11_000_000, 200, {"Content-Type": "application/msword"})
    for number, extra in enumerate(extras, 1):
        server.pages[f"/soft/{number}.html"] = site.item(site.resources[number]) + extra
    assert crawl().counts("# new") == [12] and resource_at("/soft/3.html")


def test_a_cookie_gate_is_passed(site, server):
    gate = Answer("", 200, {"Refresh": "0", "Set-Cookie": "seen=1"})
    server.pages["/"] = lambda asked: links("/sx/") if "Cookie" in asked.headers else gate
    assert crawl().counts("# new") == [12]


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ("<script><!--\ntop.location='b' // 'c'\n//--></script>", "/b"),
        ("<body onload=\"location.href='b'\">", "/b"),
        ("<script>var u = 'b'; setTimeout(function () { location = u }, 900)</script>", "/b"),
        ("<script>setTimeout(\"location.href='b'\", 900)</script>", "/b"),
        ("<script>function go() { location.assign('\\/b' + location.hash) }</script><body onload=go()>", "/b"),
        ("<script>var n = 3; setInterval(function () { if (!--n) location = 'b' }, 1000)</script>", "/b"),
        ("<script>try { location.replace(`b`) } catch (e) {}</script>", "/b"),
        ("<script>var a = 1\nwindow.open('\\u0062', '_self')</script>", "/b"),
        ("<script>window.open('b')</script>", None),
        ("<script>if (top != self)\ntop.location = 'b'</script><script>setTimeout(f, 1)</script>", None),
        ("<script>var app = {methods: {home() { location.href = 'b' }}}</script>", None),
        ("<script>setTimeout(function () { location.href = 'b' }, 1800000)</script>", None),
        ("<script>function back() { location.href = 'b' }; x.onclick = back</script>", None),
        ("<script>function f() { var location = 'b' }; f()</script>", None),
        ("<script type=text/template>location = 'b'</script>", None),
        ("<script>document.write('<a onclick=\"location=1\">')</script>", None),
        ("<script>location = 'b' + id</script>", None),
        ("<script>// location = 'b'</script>", None),
        ("<script>if (top != self) top.location = 'b'</script>", None),
        ("<script>if (location.href == 'b') x = 1</script>", None),
        ("<script>school.location = 'b'</script>", None),
        ("<script>$('a').click(function () { location = 'b' })</script>", None),
        ("<script>location = 'javascript:x()'</script>", None),
    ],
)
def test_which_scripts_only_set_location(markup, url):
    onward = scripted_onward(HtmlPage("http://a.example/a", markup))
    assert (onward and onward.url) == (url and f"http://a.example{url}")


@given(
    st.lists(st.sampled_from([*"0.;,= '\"(){}/\\\n", "url", "location", "function f", "b", "javascript:"])).map("".join)
)
def test_any_text_leads_to_a_web_address_or_nowhere(text):
    page = HtmlPage("http://a.example/", f"<script>{text}</script>")
    assert all(each.url.startswith("http://") for each in (refresh_of(page, text), scripted_onward(page)) if each)


def test_robots_txt_is_followed_to_another_host(site, server, serve):
    other = serve()
    other.pages |= {"/a": redirect("/b"), "/b": "User-agent: *\nDisallow: /soft/1"}
    server.pages["/robots.txt"] = redirect(f"{other.url}/a")
    assert crawl().counts("# new") == [8] and other.take_paths() == ["/a", "/b"]


def _take_loopback_for_public_once():
    import coursecrawl.fetch.wire.reception

    coursecrawl.fetch.wire.reception.ip_address = lambda address: ip_address("8.8.8.8")


def test_a_public_sites_robots_txt_cannot_lead_into_our_own_network(site, server, serve):
    inner = serve()
    server.pages["/robots.txt"] = redirect(f"{inner.url}/restart")
    crawl(code=1, prepare=_take_loopback_for_public_once)
    assert inner.log == []


@pytest.mark.parametrize(
    "broken",
    [
        Answer("<html><h1>Not", 404, {"Content-Length": 999, "Connection": "close"}),
        Answer("<html><h1>Not", 200, {"Content-Length": 999, "Connection": "close"}),
        Answer("<html>", 404, {"Content-Encoding": "gzip"}),
        Answer("<html>", 200, {"Content-Encoding": "gzip"}),
        Answer("<html>", 404, {"Transfer-Encoding": "chunked", "Connection": "close"}),
        Answer(b"\xff" * 11_000_000),
        Answer('<meta http-equiv="refresh" content="0;url=/">'),
        redirect("/robots.txt"),
        redirect("javascript:;"),
    ],
    ids=range(9),
)
def test_a_broken_page_in_place_of_robots_txt_stops_nothing(site, server, broken):
    server.pages["/robots.txt"] = broken
    assert crawl().counts("# new") == [12]


def test_a_robots_txt_that_ends_wrongly_is_obeyed_unless_it_broke_off(site, server):
    text, sloppy = "User-agent: *\nDisallow: /soft/1", {"Content-Length": 99, "Connection": "close"}
    server.pages["/robots.txt"] = lambda asked: Answer(text[: 10 + len(server.log)], 200, sloppy)
    assert "in the middle of robots.txt" in crawl(code=1).err and server.take_paths() == []
    server.pages["/robots.txt"] = Answer(text, 200, sloppy)
    assert crawl().counts("# new") == [8]


def test_a_backslash_in_a_redirect_and_a_cookie_in_gbk(site, server):
    cookie = "name=学校".encode("gbk").decode("latin-1")
    gate = Answer("", 302, {"Location": "/", "Set-Cookie": cookie})
    server.pages["/"] = lambda asked: redirect("\\sx\\") if asked.headers["Cookie"] == cookie else gate
    assert crawl().counts("# new") == [12]
