"""Counts the requests that `order: breadth` and `order: best` need for 80% of a generated site's on-topic resources.

python benchmarks/best_first.py [--resources N] [--seeds N] [--mute SHARE]

The site has ten subjects, each with four paged listings. The topic is the shipped `health` lexicon. What stands in a
crawler's way is set by the shares below; no address shows a page's subject.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from serving import serving

ROOT = Path(__file__).parent.parent
MISFILED = 0.1
"""Resources listed under a subject picked at random."""
STRAY_WORDS = 0.1
"""Subject words taken from a subject picked at random."""
CROSS_LINKS = 0.4
"""A resource's related links that lead to any resource at all."""
LISTINGS, PER_PAGE, RELATED = 4, 15, 4
# Half of the first subject's words are not in the lexicon.
SUBJECTS = [
    "patient disease vaccine anatomy nutrition surgery ward fever bandage allergy sleep skin",
    "algebra fraction triangle equation graph angle prime ratio matrix volume integer proof",
    "empire war treaty dynasty revolution colony castle pharaoh senate medieval archive trade",
    "melody rhythm chord piano opera choir scale tempo violin jazz drum harmony",
    "force magnet circuit wave energy lens gravity atom friction voltage orbit stress",
    "poem novel metaphor essay drama author rhyme plot sonnet fable narrator heart",
    "river mountain map desert city volcano coast border glacier island delta valley",
    "python loop database network variable compiler robot pixel server array browser virus",
    "market price bank tax budget profit wage credit supply export loan inflation",
    "painting sketch clay portrait colour canvas mural print sculpture museum collage ink",
]
GENERAL = "lesson unit introduction worksheet review notes activity guide basics project quiz class practice study"
MUTE_TEXTS = ("Read more", "View", "Download", "<img src='/thumb.png'>")


class Site:
    def __init__(self, seed, resources, mute):
        self.random, self.mute = random.Random(seed), mute
        subjects = range(len(SUBJECTS))
        self.subject_of = [self.random.choice(subjects) for _ in range(resources)]
        self.titles = [self.words(subject, 5) for subject in self.subject_of]
        self.wanted = {f"/item/{n}" for n, subject in enumerate(self.subject_of) if subject == 0}
        self.pages = {}
        shelves = {(subject, shelf): [] for subject in subjects for shelf in range(LISTINGS)}
        for number, subject in enumerate(self.subject_of):
            shelves[self.sometimes_another(subject, MISFILED), self.random.randrange(LISTINGS)].append(number)
        self.addresses = iter(self.random.sample(range(10_000), 10_000))
        sections = [(subject, self.new_path()) for subject in self.random.sample(subjects, len(subjects))]
        self.menu = "".join(self.link(path, self.words(subject, 3)) for subject, path in sections)
        self.add("/", "Lessons", "".join(map(self.item_link, self.random.sample(range(resources), 10))))
        for subject, path in sections:
            listings = [self.add_listing(subject, shelves[subject, shelf]) for shelf in range(LISTINGS)]
            self.add(path, self.words(subject, 3), "".join(listings))

    def sometimes_another(self, subject, share):
        return self.random.randrange(len(SUBJECTS)) if self.random.random() < share else subject

    def words(self, subject, count):
        """Two words in five are about a subject."""
        pools = (SUBJECTS[self.sometimes_another(subject, STRAY_WORDS)] for _ in range(count))
        return " ".join(self.random.choice((pool if self.random.random() < 0.4 else GENERAL).split()) for pool in pools)

    def new_path(self):
        return f"/list/{next(self.addresses)}"

    def link(self, path, text):
        shown = self.random.choice(MUTE_TEXTS) if self.random.random() < self.mute else text
        return f'<li><a href="{path}">{shown}</a></li>'

    def item_link(self, number):
        return self.link(f"/item/{number}", self.titles[number])

    def add(self, path, title, content):
        self.pages[path] = f"<nav>{self.menu}</nav><main><h1>{title}</h1>{content}</main>".encode()

    def add_listing(self, subject, numbers):
        title = self.words(subject, 3)
        paths = [self.new_path() for _ in range(max(1, math.ceil(len(numbers) / PER_PAGE)))]
        for index, path in enumerate(paths):
            shown = numbers[index * PER_PAGE : (index + 1) * PER_PAGE]
            pager = "".join(f'<a href="{later}">Next</a>' for later in paths[index + 1 : index + 2])
            self.add(path, title, "".join(map(self.item_link, shown)) + pager)
        for number in numbers:
            pools = (range(len(self.titles)) if self.random.random() < CROSS_LINKS else numbers for _ in range(RELATED))
            related = "".join(self.item_link(self.random.choice(pool)) for pool in pools)
            text = self.words(self.subject_of[number], 40)
            self.add(f"/item/{number}", self.titles[number], f"<p>{text}</p><aside>{related}</aside>")
        return self.link(paths[0], title)


class Logged:
    def __init__(self, pages):
        self.pages = pages

    def __call__(self, path, log):
        with log.open("a", encoding="utf-8") as stream:
            print(path, file=stream)
        return self.pages.get(path)


def requests_needed(site, order):
    with tempfile.TemporaryDirectory() as folder:
        log, rule_file = Path(folder, "requests.txt"), Path(folder, "generated.yaml")
        with serving(Logged(site.pages), log) as (url, requests):
            rule = {"start_urls": [url], "language": "en", "links": {"item": "/item/", "follow": "/list/"}}
            rule |= {"fields": {"title": "h1", "description": "main p"}, "topic": "health"}
            rule_file.write_text(json.dumps(rule | {"crawl": {"delay": 0, "order": order}}), "utf-8")
            command = [sys.executable, "-m", "scrapy", "crawl", "generic", "-a", f"site={rule_file}"]
            done = subprocess.run(command, cwd=ROOT, env=os.environ | {"COURSECRAWL_HOME": folder}, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
        paths = log.read_text("utf-8").split()
    assert len(paths) == requests.value, "a page was fetched twice"
    assert set(site.pages) <= set(paths), "a page was never fetched"
    hits = [position for position, path in enumerate(paths, 1) if path in site.wanted]
    return hits[math.ceil(0.8 * len(hits)) - 1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--resources", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=3, help="how many sites to generate")
    parser.add_argument("--mute", type=float, default=0.3, help="the share of links whose text says nothing")
    options = parser.parse_args()
    print(f"{'seed':>4}{'pages':>8}{'on topic':>10}{'breadth':>9}{'best':>7}{'ratio':>7}")
    for seed in range(options.seeds):
        site = Site(seed, options.resources, options.mute)
        breadth, best = (requests_needed(site, order) for order in ("breadth", "best"))
        print(
            f"{seed:4}{len(site.pages):8,}{len(site.wanted):10,}{breadth:9,}{best:7,}{best / breadth:7.2f}", flush=True
        )


if __name__ == "__main__":
    main()
