"""The record of changes to public/ that were not ours."""

import json
import time
from collections.abc import Sequence
from typing import NamedTuple

from coursecrawl.alerts import alert
from coursecrawl.home import Home
from coursecrawl.text import counted
from coursecrawl.times import moment

CHANGED, MISSING, FOREIGN = "changed", "missing", "foreign"
EVENTS_IN_ALERT = 20


class Event(NamedTuple):
    what: str
    path: str

    def __str__(self) -> str:
        # A stranger chose the name, which may hold line ends or terminal escapes.
        return f"{self.what:8} {self.path if self.path.isprintable() else ascii(self.path)}"


def report(home: Home, events: Sequence[Event], outcome: str) -> None:
    """Log each event, and send one alert for them all."""
    if not events:
        return
    now = moment(int(time.time())).isoformat()
    with home.tampering_log.open("a", encoding="utf-8") as log:
        log.writelines(json.dumps({"time": now, **event._asdict(), "outcome": outcome}) + "\n" for event in events)
    lines = [f"{counted(len(events), 'file')} in {home.public}: {outcome}.", *map(str, events[:EVENTS_IN_ALERT])]
    alert(home, "public/ was tampered with", "\n".join(lines))
