"""The sample site as it lives through months: with a clock, a digest, and links that may show the titles."""

import json
import re
import time
from functools import partial

from commands import Running, crawl
from kejian import RULE, Kejian, feed, stored
from servers import Answer

from coursecrawl.store.models import Withheld

DAY = 86_400
NOT_FOUND = Answer("not found", 404)


def _move_clock(seconds):
    real = time.time
    time.time = lambda: real() + seconds


class LivingSite(Kejian):
    def __init__(self, server, hook, home, labelled=True, **options):
        self.day, self.labelled, self.hook, self.form, self.heading = 0, labelled, hook, "/soft/{}.html", "h1"
        self.instead = {}
        """By a resource's number, what its page answers."""
        server.etags, hook.pages["/hook"] = True, "ok"
        (home.path / "saved_queries.yaml").write_text(f"all: {{every: 0, send_to: {{me: 'json://{hook.host}/hook'}}}}")
        super().__init__(server, home, **options)

    def write_rule(self, name="demo", **changes):
        return super().write_rule(name, **{"fields": RULE["fields"] | {"downloads": "a.down"}} | changes)

    def crawl(self, days_later=1, **options):
        self.day += days_later
        return crawl(prepare=partial(_move_clock, self.day * DAY), **options)

    def command(self, *arguments, code=0):
        result = Running("coursecrawl", *arguments, prepare=partial(_move_clock, self.day * DAY)).wait()
        assert result.code == code, result.err
        return result

    def answer(self, asked):
        match = re.fullmatch(re.escape(self.form).replace(r"\{\}", r"(\d+)"), asked.path)
        if match and int(match[1]) in self.instead:
            return self.instead[int(match[1])]
        if match and (resource := self.resources.get(int(match[1]))):
            download = f'<a class="down" href="/files/{match[1]}.ppt">下载</a>' * resource.get("has_file", True)
            return self.item(resource).replace("h1>", f"{self.heading}>") + download
        return NOT_FOUND if asked.path.startswith("/soft/") else super().answer(asked)

    def _links(self, numbers):
        texts = {number: self.resources[number]["title"] if self.labelled else "查看" for number in numbers}
        return "".join(f'<p><a href="{self.form.format(number)}">{text}</a></p>' for number, text in texts.items())

    def delete(self, numbers, answer=None):
        for number in numbers:
            self.instead[number] = answer or NOT_FOUND
            for listing in self.listings.values():
                listing[:] = [each for each in listing if each != number]

    def titles(self, numbers):
        return {self.resources[number]["title"] for number in numbers}

    def in_feed(self):
        return {entry.title.rpartition("】")[2] for entry in feed(self.home)}

    def digested(self):
        """The numbers of the resources in the digests since the last call."""
        bodies, self.hook.log = [json.loads(asked.body)["message"] for asked in self.hook.log], []
        return sorted(int(number) for body in bodies for number in re.findall(r"(?m)^http\S+?(\d+)\D*$", body))


def listed_titles():
    return {resource.title for resource in stored() if not resource.withheld}


def withdrawn_titles():
    return {resource.title for resource in stored() if resource.withheld & Withheld.WITHDRAWN}


def ids_by_title():
    resources = stored()
    assert len({resource.title for resource in resources}) == len(resources)
    return {resource.title: resource.uid for resource in resources}
