"""A video's length."""

import re

_CLOCK = re.compile(r"(?<!\d)(?<!\d:)(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)(?![\d:])")
_AMOUNT = re.compile(
    r"(?i)(?<![\d.])(\d{1,6}(?:\.\d+)?)\s*"
    r"(?:(h(?:ours?|rs?)?|小?[时時]|giờ)|(m(?:inutes?|ins?)?|分[钟鐘]?|phút)|(s(?:econds?|ecs?)?|秒|giây))(?![a-z])"
)
_SECONDS = re.compile(r"\d{1,6}(?:\.\d+)?")


def read_duration(text: str) -> int | None:
    """Seconds, from PT1H2M3S, 1:02:03, 62分3秒, 45 min or a bare number of seconds."""
    text = text[:200].strip()
    if clock := _CLOCK.search(text.replace("：", ":")):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        return hours * 3600 + minutes * 60 + seconds or None
    if _SECONDS.fullmatch(text):
        return round(float(text)) or None
    total = sum(
        float(number) * (3600 if hours else 60 if minutes else 1) for number, hours, minutes, _ in _AMOUNT.findall(text)
    )
    return round(total) or None
