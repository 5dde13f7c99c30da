"""The temporary home in which a backup is made or unpacked."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.store.locks import exclusive, is_held

_PREFIX = ".backup-"
_MARK = "coursecrawl-scratch"
"""A file that tells our folders from a user's own of a like name. Also the name of their lock."""


@contextmanager
def scratch_home(parent: Path) -> Iterator[Home]:
    try:
        remove_abandoned(parent)
        with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True) as folder:
            scratch = Home(Path(folder))
            with exclusive(scratch, _MARK):
                (scratch.path / _MARK).touch()
                scratch.create()
                yield scratch
    except OSError as error:
        raise UserError(f"Cannot use {error.filename or parent}: {error.strerror}.") from None


def remove_abandoned(parent: Path) -> None:
    """Remove the scratch folders whose command was killed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, UserError):
            if (folder / _MARK).exists() and not is_held(Home(folder), _MARK):
                shutil.rmtree(folder)
