"""Telling that text was decoded with the wrong encoding."""

import re

# Chinese read as Latin-1 is a long run of its upper half; UTF-8 Vietnamese read so has these pairs.
_LATIN_READING = re.compile(r"[\xa1-\xff\u0152-\u0192\u02c6\u02dc\u2013-\u203a\u20ac\u2122]{6}|áº|á»|Æ°|Ä‘")
# One bad byte in UTF-8 may leave a mark for each byte of its character.
_LOST_CHARACTER = re.compile("\ufffd{1,3}")
_LATIN_LETTER = re.compile(r"[\xc0-\xd6\xd8-\xf6]")


def is_garbled(title: str, encoding: str) -> bool:
    if title.isascii():
        return False
    # Sites cut long titles in the middle of a character, which spoils only the end.
    if len(_LOST_CHARACTER.findall(title.rstrip("\ufffd.… "))) >= 2 or not title.strip("\ufffd "):
        return True
    if encoding != "utf-8" and _is_utf8_in_disguise(title, encoding):
        return True
    run = _LATIN_READING.search(title)
    return bool(run and _LATIN_LETTER.search(run[0]))


def _is_utf8_in_disguise(title: str, encoding: str) -> bool:
    original = title.partition("\ufffd")[0].encode(encoding, "replace")
    # The last character may have lost a byte to the markup that followed it.
    text = original.decode("utf-8", "replace").rstrip("\ufffd")
    return "\ufffd" not in text and sum(letter >= "\u0800" for letter in text) >= 3
