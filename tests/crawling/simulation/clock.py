"""Simulated time."""

from datetime import UTC, datetime, timedelta

DAY = 86_400
DAYS = 365
_FIRST_MORNING = datetime(2030, 1, 7, 2, tzinfo=UTC)


def start_of(day):
    return int(_FIRST_MORNING.timestamp()) + day * DAY


def date_of(day):
    return (_FIRST_MORNING + timedelta(days=day)).date().isoformat()


class Clock:
    def __init__(self):
        self.now = start_of(0)
        self.error = 0
        """How far the machine's clock is ahead."""
        self.uptime = 0.0
        """Moves only when the engine says so, so that timers fire at the same request in every replay."""

    def time(self):
        return float(self.now + self.error)

    def monotonic(self):
        return self.uptime
