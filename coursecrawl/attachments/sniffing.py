"""A file's format by its content. The name only chooses among formats that look alike."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import BinaryIO
from zipfile import ZipFile

import filetype
import olefile
from w3lib.encoding import read_bom

from coursecrawl.attachments.readers import BUILT_IN, decode, readers

HEAD = 8192

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]")
_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|script|meta|title|div|h1|p)\b)", re.I
)
_SAVED_BY_WORD = re.compile(r"<html[^>]{0,500}urn:schemas-microsoft-com:office:word", re.I)
# filetype looks at the first sectors alone, where Office files often do not say what they are.
_OLE_STREAMS = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xls", "Book": "xls"}
_ZIP_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_KINDS_OF_ZIP = frozenset(("apk", "enbx", "flipchart", "ggb", "h5p", "imscc", "notebook", "sb2", "sb3", "xmind"))
_KINDS_OF_TEXT = frozenset(("csv", "ipynb", "srt", "svg", "tex", "txt", "vtt"))
_WITHOUT_SIGNATURE = frozenset(("azw3", "caj", "chm", "djvu", "gsp", "iso", "mobi", "rmvb", "sb2", "wma"))


def true_format(file: BinaryIO, name: str, content_type: str) -> str | None:
    file.seek(0)
    head = file.read(HEAD)
    extension = PurePosixPath(name.strip().lower()).suffix[1:]
    # Another package's format is known by its name, where the content does not say otherwise.
    added = extension if extension in readers() and extension not in BUILT_IN else None
    if not head:
        return None
    if head.startswith(olefile.MAGIC):
        return _ole_format(file, extension) or added
    if head.startswith(b"PK") and not _is_text(head):
        found = _zip_format(file, head)
        return added or (extension if extension in _KINDS_OF_ZIP else found) if found == "zip" else found
    found = filetype.guess_extension(head)
    # Plain text may begin like a short signature: "BMI" is no bitmap.
    if found and (found in ("pdf", "rtf", "ps") or not _is_text(head)):
        return str(found)
    if _PDF.search(head, 0, 1024):
        return "pdf"
    if _is_text(head):
        return _text_format(decode(head), added or (extension if extension in _KINDS_OF_TEXT else None), content_type)
    return added or (extension if extension in _WITHOUT_SIGNATURE else None)


def is_media(head: bytes) -> bool:
    """Whether a file that begins so is a picture, sound or video that no reader wants."""
    kind = None if _is_text(head) else filetype.guess(head)
    return bool(kind and kind.mime.startswith(("image/", "audio/", "video/")) and kind.extension not in readers())


def _is_text(head: bytes) -> bool:
    return bool(read_bom(head)[0]) or not _BINARY.search(head)


def _text_format(text: str, named: str | None, content_type: str) -> str:
    if _PAGE.match(text) and not (named == "svg" and "<svg" in text):
        return "doc" if _SAVED_BY_WORD.search(text) else "html"
    # A bare "please log in", or an API's refusal.
    return named or ("html" if content_type.lower().startswith(("text/html", "application/json")) else "txt")


def _ole_format(file: BinaryIO, extension: str) -> str | None:
    # A damaged directory raises errors of many kinds.
    with suppress(Exception):
        storage = olefile.OleFileIO(file)
        if found := next((format_ for stream, format_ in _OLE_STREAMS.items() if storage.exists(stream)), None):
            return found
    # Cut off, or a docx with a password, which is wrapped in the older container.
    return extension if extension in (*_OLE_STREAMS.values(), *_ZIP_FOLDERS.values()) else None


def _zip_format(file: BinaryIO, head: bytes) -> str | None:
    guessed: str | None = filetype.guess_extension(head)
    try:
        names = ZipFile(file).namelist()
    except Exception:
        return guessed
    if "[Content_Types].xml" in names:
        folders = {name.partition("/")[0] for name in names}
        return next((format_ for folder, format_ in _ZIP_FOLDERS.items() if folder in folders), "zip")
    return guessed if "mimetype" in names else "zip"
