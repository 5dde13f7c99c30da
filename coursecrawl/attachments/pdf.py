"""PDF files, with the marks of typesetting undone so that phrases can be found."""

import re
import unicodedata
from contextlib import closing, suppress

from pypdfium2 import PdfDocument, PdfiumError

from coursecrawl.attachments.limits import Limits, Unreadable

_CHINESE = "\u3001-\u303f\u3400-\u9fff\uff01-\uff5e\U00020000-\U0003134f"
_GAP_IN_CHINESE = re.compile(rf"(?<=[{_CHINESE}])(?:\s+(?=[{_CHINESE}])| (?=\d))|(?<=\d) (?=[{_CHINESE}])")
# Ligatures, and the radicals and compatibility forms that some fonts give for ordinary characters.
_GLYPHS = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5\uf900-\ufaff]")
# PDFium gives U+FFFE for a hyphen that ends a line.
_BROKEN_WORD = re.compile(r"\b(\w+)(?:\ufffe\s*|\xad\s*|-\r?\n)(\w+)")
_WORD = re.compile(r"\w+")
# TeX sets an accent as a character of its own, before or after its letter.
_ACCENTS = {"¨": "\u0308", "´": "\u0301"}
_LOOSE_ACCENT = re.compile(r"([¨´])([aeiouAEIOU])|([aeiouAEIOU])([¨´])(?![aeiou])")


def read_pdf(data: bytes) -> str:
    pages, length = [], 0
    with closing(PdfDocument(data)) as document:
        for number in range(len(document)):
            with suppress(PdfiumError), closing(document[number]) as page:
                pages.append(page.get_textpage().get_text_range())
                length += len(pages[-1])
            if length > 2 * Limits().characters:
                break
    if not any(page.strip() for page in pages):
        raise Unreadable("it has no text layer; scans are not read")
    return fix("\n".join(pages))


def fix(text: str) -> str:
    text = _GLYPHS.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
    text = _LOOSE_ACCENT.sub(lambda pair: (pair[2] or pair[3]) + _ACCENTS[pair[1] or pair[4]], text)
    text = unicodedata.normalize("NFC", text)
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def rejoin(broken: re.Match[str]) -> str:
        """The rest of the document tells "orthog-onal" from "time-dependent"."""
        first, second = broken.groups()
        is_compound = not second.islower() or not first.isalpha() or (first.lower() in words and second in words)
        return f"{first}-{second}" if is_compound and (first + second).lower() not in words else first + second

    return _GAP_IN_CHINESE.sub("", _BROKEN_WORD.sub(rejoin, text).replace("\xad", ""))
