"""crawl.max_pages, for which every request counts."""

from scrapy import Request

from coursecrawl.crawling.counts import RunCounts
from coursecrawl.fetch.errors import Dropped


class RequestBudget:
    def __init__(self, limit: int, counts: RunCounts) -> None:
        self._left = limit
        self._counts = counts
        self.is_spent = False
        """Whether a request has been refused."""

    def spend(self, request: Request, has_progressed: bool) -> None:
        """Raises Dropped if there is nothing left. A run finishes at least one resource, however many parts it has."""
        meta = request.meta
        is_new = not ("redirect_urls" in meta or "counted" in meta)
        is_optional = "page" in meta or (has_progressed and ("is_part" in meta or "is_attachment" in meta))
        if is_new and is_optional and self._left <= 0:
            self.is_spent = True
            raise Dropped
        meta["counted"] = True
        self._left -= 1
        self._counts.counts["pages"] += is_new and "is_part" in meta
