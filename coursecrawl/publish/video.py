"""A resource's video."""

from typing import NamedTuple

from coursecrawl.items import Raw
from coursecrawl.normalize.durations import read_duration
from coursecrawl.publish.filetypes import MEDIA_TYPES, file_extension
from coursecrawl.publish.sanitize import web_link


class Video(NamedTuple):
    url: str
    poster: str | None
    duration: int | None
    """In seconds."""

    @property
    def media_type(self) -> str | None:
        """None where the address is a player's, not a file's."""
        found = MEDIA_TYPES.get(file_extension(self.url) or "", "")
        return found if found.startswith("video/") else None


def video_of(raw: Raw) -> Video | None:
    url = "video" in raw and web_link(raw["video"])
    return Video(url, web_link(raw.get("poster", "")), read_duration(raw.get("duration", ""))) if url else None
