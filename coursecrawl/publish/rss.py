"""RSS 2.0. An item is rendered apart from its feed, because many feeds have it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from feedgen.entry import FeedEntry
from feedgen.feed import FeedGenerator
from lxml import etree

from coursecrawl.publish.entries import WordedResource
from coursecrawl.publish.rendering import render_part
from coursecrawl.publish.sanitize import inert
from coursecrawl.publish.video import Video

_MEDIA = "http://search.yahoo.com/mrss/"
_LANGUAGE_TAGS = {"zh": "zh-CN", "zh-Hant": "zh-TW"}
"""Feed validators know regions but not scripts."""


@dataclass(frozen=True)
class Channel:
    title: str
    description: str
    language: str
    feed_url: str
    page_url: str
    updated: datetime | None


def rss_item(entry: WordedResource, source_feed_url: str, guid: str) -> bytes:
    item = FeedEntry()
    item.title(inert(entry.full_title))
    item.guid(guid, permalink=False)
    item.description(render_part("description", entry))
    item.pubDate(entry.feed_date)
    item.source(url=source_feed_url, title=inert(entry.site_title))
    item.category([{"term": inert(tag.name), "scheme": tag.field} for tag in entry.tags])
    if entry.url:
        item.link(href=entry.url)
    if enclosure := entry.enclosure:
        item.enclosure(enclosure.url, str(enclosure.size), enclosure.media_type)
    if entry.author:
        item.load_extension("dc")
        item.dc.dc_creator(inert(entry.author))
    element = item.rss_entry()
    if entry.video:
        element.append(media_content(entry.video))
    return bytes(etree.tostring(element, encoding="utf-8")) + b"\n"


def media_content(video: Video) -> etree._Element:
    """Media RSS. feedgen's extension has no player element."""
    file = {"url": video.url, "type": video.media_type} if video.media_type else {}
    length = {"duration": str(video.duration)} if video.duration else {}
    content = etree.Element(f"{{{_MEDIA}}}content", file | {"medium": "video"} | length, nsmap={"media": _MEDIA})
    for tag, url in (("player", None if file else video.url), ("thumbnail", video.poster)):
        if url:
            etree.SubElement(content, f"{{{_MEDIA}}}{tag}", url=url)
    return content


def rss_feed(channel: Channel, items: Iterable[bytes]) -> bytes:
    feed = FeedGenerator()
    feed.title(inert(channel.title))
    feed.description(inert(channel.description))
    feed.language(_LANGUAGE_TAGS.get(channel.language, channel.language))
    feed.generator("coursecrawl")
    feed.link(href=channel.feed_url, rel="self", type="application/rss+xml")
    feed.link(href=channel.page_url, rel="alternate")  # the last link becomes the channel's
    feed.lastBuildDate(channel.updated)
    root = etree.fromstring(feed.rss_str(pretty=True))
    if channel.updated is None:
        etree.strip_elements(root, "lastBuildDate")  # feedgen has put in the present time
    head, end, tail = etree.tostring(root, encoding="UTF-8", xml_declaration=True).rpartition(b"</channel>")
    return b"".join((head.rstrip(), b"\n", *items, end, tail, b"\n"))
