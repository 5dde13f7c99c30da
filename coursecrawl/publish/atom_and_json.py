"""Atom and JSON Feed, from the same channel and entries as RSS."""

from collections.abc import Iterable

import orjson
from feedgen.entry import FeedEntry
from feedgen.feed import FeedGenerator
from lxml import etree

from coursecrawl.publish.entries import WordedResource
from coursecrawl.publish.rendering import render_part
from coursecrawl.publish.rss import Channel, media_content
from coursecrawl.publish.sanitize import inert
from coursecrawl.times import moment


def atom_item(entry: WordedResource, guid: str) -> bytes:
    item = FeedEntry()
    item.id(f"urn:coursecrawl:{guid}")
    item.title(inert(entry.full_title))
    item.content(render_part("description", entry), type="html")
    item.published(entry.feed_date)
    item.updated(moment(entry.updated))
    item.author(name=inert(entry.author or entry.site_title))
    item.category([{"term": inert(tag.name), "scheme": f"urn:coursecrawl:{tag.field}"} for tag in entry.tags])
    if entry.url:
        item.link(href=entry.url)
    element = item.atom_entry()
    # feedgen drops a link's rel, type and length, so the enclosure is added here.
    if file := entry.enclosure:
        length = {"length": str(file.size)} if file.size else {}
        etree.SubElement(element, "link", length, rel="enclosure", href=file.url, type=file.media_type)
    if entry.video:
        element.append(media_content(entry.video))
    return bytes(etree.tostring(element, encoding="utf-8"))


def atom_feed(channel: Channel, items: Iterable[bytes]) -> bytes:
    feed = FeedGenerator()
    feed.id(channel.feed_url)
    feed.title(inert(channel.title))
    feed.subtitle(inert(channel.description))
    feed.language(channel.language)
    feed.generator("coursecrawl")
    feed.author(name="coursecrawl")
    feed.link([{"href": channel.feed_url, "rel": "self"}, {"href": channel.page_url, "rel": "alternate"}])
    feed.updated(channel.updated or moment(0))
    head, end, tail = feed.atom_str().rpartition(b"</feed>")
    return b"".join((head, *items, end, tail))


def json_feed(channel: Channel, items: Iterable[bytes]) -> bytes:
    head = {"version": "https://jsonfeed.org/version/1.1", "title": channel.title, "description": channel.description}
    links = {"home_page_url": channel.page_url, "feed_url": channel.feed_url, "language": channel.language}
    return orjson.dumps(head | links | {"items": [orjson.Fragment(item) for item in items]})


def json_item(entry: WordedResource, guid: str) -> bytes:
    file = entry.enclosure
    item = {
        "id": guid,
        "url": entry.url,
        "title": entry.full_title,
        "content_html": str(render_part("description", entry)),
        "summary": entry.summary,
        "image": entry.video and entry.video.poster,
        "date_published": entry.feed_date.isoformat(),
        "date_modified": moment(entry.updated).isoformat(),
        "authors": [{"name": entry.author or entry.site_title}],
        "tags": [tag.name for tag in entry.tags],
        "language": entry.language,
        "attachments": file
        and [{"url": file.url, "mime_type": file.media_type} | ({"size_in_bytes": file.size} if file.size else {})],
    }
    return orjson.dumps({name: value for name, value in item.items() if value})
