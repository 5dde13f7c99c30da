"""Telling people, through Apprise: mail, WeCom, DingTalk, webhooks and many more."""

import logging
from collections.abc import Sequence

from coursecrawl.home import Home
from coursecrawl.text import printable, shorten

logger = logging.getLogger("coursecrawl")

MAX_BODY = 1_800


def send(urls: Sequence[str], title: str, body: str) -> int:
    """Return how many of the targets got the message. Their URLs hold passwords, and so are never shown."""
    import apprise

    delivered = 0
    for number, url in enumerate(urls, 1):
        target = apprise.Apprise()
        if not target.add(url):
            logger.error("Notification address %d is not one that Apprise knows. See its list of URL forms.", number)
        elif target.notify(title=printable(title), body=printable(body), body_format=apprise.NotifyFormat.TEXT):
            delivered += 1
        else:
            logger.error("Notification address %d (%s) could not be reached.", number, url.partition(":")[0])
    return delivered


def alert(home: Home, title: str, body: str) -> bool:
    """Tell the operator. Say whether anyone was reached."""
    return bool(home.alert_urls) and send(home.alert_urls, f"coursecrawl: {title}", shorten(body, MAX_BODY)) > 0
