"""The five promises where a rule gives little to go by: only a title, only rows, or only a feed."""

import json
import random
import re

import pytest
from commands import coursecrawl, crawl
from kejian import stored, write_rule
from living_site import listed_titles
from servers import Answer, redirect

from coursecrawl.crawling.familiarity import are_unrelated

TOPICS = [
    "fractions",
    "decimals",
    "volcanoes",
    "magnets",
    "poetry",
    "rivers",
    "pyramids",
    "verbs",
    "circuits",
    "planets",
    "fossils",
    "angles",
]
SPAM = ["jackpot", "poker", "bonus", "slots", "casino", "roulette"]
PER_PAGE = 10


def lesson(number, words=TOPICS):
    rng = random.Random(number)
    title = " ".join(rng.sample(words, 3)).capitalize()
    return {"title": f"{title} {number}", "text": " ".join(rng.choices(words, k=60))}


class Library:
    """One site that a rule can read as pages, as rows, as JSON or as a feed."""

    def __init__(self, server, home, reads):
        self.url, self.form, self.instead = server.url, "/lesson-{}/", {}
        self.lessons = {number: lesson(number) for number in range(30)}
        server.fallback, server.etags, server.pages["/robots.txt"] = self.answer, True, ""
        json_rows = {"each": {"json": "data"}, "link": {"json": "url"}, "fields": {"title": {"json": "name"}}}
        listing = {"start_urls": f"{server.url}/page/1", "links": {"older": r"/page/\d+"}}
        rules = {
            "pages": listing | {"links": {"item": "lesson-", "older": r"/page/\d+"}, "fields": {"title": "h1"}},
            "rows": listing | {"rows": {"each": "main li"}},
            "json": {"start_urls": f"{server.url}/api/{{page}}", "rows": json_rows},
            "feed": {"feeds": f"{server.url}/rss"},
        }
        write_rule(home, language="en", **rules[reads])
        crawl()

    def add(self, count, words=TOPICS, start=100):
        self.lessons |= (added := {number: lesson(number, words) for number in range(start, start + count)})
        return added

    def titles(self):
        return {each["title"] for each in self.lessons.values()}

    def rows(self, page, size=PER_PAGE):
        numbers = sorted(self.lessons, reverse=True)[(page - 1) * size : page * size]
        return [(self.url + self.form.format(number), self.lessons[number]) for number in numbers]

    def framed(self, main):
        return f"<main>{main}</main><aside>{self.links(self.rows(1, 4))}</aside>"

    def links(self, rows):
        return f"<ul>{''.join(f'<li><a href={url}>' + each['title'] + '</a></li>' for url, each in rows)}</ul>"

    def answer(self, asked):
        if asked.path in self.instead:
            return self.instead[asked.path]
        if asked.path == "/rss":
            entry = "<item><title>{title}</title><link>{}</link><description>{text}</description></item>"
            entries = "".join(entry.format(url, **each) for url, each in self.rows(1, 20))
            return f'<rss version="2.0"><channel>{entries}</channel></rss>'
        number = int(re.search(r"\d+", asked.path)[0])
        if asked.path.startswith("/api"):
            return json.dumps({"data": [{"url": url, "name": each["title"]} for url, each in self.rows(number)]})
        if asked.path.startswith("/page"):
            pager = f'<a href="/page/{number + 1}">next</a>' * bool(self.rows(number + 1))
            return self.framed(self.links(self.rows(number)) + pager)
        each = self.lessons.get(number)
        return self.framed(f"<h1>{each['title']}</h1><p>{each['text']}</p>") if each else Answer("", 404)


@pytest.mark.parametrize("reads", ["pages", "rows", "json"])
def test_a_notice_on_a_later_page_hides_no_news(server, home, reads):
    site = Library(server, home, reads)
    site.add(25)
    ways_out = '<ul><li><a href="/">Back to the start</a></li><li><a href="/contact">Contact us</a></li></ul>'
    site.instead = {"/page/2": site.framed(f"<h1>Not so fast</h1>{ways_out}"), "/api/2": '{"code": 7, "data": null}'}
    assert crawl().counts("# new") == [10]
    site.instead = {}
    assert crawl().counts("# new") == [15] and listed_titles() == site.titles()


@pytest.mark.parametrize("notice", ["<h1>Not so fast</h1><p>Ticket {0}</p>", "<h1>{1}</h1><p>Too many requests</p>"])
def test_one_notice_among_pages_that_give_only_a_title(server, home, notice):
    site = Library(server, home, "pages")
    site.instead = {"/lesson-100/": site.framed(notice.format(71, site.add(1)[100]["title"]))}
    assert crawl().counts("# new") == [0]
    site.instead = {}
    assert crawl().counts("# new") == [1] and listed_titles() == site.titles()


def test_short_lessons_that_share_the_title_of_their_links_are_resources(server, home):
    for each in Library(server, home, "pages").add(4).values():
        each.update(title="Weekly spelling quiz", text="Print the sheet.")
    assert crawl().counts("# new") == [4]


@pytest.mark.parametrize("reads", ["rows", "json"])
def test_rows_keep_their_ids_under_a_new_form_of_address(server, home, reads):
    site = Library(server, home, reads)
    before = {each.uid for each in stored()}
    site.form = "/resources/{}.html"
    site.add(2)
    assert crawl().counts("# new") == [2] and before < {each.uid for each in stored()}


def test_a_busy_feed_is_published_and_a_hijacked_one_is_held(server, home):
    site = Library(server, home, "feed")
    site.add(20)
    crawl()
    assert len(published := listed_titles()) == 40
    site.add(20, SPAM, start=200)
    for _ in range(2):
        assert "HELD BACK" in crawl(code=1).err and listed_titles() == published


@pytest.mark.parametrize("answer", [Answer("", 404), redirect("/page/1")])
def test_a_hijack_at_new_addresses_is_held(server, home, answer):
    site = Library(server, home, "pages")
    published, site.instead, site.lessons = site.titles(), {f"/lesson-{n}/": answer for n in site.lessons}, {}
    site.add(20, SPAM)
    for _ in range(3):
        assert "HELD BACK" in crawl(code=1).err and listed_titles() == published
    assert "casino" in coursecrawl("status", "demo", code=1).out


@pytest.mark.parametrize("seed", range(20))
def test_only_other_words_make_resources_unrelated(seed):
    def sample(words, start):
        lessons = (lesson(seed * 1000 + start + number, words) for number in range(12))
        return [{"title": each["title"], "description": each["text"]} for each in lessons]

    assert not are_unrelated(sample(TOPICS, 0), sample(TOPICS, 100))
    assert not are_unrelated(sample(TOPICS, 0), sample(TOPICS + SPAM, 100))
    assert are_unrelated(sample(TOPICS, 0), sample(SPAM, 100))
