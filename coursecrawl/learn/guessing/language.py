"""The language that pages are written in."""

import re
from collections.abc import Iterable

from coursecrawl.extract.scopes import Document, scope_of

_HAN = re.compile(r"[\u4e00-\u9fff]")
# Common characters that only one of the two scripts has.
_SIMPLIFIED = re.compile("[学级课资载页这们为数语题时说网发]")
_TRADITIONAL = re.compile("[學級課資載頁這們為數語題時說網發]")
_VIETNAMESE = re.compile("(?i)[ăđơư\u1ea0-\u1ef9\u031b\u0323]")


def guess_language(documents: Iterable[Document]) -> str:
    """By the text, since a site's template often declares the language of whoever made it."""
    return language_of("".join(next(iter(scope_of(document).whole()))[0][:20_000] for document in documents))


def language_of(text: str) -> str:
    if len(_HAN.findall(text)) > 0.1 * len(text):
        return "zh-Hant" if len(_TRADITIONAL.findall(text)) > len(_SIMPLIFIED.findall(text)) else "zh"
    return "vi" if len(_VIETNAMESE.findall(text)) > 0.02 * len(text) else "en"
