"""Locks between processes. The system, or PostgreSQL, frees one when its holder dies, so none is ever left to clear."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from filelock import FileLock, Timeout
from peewee import PeeweeException

from coursecrawl.home import Home
from coursecrawl.store.models import database
from coursecrawl.text import key_of

_TRY_EVERY = 0.05


class Busy(Exception):
    """Another process holds the lock."""


@contextmanager
def exclusive(home: Home, name: str, patience: float = math.inf) -> Iterator[None]:
    """Among the processes that share this home folder."""
    lock = FileLock(home.locks / f"{name}.lock")
    try:
        lock.acquire(timeout=-1 if patience == math.inf else patience)
    except Timeout:
        raise Busy(name) from None
    try:
        yield
    finally:
        lock.release()


def exclusive_everywhere(home: Home, name: str, patience: float = math.inf) -> AbstractContextManager[None]:
    """Among all the machines that share the database."""
    return _advisory_lock(name, patience) if home.database_url else exclusive(home, name, patience)


@contextmanager
def _advisory_lock(name: str, patience: float) -> Iterator[None]:
    """Held by the connection that also writes, so a holder that loses the lock can write nothing more."""
    key, deadline = key_of(name), time.monotonic() + patience
    while not database.execute_sql("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()[0]:
        if time.monotonic() >= deadline:
            raise Busy(name)
        time.sleep(_TRY_EVERY)
    try:
        yield
    finally:
        with suppress(PeeweeException):
            database.execute_sql("SELECT pg_advisory_unlock(%s)", [key])
