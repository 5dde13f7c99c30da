"""A fetched XML document."""

import re
from functools import lru_cache
from typing import Any

from cssselect import GenericTranslator, SelectorError
from lxml import etree

from coursecrawl.extract.page import evaluate_xpath
from coursecrawl.extract.urls import resolve

_PROLOG = r"\ufeff?\s*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)\s*)*+"
_ROOT = re.compile(rf"(?is){_PROLOG}<(?:[\w.-]+:)?([\w.-]+)")
_SITEMAP_ROOTS = ("urlset", "sitemapindex")


def is_xml(source: str, is_declared: bool) -> bool:
    """XHTML, and HTML behind a stray XML declaration, are read as HTML."""
    head = source[:2_000]
    if not (is_declared or head.lstrip("\ufeff \t\r\n").startswith(("<?xml", "<urlset", "<sitemapindex"))):
        return False
    root = _ROOT.match(head)
    return root is not None and root[1].lower() not in ("html", "head", "body", "meta", "script")


class XmlPage:
    """Namespaces are dropped, so that `title` and `dc:title` both find <dc:title>."""

    def __init__(self, url: str, source: str, encoding: str = "utf-8") -> None:
        self.url = self.base = url
        self.source = source
        self.encoding = encoding
        parser = etree.XMLParser(
            encoding="utf-8", recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
        )
        root = etree.fromstring(source.lstrip("\ufeff \t\r\n").encode(errors="replace"), parser)
        self.root = etree.Element("empty") if root is None else root
        for element in self.root.iter(etree.Element):
            element.tag = _local(element.tag)
            for name in [name for name in element.attrib if "}" in name]:
                element.set(_local(name), element.attrib.pop(name))

    def absolute(self, href: str) -> str | None:
        return resolve(href, self.url, self.encoding)

    def hrefs(self) -> list[str]:
        """A sitemap's locations; in any other document, each text or attribute that is an address."""
        if self.root.tag in _SITEMAP_ROOTS:
            return [text.strip() for text in self.root.xpath("*/loc/text()")]
        return [
            text.strip()
            for text in self.root.xpath("//@href | //*[not(*)]/text()[starts-with(normalize-space(), 'http')]")
        ]

    def css(self, selector: str, context: Any) -> list[Any]:
        return evaluate_xpath(_as_xpath(selector), context)


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]


@lru_cache(maxsize=1024)
def _as_xpath(selector: str) -> str:
    try:
        return str(GenericTranslator().css_to_xpath(selector))
    except SelectorError:
        return "self::*[false()]"
