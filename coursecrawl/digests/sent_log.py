"""What each recipient of a saved query has had. Recipients are known by name: no address is ever stored."""

import hashlib
from collections.abc import Sequence

from peewee import BigIntegerField, CompositeKey, ForeignKeyField, IntegerField, IntegrityError, TextField, fn

from coursecrawl.publish.saved_queries import DAY, SavedQuery
from coursecrawl.store.bulk import insert_rows
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Resource, Table

STALE_AFTER = 30 * DAY
"""How long news still counts as such, on top of the interval between digests."""


class Subscription(Table):
    query_name = TextField()
    recipient = TextField()
    definition = TextField()
    """A digest of the query, which shows when it is edited."""
    since = BigIntegerField()
    """Earlier news is never sent."""
    sent_at = BigIntegerField()


class Digested(Table):
    subscription = ForeignKeyField(Subscription, index=False)
    resource_id = IntegerField()

    class Meta:
        primary_key = CompositeKey("subscription", "resource_id")


def subscription_of(saved: SavedQuery, recipient: str, saved_at: int) -> Subscription:
    query = saved.query
    definition = hashlib.sha256(repr((list(query.filters()), query.words and query.words.text)).encode()).hexdigest()
    with writing():
        key = {"query_name": saved.name, "recipient": recipient}
        found, _ = Subscription.get_or_create(
            **key, defaults={"definition": definition, "since": saved_at, "sent_at": 0}
        )
        if found.definition != definition:
            # A wider query must not bring all its old news, and news that waits for the next digest must stay.
            found.definition, found.since = definition, max(found.since, saved_at - saved.every)
            found.save(only=[Subscription.definition, Subscription.since])
    return found


def unsent_news(saved: SavedQuery, subscription: Subscription, now: int) -> list[int]:
    """Oldest first, and one resource of each repost group."""
    since = max(subscription.since, now - saved.every - STALE_AFTER)
    had = Digested.select(Digested.resource_id).where(Digested.subscription == subscription)
    copy = Resource.alias()
    known = copy.id.in_(had)
    if not saved.query.sites:
        # A new copy of an old resource is no news.
        known |= (copy.id == copy.repost_group) & (fn.coalesce(copy.news_at, 0) < since)
    news = saved.query.select(Resource.id, Resource.repost_group).where(
        Resource.news_at >= since,
        Resource.id.not_in(had),
        ~fn.EXISTS(copy.select(copy.id).where(copy.repost_group == Resource.repost_group, known)),
    )
    by_group: dict[int, int] = {}
    for id_, group in news.order_by(Resource.news_at, Resource.id).tuples():
        by_group.setdefault(group or id_, id_)
    return list(by_group.values())


def claim(subscription: Subscription, ids: Sequence[int], now: int) -> bool:
    """Note resources as sent, before they are. False if another machine has sent this subscription's digest."""
    try:
        with writing():
            if not _move_sent_at(subscription, subscription.sent_at, now):
                return False
            insert_rows(Digested, [{"subscription": subscription.id, "resource_id": id_} for id_ in ids])
    except IntegrityError:
        return False
    subscription.sent_at = now
    return True


def release(subscription: Subscription, ids: Sequence[int], sent_at: int) -> None:
    """Undo a claim whose message did not arrive."""
    with writing():
        _move_sent_at(subscription, subscription.sent_at, sent_at)
        Digested.delete().where(Digested.subscription == subscription, Digested.resource_id.in_(ids)).execute()


def _move_sent_at(subscription: Subscription, old: int, new: int) -> bool:
    unchanged = (Subscription.id == subscription.id) & (Subscription.sent_at == old)
    return bool(Subscription.update(sent_at=new).where(unchanged).execute())
