"""Locks between processes. The system frees them when their holder dies, so none is ever left to clear."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from coursecrawl.home import Home


class Busy(Exception):
    """Another process holds the lock."""


@contextmanager
def exclusive(home: Home, name: str, wait: bool = True) -> Iterator[None]:
    lock = FileLock(home.locks / f"{name}.lock", blocking=wait)
    try:
        lock.acquire()
    except Timeout:
        raise Busy(name) from None
    try:
        yield
    finally:
        lock.release()
