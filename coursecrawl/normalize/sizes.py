"""File sizes as sites write them."""

import re

from coursecrawl.normalize.folding import fold

MAX_TEXT = 200
MAX_BYTES = 1024**5

_POWERS = {"k": 1, "千": 1, "m": 2, "兆": 2, "g": 3, "吉": 3, "t": 4}
_SIZE = re.compile(
    r"(?<![\d.,])(?<!^-)(?P<number>\d{1,3}(?: \d{3})+|\d[\d.,]{0,19}|\.\d{1,6}) ?"
    r"(?:(?P<prefix>[kmgt])(?:i?b(?:ytes?)?|(?:ilo|ega|iga)bytes?)?(?![a-zà-ỹ])|(?P<han>兆|[千吉](?=字节))"
    r"|(?:b|bytes?)(?![a-zà-ỹ])|字节|位元组)"
)
_THOUSANDS = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in ",."}
_BYTES = re.compile(r"\d{1,16}|[1-9]\d{0,2}(?:,\d{3}){1,4}")


def read_size(text: str, language: str) -> int | None:
    """Bytes, with 1 KB as 1,024. A number alone is bytes, as feeds and APIs give it."""
    text = " ".join(fold(text[:MAX_TEXT]).split())
    if _BYTES.fullmatch(text):
        size = int(text.replace(",", ""))
    elif match := _SIZE.search(text):
        power = _POWERS.get(match["prefix"] or match["han"], 0)
        number = match["number"].replace(" ", "")
        # Vietnamese groups thousands with a point, but nobody writes thousands of megabytes.
        dotted = power == 0 or (language == "vi" and power == 1) or number.count(".") > 1
        if _THOUSANDS[","].fullmatch(number) or (dotted and _THOUSANDS["."].fullmatch(number)):
            number = re.sub("[.,]", "", number)
        if not (parts := re.fullmatch(r"(\d*|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?", number)):
            return None
        size = round(float(f"{re.sub('[.,]', '', parts[1]) or 0}.{parts[2] or 0}") * 1024**power)
    else:
        return None
    return size if size < MAX_BYTES else None
