"""One pace for each host, shared through a small file by all the crawls of a home."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
from filelock import FileLock

from coursecrawl.text import key_of

_READ_EVERY = 0.25
_LOCK_PATIENCE = 1
_NEVER = -1e9


@dataclass
class _SharedTimes:
    """By time.monotonic(), which all processes of a machine share, unless it says otherwise."""

    written: float = _NEVER
    departed: float = _NEVER
    interval: float = 0
    """That of the request which departed last."""
    reserved: float = _NEVER
    """The last turn that was given out."""
    paused_until: float = _NEVER
    closed: tuple[float, float] = (0, 0)
    """From when until when a long Retry-After lasts, by time.time()."""


class HostPace:
    """If the file cannot be used, each crawl keeps only its own pace."""

    def __init__(self, folder: Path, host: str) -> None:
        self._file = folder / f"pace-{abs(key_of(host)):x}"
        self._lock = FileLock(f"{self._file}.lock")
        self._times = _SharedTimes()
        self._read_at = _NEVER

    def reserve(self, interval: float) -> float:
        """The time of a turn behind all who wait already, so that a quick crawl cannot starve a slow one."""
        with self._editing() as times:
            times.reserved = max(time.monotonic(), times.reserved + max(interval, times.interval))
            return times.reserved

    def depart(self, interval: float) -> float:
        """Note that a request leaves now; or return how long it must wait, because the one before it was late."""
        with self._editing() as times:
            now = time.monotonic()
            earliest = max(now, times.departed + max(interval, times.interval), times.paused_until)
            times.reserved = max(times.reserved, earliest)
            if earliest == now:
                times.departed, times.interval = now, interval
            return earliest - now

    def pause(self, seconds: float) -> None:
        with self._editing() as times:
            times.paused_until = max(times.paused_until, time.monotonic() + seconds)

    def close(self, seconds: float) -> None:
        with self._editing() as times:
            times.closed = time.time(), time.time() + seconds

    def paused_until(self) -> float:
        return self._recent().paused_until

    def seconds_closed(self) -> float:
        since, until = self._recent().closed
        return until - now if since <= (now := time.time()) < until else 0

    def _recent(self) -> _SharedTimes:
        """Takes no lock and seldom reads, so that a crawl without a delay is not slowed."""
        if time.monotonic() - self._read_at >= _READ_EVERY:
            self._read()
        return self._times

    def _read(self) -> None:
        with suppress(OSError, ValueError, TypeError):
            times = _SharedTimes(**orjson.loads(self._file.read_bytes()))
            is_from_before_boot = times.written > time.monotonic()
            self._times = _SharedTimes(closed=times.closed) if is_from_before_boot else times
        self._read_at = time.monotonic()

    @contextmanager
    def _editing(self) -> Iterator[_SharedTimes]:
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(self._lock.acquire(timeout=_LOCK_PATIENCE, poll_interval=0.002))
                self._read()
            yield self._times
            self._times.written = time.monotonic()
            with suppress(OSError):
                self._file.write_bytes(orjson.dumps(self._times))
