"""Reading bytes the way a crawl does."""

import asyncio
from contextlib import contextmanager

from coursecrawl.attachments.limits import Limits
from coursecrawl.attachments.reading import AttachmentReader


@contextmanager
def reading(folder, **limits):
    reader = AttachmentReader(Limits(**limits))

    def read(data, name="download.php", content_type="application/octet-stream"):
        (folder / "download").write_bytes(data)
        # The kind of loop that a crawl has on Windows.
        loop = asyncio.SelectorEventLoop()
        try:
            return loop.run_until_complete(reader.read(folder / "download", name, content_type))
        finally:
            loop.close()

    try:
        yield read
    finally:
        reader.close()
