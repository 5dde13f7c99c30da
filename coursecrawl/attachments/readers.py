"""One reader a format: a function from a file's bytes to its text."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from w3lib.encoding import html_to_unicode

GROUP = "coursecrawl.readers"
# Not declared as entry points, since a checkout that is not installed has none.
BUILT_IN = {
    "pdf": "coursecrawl.attachments.pdf:read_pdf",
    "doc": "coursecrawl.attachments.office:read_doc",
    "docx": "coursecrawl.attachments.office:read_docx",
    "ppt": "coursecrawl.attachments.office:read_ppt",
    "pptx": "coursecrawl.attachments.office:read_pptx",
    "txt": "coursecrawl.attachments.readers:decode",
}


@cache
def readers() -> dict[str, EntryPoint]:
    """By format. Each is loaded when first needed, so a broken one costs only the files of its format."""
    built_in = {format_: EntryPoint(format_, target, GROUP) for format_, target in BUILT_IN.items()}
    return built_in | {point.name.lower(): point for point in entry_points(group=GROUP)}


def decode(data: bytes, url: str | None = None) -> str:
    """By its byte order mark, or else as a browser would guess for a page at that address."""
    return html_to_unicode(None, data, url=url)[1]
