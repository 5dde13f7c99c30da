"""The operator's rule for a model site, and where the site has outgrown it."""

import os

import yaml

from simulation.model import FORMS


class ModelRule:
    def __init__(self, site, home, interval, rng):
        self._site = site
        self._file = home.site_rules / f"{site.name}.yaml"
        self._written = None
        self.interval = interval
        self.has_id_group = rng.random() < 0.6
        self.has_archive = False
        self.max_pages = None
        self.forms = []
        self.mend()

    def mend(self, keeps_old_forms=False):
        site = self._site
        self.is_lost = False
        self.origin = site.origin
        self.forms = list(dict.fromkeys([site.form, *(self.forms if keeps_old_forms else ())]))
        self.headings = sorted({section.heading for section in site.sections})
        self.grade_class = site.grade_class

    def misfits(self):
        """What only a person can put right."""
        site = self._site
        is_same_host = self.origin.partition(":")[2] == site.origin.partition(":")[2]
        is_reached = self.origin == site.origin or (is_same_host and site.former_origins[self.origin])
        faults = {
            "file": self.is_lost,
            "origin": not is_reached,
            "links": site.form not in self.forms,
            "title": any(section.heading not in self.headings for section in site.menu),
            "grade": site.grade_class != self.grade_class,
        }
        return [name for name, is_so in faults.items() if is_so]

    def covers(self, section):
        return section.place != "archive" or self.has_archive

    def save(self, now):
        content = None if self.is_lost else self._content()
        if content == self._written:
            return
        self._written = content
        if content is None:
            self._file.unlink()
        else:
            self._file.write_text(yaml.safe_dump(content, allow_unicode=True), "utf-8")
            os.utime(self._file, (now, now))

    def _content(self):
        site = self._site
        folders = r"(?:[sz]\d+|archive)" if self.has_archive else r"[sz]\d+"
        # New rows of an oldest-first listing are on its last page, so all its pages are visited.
        oldest_first = (rf"/{section.folder}/list_\d+\.html" for section in site.menu if section.order == "oldest")
        via = {"via": [{"css": "a.get"}]} if site.has_download_pages else {}
        return {
            "name": site.label,
            "start_urls": [f"{self.origin}/"],
            "schedule": f"{self.interval}d",
            "links": {
                "item": [FORMS[form][1].format("?P<id>" if self.has_id_group else "?:") for form in self.forms],
                "follow": [rf"/{folders}/list_1\.html", r"/chapters\.html", *oldest_first],
                "older": rf"/{folders}/list_\d+\.html",
            },
            "fields": {
                "title": list(self.headings),
                "grade": f".{self.grade_class}",
                "subject": ".subject",
                "description": ".intro",
                "downloads": via | {"css": "a.down", "attr": "href"},
                **({"published": ".date"} if site.has_dates else {}),
            },
            "crawl": {"max_pages": self.max_pages} if self.max_pages else {},
        }
