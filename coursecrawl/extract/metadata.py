"""What a page says about itself: schema.org, Dublin Core, Open Graph, meta tags and its title."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors, text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.video import players

_SCHEMA_PROPERTIES = {
    "title": ("name", "headline"),
    "description": ("description", "abstract"),
    "keywords": ("keywords",),
    "author": ("author", "creator"),
    "published": ("datePublished", "uploadDate", "dateCreated"),
    "grade": ("educationalLevel", "educationLevel"),
    "subject": ("educationalSubject", "about"),
    "kind": ("learningResourceType",),
    "size": ("contentSize", "fileSize"),
    "format": ("encodingFormat", "fileFormat"),
}
_VIDEO_PROPERTIES = {"video": ("embedUrl", "contentUrl"), "poster": ("thumbnailUrl",), "duration": ("duration",)}
# In falling order of trust.
_META_NAMES = {
    "title": ("dc.title", "citation_title", "og:title"),
    "description": ("dc.description", "dc.abstract", "og:description", "description"),
    "keywords": ("keywords", "article:tag"),
    "author": ("dc.creator", "citation_author", "author"),
    "published": ("dc.issued", "dc.date.issued", "dc.date", "dc.created", "article:published_time", "pubdate"),
    "grade": ("dc.educationlevel", "dc.audience.educationlevel"),
    "subject": ("dc.subject",),
    "kind": ("dc.type",),
    "downloads": ("citation_pdf_url",),
    "video": ("og:video:secure_url", "og:video:url", "og:video", "twitter:player"),
    "poster": ("og:image",),
    "duration": ("og:video:duration", "video:duration"),
}
_FIELD_OF_META = {name: (field, rank) for field, names in _META_NAMES.items() for rank, name in enumerate(names)}
_REPEATABLE = ("keywords", "author", "grade", "subject")
_WORKS = re.compile(
    "LearningResource|Course$|Quiz|Article|Posting|Book|CreativeWork|Document|Presentation|VideoObject|AudioObject"
    "|MediaObject|Dataset|Software|Product|HowTo$|Chapter|Report|Thesis|TrainingMaterial|Game"
)
_TITLE_SEPARATOR = re.compile(r"\s*[-–—_|｜·»]")

Candidates = dict[str, list[str]]


def read_metadata(page: HtmlPage, needs_title: bool = True) -> Candidates:
    """For each field, the values that the page declares, the most trusted first."""
    found: Candidates = {}
    things = list(schema_things(page))
    works = [thing for thing in things if any(_WORKS.search(kind) for kind in types_of(thing))]
    works.sort(key=lambda work: ("LearningResource" not in types_of(work), "VideoObject" in types_of(work)))
    for work in works[:1]:
        _add_schema(work, found)
    _add_videos([*things, *(video for thing in things for video in _listed(thing.get("video")))], page, found)
    _add_meta_tags(page, found)
    if "video" not in found:
        found.pop("poster", None)
    if needs_title:
        _add_title(page, found)
    for thing in things:
        # Sites often give every page the same WebPage, so it only fills what nothing else does.
        if "WebPage" in types_of(thing):
            _add_schema(thing, found)
        elif "BreadcrumbList" in types_of(thing):
            steps = [step for step in _listed(thing.get("itemListElement")) if isinstance(step, dict)]
            _add(found, "breadcrumb", " > ".join(_plain(step.get("name") or step.get("item")) for step in steps))
    return found


def schema_things(page: HtmlPage) -> Iterator[dict[str, Any]]:
    """The page's top-level schema.org objects, from JSON-LD and from microdata."""
    if "ld+json" in page.source:
        for script in page.tree.css('script[type*="ld+json"]'):
            try:
                block = json.loads(script.text(), strict=False)
            except (ValueError, RecursionError):
                continue
            for top in _listed(block):
                for thing in _listed(top.get("@graph", top)) if isinstance(top, dict) else ():
                    if isinstance(thing, dict):
                        yield thing
                        yield from (main for main in _listed(thing.get("mainEntity")) if isinstance(main, dict))
    if "itemscope" in page.source:
        yield from _microdata(page)


def types_of(thing: dict[str, Any]) -> list[str]:
    return [re.split("[/:]", str(kind))[-1] for kind in _listed(thing.get("@type") or thing.get("type"))]


def _microdata(page: HtmlPage) -> list[dict[str, Any]]:
    scopes = page.tree.css("[itemscope]")
    things: dict[int, dict[str, Any]] = {
        scope.mem_id: {"@type": (scope.attrs.get("itemtype") or "").split()} for scope in scopes
    }
    for node in page.tree.css("[itemprop]"):
        owner = next((things[above.mem_id] for above in ancestors(node) if above.mem_id in things), {})
        for name in (node.attrs.get("itemprop") or "").split():
            owner.setdefault(name, []).append(things.get(node.mem_id) or _property_value(node))
    return [things[scope.mem_id] for scope in scopes if scope.attrs.get("itemprop") in (None, "mainEntity")]


def _property_value(node: LexborNode) -> str:
    is_address = node.tag == "link" or (node.attrs.get("itemprop") or "").lower().endswith("url")
    names = ("content", "datetime", "href", "src") if is_address else ("content", "datetime")
    return next((value for name in names if (value := node.attrs.get(name))), None) or text_of(node)


def _add_schema(work: dict[str, Any], found: Candidates) -> None:
    files = [work, *(file for key in ("encoding", "associatedMedia") for file in _listed(work.get(key)))]
    files = [file for file in files if isinstance(file, dict)]
    for field, names in _SCHEMA_PROPERTIES.items():
        for holder in files if field in ("size", "format") else [work]:
            for name in names:
                values = _listed(holder.get(name))
                _add(found, field, _plain(values if field in (*_REPEATABLE, "kind") else values[:1]))
    alignments = [each for each in _listed(work.get("educationalAlignment")) if isinstance(each, dict)]
    for field in ("grade", "subject"):
        fitting = [each for each in alignments if _plain(each.get("alignmentType")) in _SCHEMA_PROPERTIES[field]]
        _add(found, field, _plain([each.get("targetName") for each in fitting]))
    _add(found, "downloads", "\n".join(_plain(url) for file in files for url in _listed(file.get("contentUrl"))))


def _add_videos(things: list[Any], page: HtmlPage, found: Candidates) -> None:
    for video in things:
        if isinstance(video, dict) and "VideoObject" in types_of(video):
            for field, names in _VIDEO_PROPERTIES.items():
                for name in names:
                    _add(found, field, _plain(_listed(video.get(name))[:1]))
    for address, poster in players(page):
        _add(found, "video", address)
        _add(found, "poster", poster or "")


def _add_meta_tags(page: HtmlPage, found: Candidates) -> None:
    declared: dict[tuple[str, int], list[str]] = {}
    for meta in page.tree.tags("meta"):
        attributes = meta.attributes
        name = (attributes.get("name") or attributes.get("property") or "").lower().replace("dcterms.", "dc.")
        if name in _FIELD_OF_META and (content := attributes.get("content")):
            declared.setdefault(_FIELD_OF_META[name], []).append(content)
    for (field, _), values in sorted(declared.items()):
        _add(found, field, ", ".join(values) if field in _REPEATABLE else values[0])


def _add_title(page: HtmlPage, found: Candidates) -> None:
    titles = page.tree.tags("title")
    _add(found, "title", text_of(titles[0]) if titles else "")
    headings = [text for heading in page.tree.tags("h1") if (text := text_of(heading))]
    # A heading that the title starts with is the title without the site's name.
    found["title"] = [
        next((text for text in headings if title.startswith(text) and _TITLE_SEPARATOR.match(title, len(text))), title)
        for title in found.get("title", ())
    ] + headings


def _add(found: Candidates, field: str, value: str) -> None:
    if value := value.strip():
        found.setdefault(field, []).append(value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _plain(value: Any, depth: int = 0) -> str:
    """The text of a schema.org value, which may be a list, or an object with a name."""
    if value is None or depth > 5:
        return ""
    if isinstance(value, list):
        return ", ".join(filter(None, (_plain(each, depth + 1) for each in value)))
    if isinstance(value, dict):
        label = value.get("prefLabel")
        named = list(label.values())[:1] if isinstance(label, dict) else value.get("name") or value.get("@value")
        return _plain(named, depth + 1)
    return html.unescape(str(value))
