from io import BytesIO

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser


@pytest.fixture
def read_feed(home):
    """Read a feed under public/feeds/ as a subscriber's reader would."""

    def read(name):
        parsed = feedparser.parse(BytesIO((home.public / "feeds" / f"{name}.xml").read_bytes()), sanitize_html=False)
        assert not parsed.bozo, parsed.bozo_exception
        assert parsed.version == "rss20"
        return parsed

    return read


@pytest.fixture
def guids(read_feed):
    return lambda name: [entry.id for entry in read_feed(name).entries]


@pytest.fixture
def read_page(home):
    return lambda path: LexborHTMLParser((home.public / path).read_text(encoding="utf-8"))


@pytest.fixture
def public_files(home):
    """Every file's content, by its path under public/."""
    return lambda: {
        path.relative_to(home.public).as_posix(): path.read_bytes() for path in home.public.rglob("*") if path.is_file()
    }
