"""Word and PowerPoint files."""

from typing import Literal

from office_oxide import Document
from olefile import MAGIC

from coursecrawl.attachments.readers import decode


def read_doc(data: bytes) -> str:
    if data.startswith(MAGIC):
        return _text(data, "doc")
    # Many sites' "Word download" is a web page in Word's dialect.
    from coursecrawl.extract.nodes import markup_to_text

    return markup_to_text(decode(data))


def read_docx(data: bytes) -> str:
    return _text(data, "docx")


def read_ppt(data: bytes) -> str:
    return _text(data, "ppt")


def read_pptx(data: bytes) -> str:
    return _text(data, "pptx").replace("\n---\n", "\n")


def _text(data: bytes, format_: Literal["doc", "docx", "ppt", "pptx"]) -> str:
    return Document.from_bytes(data, format_).plain_text()
