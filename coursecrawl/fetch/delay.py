"""When the next request may leave."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from coursecrawl.fetch.host_pace import HostPace

_CHECK_EVERY = 0.25


class RequestDelay:
    """One pace for the whole site, whichever of its hosts a request goes to; and each host's pace on top of that."""

    def __init__(self, interval: float, shared_folder: Path) -> None:
        self.interval = interval
        self._shared_folder = shared_folder
        self._hosts: dict[str, HostPace] = {}
        self._first_in_line = asyncio.Lock()
        self._last_departure = float("-inf")
        self._paused_until = float("-inf")

    def of_host(self, host: str) -> HostPace:
        if host not in self._hosts:
            self._hosts[host] = HostPace(self._shared_folder, host.removeprefix("www."))
        return self._hosts[host]

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def turn(self, host: HostPace, still_wanted: Callable[[], bool]) -> bool:
        """Wait until a request may leave. False if it stopped being wanted meanwhile."""

        async def wait_for(moment: float) -> bool:
            while (wait := max(moment, self._own_turn(), host.paused_until()) - time.monotonic()) > 0:
                if not still_wanted():
                    return False
                await asyncio.sleep(min(wait, _CHECK_EVERY))
            return True

        # A site holds one of its host's turns at a time, so the sites of a host alternate.
        async with self._first_in_line:
            if not await wait_for(float("-inf")):
                return False
            if self.interval:
                if not still_wanted() or not await wait_for(host.reserve(self.interval)):
                    return False
                while wait := host.depart(self.interval):
                    if not await wait_for(time.monotonic() + wait):
                        return False
            self._last_departure = time.monotonic()
            return True

    def _own_turn(self) -> float:
        return max(self._last_departure + self.interval, self._paused_until)
