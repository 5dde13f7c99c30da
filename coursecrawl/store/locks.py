"""Locks between processes. The system, or PostgreSQL, frees one when its holder dies, so none is ever left to clear."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from filelock import FileLock, Timeout
from peewee import PeeweeException, PostgresqlDatabase

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.store.models import database
from coursecrawl.text import key_of

_TRY_EVERY = 0.05


class Busy(Exception):
    """Another process holds the lock."""


class _ThreadState(threading.local):
    advisory_locks = 0


_this_thread = _ThreadState()


@contextmanager
def exclusive(home: Home, name: str, patience: float = math.inf) -> Iterator[None]:
    """Among the processes that share this home folder."""
    lock = FileLock(home.locks / f"{name}.lock")
    try:
        lock.acquire(timeout=-1 if patience == math.inf else patience)
    except Timeout:
        raise Busy(name) from None
    except OSError as error:
        raise UserError(f"Cannot write {lock.lock_file}: {error.strerror}. Fix that, then try again.") from None
    try:
        yield
    finally:
        lock.release()


def exclusive_everywhere(home: Home, name: str, patience: float = math.inf) -> AbstractContextManager[None]:
    """Among all the machines that share the database."""
    return _advisory_lock(name, patience) if home.database_url else exclusive(home, name, patience)


def is_held(home: Home, name: str) -> bool:
    """Whether any process, this one too, is inside `exclusive`."""
    try:
        with exclusive(home, name, patience=0):
            return False
    except Busy:
        return True


def is_held_anywhere(home: Home, name: str) -> bool:
    """Whether any process, this one too, is inside `exclusive_everywhere`."""
    if not home.database_url:
        return is_held(home, name)
    # Trying the lock would succeed on the connection that holds it.
    holders = """
        SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE datname = current_database() AND locktype = 'advisory' AND granted AND objsubid = 1
            AND (classid::bigint << 32 | objid::bigint) = %s
    """
    return database.execute_sql(holders, [key_of(name)]).fetchone() is not None


def is_connection_lost() -> bool:
    """Whether this thread's connection to PostgreSQL has broken, as in a restart, and with it all its locks."""
    if not isinstance(database.obj, PostgresqlDatabase) or database.is_closed():
        return False
    try:
        database.execute_sql("SELECT 1")
    except PeeweeException:
        return True
    return False


def renew_lost_connection() -> None:
    """Have the next query connect again, unless this thread would then go on under a lock that it has lost."""
    if not _this_thread.advisory_locks and is_connection_lost():
        database.close()


@contextmanager
def _advisory_lock(name: str, patience: float) -> Iterator[None]:
    """Held by the connection that also writes, so a holder that loses the lock can write nothing more."""
    key, deadline = key_of(name), time.monotonic() + patience
    while not database.execute_sql("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()[0]:
        if time.monotonic() >= deadline:
            raise Busy(name)
        time.sleep(_TRY_EVERY)
    _this_thread.advisory_locks += 1
    try:
        yield
    finally:
        _this_thread.advisory_locks -= 1
        with suppress(PeeweeException):
            database.execute_sql("SELECT pg_advisory_unlock(%s)", [key])
