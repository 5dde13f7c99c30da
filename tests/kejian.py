"""An invented courseware site with newest-first listings, and ways to look at what a crawl made of it."""

import json
import re

import feedparser
from servers import Answer

from coursecrawl.crawling.pages import DAY
from coursecrawl.store.crawl_models import KnownPage, Run
from coursecrawl.store.models import Resource

SECTIONS = {"sx": "数学", "yw": "语文", "yy": "英语", "wl": "物理", "hx": "化学"}
TOPICS = "春天的雨 分数 光的折射 词语积累 图形 溶液 时间 古诗两首 浮力 家庭成员 方程".split()  # noqa: SIM905
RULE = {
    "links": {"item": r"/soft/(?P<id>\d+)\.html", "follow": r"/(sx|yw|yy|wl|hx)/$", "older": r"/list_\d+\.html"},
    "fields": {
        "title": "h1",
        "grade": {"label": "年级"},
        "subject": {"label": "科目"},
        "published": {"label": "更新"},
        "description": "#intro",
    },
}


def write_rule(home, name="demo", **keys):
    keys["crawl"] = {"delay": 0} | keys.get("crawl", {})
    path = home.site_rules / f"{name}.yaml"
    path.write_text(json.dumps(keys, ensure_ascii=False, indent=1), "utf-8")
    return path


def links(*paths):
    return "".join(f'<a href="{path}">{path}</a>' for path in paths)


class Kejian:
    def __init__(self, server, home, sections=("sx",), each=12, per_page=5):
        self.server, self.home, self.per_page = server, home, per_page
        self.listings = {section: [] for section in sections}
        self.resources = {}
        self.pinned = []
        self.sidebar = []
        server.fallback = self.answer
        for _ in range(each):
            for section in sections:
                self.add(section)
        self.write_rule()

    def write_rule(self, name="demo", **changes):
        return write_rule(self.home, name, **{"start_urls": [f"{self.server.url}/"], **RULE, **changes})

    def add(self, section="sx", listed=True, **fields):
        number = len(self.resources) + 1
        self.resources[number] = {
            "title": f"{TOPICS[number % len(TOPICS)]} 第{number}份课件",
            "grade": "三年级",
            "subject": SECTIONS[section],
            "date": f"2025-{number % 12 + 1:02}-{number % 28 + 1:02}",
            "intro": f"第{number}份课件的简介。",
        } | fields
        if listed:
            self.listings[section].insert(0, number)
        return number

    def answer(self, asked):
        if asked.path == "/":
            return links(*(f"/{section}/" for section in self.listings))
        if (match := re.fullmatch(r"/(\w+)/(?:list_(\d+)\.html)?", asked.path)) and match[1] in self.listings:
            return self.listing(match[1], int(match[2] or 1))
        if (match := re.fullmatch(r"/soft/(\d+)\.html", asked.path)) and self.resources.get(int(match[1])):
            return self.item(self.resources[int(match[1])])
        return Answer("not found", 404)

    def listing(self, section, page):
        numbers = self.listings[section]
        last = (len(numbers) - 1) // self.per_page + 1
        shown = self.pinned + numbers[(page - 1) * self.per_page : page * self.per_page]
        near = sorted({1, last, *range(max(1, page - 2), min(last, page + 2) + 1)} - {page})
        pager = "".join(f'<a href="list_{number}.html">{number}</a>' for number in near)
        return f"{self._links(self.sidebar)}<main>{self._links(shown)}</main>{pager}"

    def item(self, resource):
        return (
            '<a href="/">首页</a><h1>{title}</h1><table><tr><td>年级：<td>{grade}<td>科目：<td>{subject}'
            '<tr><td>更新：<td>{date}</table><div id="intro">{intro}</div>'
        ).format(**resource) + self._links(self.sidebar)

    def _links(self, numbers):
        return links(*(f"/soft/{number}.html" for number in numbers))


def stored():
    return list(Resource.select().order_by(Resource.url))


def resource_at(path):
    return Resource.get(Resource.url.endswith(path))


def last_run():
    return Run.select().order_by(Run.id.desc()).get()


def feed(home, path="all"):
    parsed = feedparser.parse((home.public / "feeds" / f"{path}.xml").open("rb"))
    assert not parsed.bozo, parsed.bozo_exception
    return parsed.entries


def feed_paths(home, path="all"):
    return {"/" + entry.link.split("/", 3)[3] for entry in feed(home, path)}


def let_days_pass(days):
    """Move all that the crawl remembers into the past."""
    seconds = days * DAY
    KnownPage.update(found_at=KnownPage.found_at - seconds, fetched_at=KnownPage.fetched_at - seconds).execute()
    Run.update(started=Run.started - seconds, finished=Run.finished - seconds).execute()
    for page in KnownPage.select().where(KnownPage.trouble.is_null(False)):
        page.trouble = page.trouble | {name: page.trouble[name] - seconds for name in ("since", "at")}
        page.save()
