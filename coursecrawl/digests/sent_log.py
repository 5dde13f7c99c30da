"""What each recipient of a saved query has had. Recipients are known by name: no address is ever stored."""

import hashlib
from collections.abc import Sequence
from typing import Any

from peewee import BigIntegerField, CompositeKey, ForeignKeyField, IntegerField, IntegrityError, TextField, fn

from coursecrawl.publish.saved_queries import DAY, SavedQuery
from coursecrawl.store.bulk import insert_rows
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Resource, Table, Withheld
from coursecrawl.store.places import CLOCK_SLACK, LATE_NEWS_SECONDS, has_place


class Subscription(Table):
    query_name = TextField()
    recipient = TextField()
    definition = TextField()
    """A digest of the query, which shows when it is edited."""
    since = BigIntegerField()
    """Earlier news is never sent."""
    sent_at = BigIntegerField()
    owed_since = BigIntegerField(null=True)
    """The time of the oldest news that the last digest had no room for. It does not go stale while it waits."""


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
        found, is_new = Subscription.get_or_create(
            **key, defaults={"definition": definition, "since": saved_at, "sent_at": 0}
        )
        is_edited = found.definition != definition
        if found.since > saved_at:
            # One of the two times is a wrong clock's. Whichever it is, digests go on and bring nothing old.
            _pass_over_future_news(found, saved_at, Resource.news_at < found.since)
            found.since = saved_at
        if is_new or is_edited:
            _pass_over_future_news(found, saved_at)
        if is_edited:
            # A wider query must not bring all its old news, and news that waits for the next digest must stay.
            found.definition, found.since = definition, max(found.since, saved_at - saved.every)
        if found.is_dirty():
            found.save(only=found.dirty_fields)
    return found


def is_due(saved: SavedQuery, subscription: Subscription, now: int) -> bool:
    return now >= subscription.sent_at + saved.every or subscription.sent_at > now + CLOCK_SLACK


def unsent_news(saved: SavedQuery, subscription: Subscription, now: int) -> list[int]:
    """Oldest first, and one resource of each repost group."""
    stale_before = min(now - saved.every - LATE_NEWS_SECONDS, subscription.owed_since or now)
    since = max(subscription.since, stale_before)
    had = _had(subscription)
    copy = Resource.alias()
    known = copy.id.in_(had)
    # A new copy of an old resource is no news.
    is_original = copy.site == Resource.site if saved.query.sites else copy.id == copy.repost_group
    known |= is_original & (fn.coalesce(copy.news_at, 0) < since) & has_place(copy)
    news = saved.query.select(Resource.id, Resource.repost_group, Resource.withheld, despite=Withheld.REPOST).where(
        Resource.news_at >= since,
        has_place(Resource),
        Resource.id.not_in(had),
        ~fn.EXISTS(copy.select(copy.id).where(copy.repost_group == Resource.repost_group, known)),
    )
    by_group: dict[int, int] = {}
    for id_, group, is_repost in news.order_by(Resource.news_at, Resource.id).tuples():
        if not is_repost or (group or id_) not in by_group:
            by_group[group or id_] = id_
    return list(by_group.values())


def owe(subscription: Subscription, ids: Sequence[int]) -> None:
    """Note the news, oldest first, that is left for later digests."""
    owed_since = Resource.select(Resource.news_at).where(Resource.id == ids[0]).scalar() if ids else None
    if owed_since != subscription.owed_since:
        with writing():
            subscription.owed_since = owed_since
            subscription.save(only=[Subscription.owed_since])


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


def _had(subscription: Subscription) -> Any:
    return Digested.select(Digested.resource_id).where(Digested.subscription == subscription)


def _pass_over_future_news(subscription: Subscription, saved_at: int, *conditions: Any) -> None:
    """News that is dated ahead of the clock was found before now, which `since` cannot tell."""
    # saved_at is up to a day ago.
    ahead = Resource.select(Resource.id).where(Resource.news_at > saved_at + DAY + CLOCK_SLACK, *conditions)
    ids = ahead.where(has_place(Resource), Resource.id.not_in(_had(subscription))).scalars()
    insert_rows(Digested, [{"subscription": subscription.id, "resource_id": id_} for id_ in ids])


def _move_sent_at(subscription: Subscription, old: int, new: int) -> bool:
    unchanged = (Subscription.id == subscription.id) & (Subscription.sent_at == old)
    return bool(Subscription.update(sent_at=new).where(unchanged).execute())
