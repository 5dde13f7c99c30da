"""What a model site answers during one run."""

import re
import zlib

from scrapy.exceptions import DownloadConnectionRefusedError
from scrapy.http import HtmlResponse

from simulation import markup
from simulation.model import Notice

_ADDRESS = re.compile(r"(https?://[^/]+)(.*)")
_LISTING = re.compile(r"/(\w+)/list_(\d+)\.html")
_DOWNLOAD_PAGE = re.compile(r"/get/[a-z](\d+)\.html")


class ModelServer:
    def __init__(self, site, day):
        self.site = site
        self.day = day
        self.log = []
        self.served = set()
        """The materials whose own page was sent whole."""
        self._sections = {section.folder: section for section in site.sections}

    def respond(self, request):
        status, content = self._answer(request.url)
        if status is None:
            self.log.append(f"refused {request.url}")
            raise DownloadConnectionRefusedError("Connection was refused by other side")
        headers, body = {"Content-Type": "text/html; charset=utf-8"}, content.encode()
        if status in (301, 302):
            headers["Location"], body = content, b""
        elif status == 200 and self.site.has_etags:
            headers["ETag"] = f'"{zlib.crc32(body):x}"'
            if request.headers.get("If-None-Match") == headers["ETag"].encode():
                status, body = 304, b""
        material = self.site.by_path.get(_ADDRESS.match(request.url)[2])
        if status == 200 and material and material.description in content:
            self.served.add(material)
        self.log.append(f"{status} {request.url} {''.join(re.findall('<title>(.*)</title>', content))}")
        return HtmlResponse(request.url, status=status, headers=headers, body=body, request=request)

    def _answer(self, url):
        site, (origin, path) = self.site, _ADDRESS.match(url).groups()
        if origin != site.origin:
            return (301, site.origin + path) if site.former_origins.get(origin) else (None, "")
        material, listing = site.by_path.get(path), _LISTING.fullmatch(path)
        section, page = (self._sections.get(listing[1]), int(listing[2])) if listing else (None, None)
        for trouble in site.troubles:
            if self._is_hit(trouble, material, section, page):
                return self._wrong_answer(trouble.answer)
        if site.hijack:
            is_spam = site.hijack.keeps_addresses or path == "/" or listing or path in markup.spam_paths(site)
            return (200, markup.spam_page(site, path)) if is_spam else self._wrong_answer(404)
        if material:
            return self._material(material)
        if section and 1 <= page <= site.page_count(section):
            return 200, markup.listing_page(site, section, page, self.day)
        if path in site.redirects:
            return 301, site.origin + site.path_of(site.redirects[path])
        if download := _DOWNLOAD_PAGE.fullmatch(path):
            return 200, markup.download_page(site, site.materials[int(download[1])], self.day)
        if path == "/chapters.html":
            return 200, markup.chapter_index(site)
        return (200, markup.home_page(site, self.day)) if path == "/" else self._wrong_answer(404)

    def _is_hit(self, trouble, material, section, page):
        if trouble.is_site_wide:
            return len(self.log) >= trouble.after_requests
        if material:
            return spoils_page(trouble, material)
        return section is not None and section is trouble.section and trouble.page in (None, page)

    def _material(self, material):
        if material.deleted is None:
            return 200, markup.material_page(self.site, material, self.day)
        if material.tombstone == "listing":
            return 302, self.site.origin + markup.listing_path(material.section)
        return self._wrong_answer(material.tombstone)

    def _wrong_answer(self, answer):
        if isinstance(answer, Notice):
            return 200, markup.notice_page(self.site, answer)
        return (None, "") if answer == "refused" else (answer, f"<html><body><h1>Error {answer}</h1></body></html>")


def spoils_page(trouble, material):
    is_in_section = trouble.section is material.section and trouble.page is None
    return is_in_section or material in trouble.materials or trouble.is_site_wide
