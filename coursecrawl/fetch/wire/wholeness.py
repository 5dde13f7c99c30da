"""Whether a body is whole although its server did not end it properly.

A browser shows whatever has arrived. A cut page would erase its resource's downloads, so the body itself has to show
that nothing is missing.
"""

import json
import re
import zlib
from contextlib import suppress

_MAX_UNPACKED = 100 * 1024 * 1024
_ROOTS = rb"(?:html|body|rss|feed|rdf:rdf|urlset|sitemapindex)"
_OPENS = re.compile(rb"(?i)<" + _ROOTS + rb"[\s>]")
# Counters and advertisements are often added behind the end of a page.
_CLOSES = re.compile(rb"(?i)</" + _ROOTS + rb"\s*>")
_TAIL = 2_000


def is_whole(body: bytes, content_encoding: bytes, is_chunked: bool) -> bool:
    if content_encoding.lower() in (b"gzip", b"x-gzip", b"deflate"):
        return _is_whole_stream(body)
    if _CLOSES.search(body[-_TAIL:]):
        return True
    if body.lstrip().startswith((b"{", b"[")):
        return _is_json(body)
    # A fragment has no end tag. If it was sent with a length, that says that something is missing.
    return is_chunked and body.rstrip().endswith(b">") and not _OPENS.search(body)


def _is_whole_stream(body: bytes) -> bool:
    # With a header, as gzip and deflate should have, or without.
    for window in (32 + zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with suppress(zlib.error):
            (stream := zlib.decompressobj(window)).decompress(body, _MAX_UNPACKED)
            return stream.eof
    return False


def _is_json(body: bytes) -> bool:
    try:
        json.loads(body.decode("latin-1"), strict=False)
    except (ValueError, RecursionError):
        return False
    return True
