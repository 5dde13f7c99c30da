"""The codes of the Common Core and the NGSS, which name a grade and a subject."""

import re
from collections.abc import Iterator

from coursecrawl.normalize.folding import LETTER
from coursecrawl.normalize.passage import Mention

_GRADE = r"9-10|11-12|6-8|[k1-8]"
_STRANDS_OF_ENGLISH = "rl|ri|rf|rh|rst|sl|whst|w|l"
_CODES = {
    "math": r"(?P<level>[k1-8])\.(?:oa|nbt|nf|md|cc|rp|ns|ee|sp|g|f)(?:\.[a-d](?![a-z])|\.\d|(?<=[a-z]{2})(?![\w.]))"
    r"|(?P<band>hs[. -]?|)[nafgs][. -](?:rn|q|cn|vm|sse|apr|ced|rei|if|bf|le|tf|co|srt|c|gpe|gmd|mg|id|ic|cp|md)"
    r"\.(?:[a-d]\.)?\d",
    "english": rf"(?:{_STRANDS_OF_ENGLISH})\.(?P<level>{_GRADE})\.\d|(?P<band>{_GRADE})\.(?:{_STRANDS_OF_ENGLISH})\.\d",
    "science": r"(?:(?P<level>k-2|3-5|[k1-5])|(?P<band>ms|hs))[-. ](?:ps|ls|ess|ets)[1-4](?!\d)",
}
_PATTERNS = {subject: re.compile(rf"(?<![{LETTER}\d])(?<!\d\.)(?:{code})") for subject, code in _CODES.items()}
# Spares most titles the patterns above.
_SIGN = re.compile(r"[\dks]\.[a-z]|[a-z]\.[\dk]|[a-z]\.[a-d]\.|s\d")
_NUMBERS_A_PART = re.compile(r"(?:figure|fig\.|table|appendix|section|chapter|annex) $")
_BANDS = {"ms": "6-8", "hs": "9-12"}


def mentions(text: str) -> Iterator[Mention]:
    for subject, pattern in _PATTERNS.items() if _SIGN.search(text) else ():
        for match in pattern.finditer(text):
            if _NUMBERS_A_PART.search(text, max(match.start() - 12, 0), match.start()):
                continue
            written = match["level"] or match["band"].strip(". -") or "hs"
            ends = [int(end) for end in _BANDS.get(written, written).replace("k", "0").split("-")]
            yield Mention(*match.span(), tuple(range(ends[0], ends[-1] + 1)), weak=True, subject=subject)
