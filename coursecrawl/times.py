"""Stored times as dates, whatever the server's own zone."""

from datetime import UTC, datetime, timedelta, tzinfo

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def moment(seconds: int, zone: tzinfo = UTC) -> datetime:
    # On Windows, fromtimestamp refuses times before 1970.
    return (EPOCH + timedelta(seconds=seconds)).astimezone(zone)
