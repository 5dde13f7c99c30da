"""Sending each saved query's news to its recipients."""

import logging
import time
from dataclasses import dataclass, field
from itertools import islice

from coursecrawl.alerts import send
from coursecrawl.digests.messages import messages
from coursecrawl.digests.sent_log import Subscription, claim, is_due, owe, release, subscription_of, unsent_news
from coursecrawl.home import Home
from coursecrawl.publish.saved_queries import DAY, SavedQuery, read_saved
from coursecrawl.store.locks import exclusive
from coursecrawl.store.places import CLOCK_SLACK

logger = logging.getLogger("coursecrawl")

MOST_MESSAGES = 10
"""In one digest. A WeCom or DingTalk robot may post 20 a minute."""
MOST_RESOURCES = 2000


@dataclass
class DigestReport:
    resources: int = 0
    messages: int = 0
    failures: list[str] = field(default_factory=list)
    """Logged already."""
    mistakes: list[str] = field(default_factory=list)
    """In the file. Not logged, since publishing does that."""


class _Undelivered(Exception):
    pass


def send_digests(home: Home, now: int | None = None, early: bool = False) -> DigestReport:
    """Send the digests that are due, or with `early` all. Call outside a transaction."""
    file = read_saved(home)
    report = DigestReport(mistakes=file.problems)
    with exclusive(home, "digests"):
        now = now or int(time.time())
        # The crawl that first meets a query may have found news since the query was saved.
        saved_at = min(file.modified, now) if now - DAY < file.modified <= now + CLOCK_SLACK else now - DAY
        for saved in file.queries:
            for recipient in saved.recipients:
                subscription = subscription_of(saved, recipient, saved_at)
                try:
                    if early or is_due(saved, subscription, now):
                        _send(home, saved, subscription, now, report)
                except _Undelivered as cause:
                    report.failures.append(f"The digest {saved.name} did not reach {recipient}: {cause}")
                    logger.error("%s", report.failures[-1])
    return report


def _send(home: Home, saved: SavedQuery, subscription: Subscription, now: int, report: DigestReport) -> None:
    url = saved.recipients[subscription.recipient]
    ids = unsent_news(saved, subscription, now)
    parts = messages(home, saved.title, ids[:MOST_RESOURCES], _size_limit(url)) if ids else ()
    for message in islice(parts, MOST_MESSAGES):
        before = subscription.sent_at
        if not claim(subscription, message.ids, now):
            return
        if not send([url], message.title, message.body):
            release(subscription, message.ids, before)
            raise _Undelivered("the service refused it or did not answer. Its resources are kept for the next try.")
        report.messages += 1
        report.resources += len(message.ids)
        ids = ids[len(message.ids) :]
    owe(subscription, ids)


def _size_limit(url: str) -> int:
    import apprise

    # Its messages quote addresses, and masking does not cover every secret in one.
    logging.getLogger("apprise").setLevel(logging.CRITICAL + 1)
    if (service := apprise.Apprise.instantiate(url)) is None:
        raise _Undelivered("Apprise does not know its address. See Apprise's list of URL forms.")
    return int(service.body_maxlen)
