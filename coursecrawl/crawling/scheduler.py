"""A queue and nothing more: the frontier has already dropped duplicates and keeps the state."""

from heapq import heappop, heappush
from itertools import count

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler


class QueueScheduler(BaseScheduler):
    """By priority, then first come, first served."""

    supports_skip_dupefilter_once = True

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Request]] = []
        self._arrivals = count()

    def __len__(self) -> int:
        return len(self._heap)

    def has_pending_requests(self) -> bool:
        return bool(self._heap)

    def enqueue_request(self, request: Request) -> bool:
        heappush(self._heap, (-request.priority, next(self._arrivals), request))
        return True

    def next_request(self) -> Request | None:
        return heappop(self._heap)[2] if self._heap else None
