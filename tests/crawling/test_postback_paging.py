from itertools import count
from urllib.parse import parse_qs

import pytest
from commands import crawl
from kejian import RULE, Kejian, feed_paths, links, stored
from recipes import use_recipe
from servers import Answer

CONTROLS = {
    "link": ("<a href=\"javascript:__doPostBack(&#39;ctl00$pager&#39;,&#39;Page$Next&#39;)\">下一页</a>", {"__EVENTTARGET": "ctl00$pager", "__EVENTARGUMENT": "Page$Next"}),
    "options": ("<a href='javascript:WebForm_DoPostBackWithOptions(new%20WebForm_PostBackOptions(%22next%22,%20%22%22,%20true))'>下一页</a>", {"__EVENTTARGET": "next"}),
    "onclick": ("<a href=# onclick=\"__doPostBack('next','');return false\">下一页</a>", {"__EVENTTARGET": "next"}),
    "button": ("<input type=submit name=next value=下一页>", {"next": "下一页"}),
    "arrow": ("<a href=\"javascript:__doPostBack('grid','Page$Next')\">&gt;</a>", {"__EVENTTARGET": "grid", "__EVENTARGUMENT": "Page$Next"}),
    "picture": ("<input type=image name=next alt=下一页>", {"next.x": "1", "next.y": "1"}),
}  # fmt: skip


class WebForms(Kejian):
    """Its state is good for one request, as if the server's key changed all the time."""

    def __init__(self, server, home, control="link", keeps_last_link=False):
        super().__init__(server, home, each=23)
        self.control, self.expected = CONTROLS[control]
        self.keeps_last_link, self.states, self.serials = keeps_last_link, {}, count()
        server.pages["/list"] = self.page
        use_recipe('A "next" link', home, server, fields=RULE["fields"])

    def page(self, asked):
        number, rows = 0, self.listings["sx"]
        if asked.method == "POST":
            form = {name: values[0] for name, values in parse_qs(asked.body.decode(), encoding="gbk").items()}
            if (before := self.states.pop(form.pop("__VIEWSTATE"), None)) is None or form != {
                "grade": "三年级",
                **self.expected,
            }:
                return Answer("Invalid postback", 500)
            number = min(before + 1, (len(rows) - 1) // 5)
        self.states[state := f"/wE+{next(self.serials)}=="] = number
        has_next = self.keeps_last_link or rows[number * 5 + 5 :]
        return f"""<meta charset=gbk><form method=post action=./list><input type=hidden name=__EVENTTARGET>
            <input type=hidden name=__VIEWSTATE value="{state}"><input type=submit name=find value=搜索>
            <select name=grade><option>一年级<option selected>三年级</select><input type=checkbox name=free>
            <main>{self._links(rows[number * 5 : number * 5 + 5])}</main>
            {self.control if has_next else "<a disabled>下一页</a>"}</form>""".encode("gbk")


@pytest.mark.parametrize("control", CONTROLS)
def test_every_page_is_reached(server, home, control):
    WebForms(server, home, control, keeps_last_link=control == "button")
    result = crawl()
    assert result.counts("# new") == [23] and "next page" not in result.err and "failed" not in result.err


def test_a_refresh_posts_back_only_as_far_as_the_news(server, home):
    site = WebForms(server, home)
    crawl()
    added = {f"/soft/{site.add()}.html" for _ in range(7)}
    server.take_paths()
    assert crawl().counts("# new") == [7] and added <= feed_paths(home)
    assert server.take_paths().count("/list") == 3
    result = crawl(full=1)
    assert result.counts("# new") == [0] and "failed" not in result.err and len(stored()) == 30


@pytest.mark.parametrize(
    ("control", "paging", "words"),
    [
        (CONTROLS["link"][0], None, "posts a form back, so its later pages are not read. Add to the rule: paging: {next: '下一页'}"),
        ("<a href='javascript:go(2)'>下一页</a>", {"next": "下一页"}, "only runs a script"),
        ("<p><a href=#>2</a><a href='javascript:;'>Next »</a>", None, "only runs a script"),
        ("<a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>", None, "has a pager that posts a form back"),
        ("<span onclick='go(2)'>下一页</span>", None, "only runs a script"),
        ("<a href='#slides' onclick='show.next()'>Next</a>", None, None),
        ("<a href='?page=2'>下一页</a>", None, "the rule does not follow"),
        ("<a href='http://other.example/2'>下一页</a>", {"next": "下一页"}, "leads off the site"),
        ("<a href='javascript:void(0)'>下一页</a>", {"next": "下一页"}, None),
        ("<a href='/'>下一页</a>", None, None),
    ],
)  # fmt: skip
def test_a_next_link_that_cannot_be_followed_is_reported(site, server, control, paging, words):
    server.pages["/"] = f"<form>{links('/soft/1.html', '/soft/2.html')}<div>{control}</div></form>"
    site.write_rule(**{"paging": paging} if paging else {})
    result = crawl()
    assert (words in result.err) if words else ("next page" not in result.err)
