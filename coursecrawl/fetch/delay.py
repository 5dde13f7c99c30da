"""When the next request may leave."""

import asyncio
import time
from collections.abc import Callable

_CHECK_EVERY = 0.25


class RequestDelay:
    """One pace for the whole site, whichever of its hosts a request goes to."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self._last_departure = float("-inf")
        self._paused_until = float("-inf")

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def turn(self, still_wanted: Callable[[], bool]) -> bool:
        """Wait until a request may leave. False if it stopped being wanted meanwhile."""
        while (wait := max(self._last_departure + self.interval, self._paused_until) - time.monotonic()) > 0:
            if not still_wanted():
                return False
            await asyncio.sleep(min(wait, _CHECK_EVERY))
        self._last_departure = time.monotonic()
        return True
