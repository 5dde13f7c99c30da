"""Small facts that processes leave for each other, even with no database, a full disk or an unwritable home.

A note is a file. Its name is what counts, because an empty file needs no free block: its content may be lost.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from coursecrawl.home import Home
from coursecrawl.text import key_of

LOCK_PATIENCE = 120

_in_memory: dict[str, dict[str, Any]] = {}
"""The notes that no folder would take."""


def note_name(kind: str, subject: str | None = None) -> str:
    """A site's name may be too long for a part of a file's name."""
    return f"{kind}.{abs(key_of(subject)):x}" if subject else kind


class Notes:
    def __init__(self, home: Home, topic: str) -> None:
        # tempfile.gettempdir() would choose another folder as soon as the disk is full.
        temporary = Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp")
        self._shared_prefix = f"coursecrawl-{abs(key_of(str(home.path))):x}-{topic}-"
        self._own_folder = home.locks
        self._places = [(home.locks, f"{topic}-"), (temporary, self._shared_prefix)]

    def read(self, name: str) -> dict[str, Any] | None:
        """None if there is no such note; empty if its content was lost."""
        for file in self._files(name):
            if self._is_ours(file):
                with suppress(OSError, ValueError):
                    return dict(orjson.loads(file.read_bytes()))
                return {}
        return _in_memory.get(self._shared_prefix + name)

    def names(self) -> set[str]:
        prefix = self._shared_prefix
        found = {name.removeprefix(prefix) for name in list(_in_memory) if name.startswith(prefix)}
        for folder, prefix in self._places:
            with suppress(OSError):
                found |= {file.name.removeprefix(prefix) for file in folder.glob(f"{prefix}*") if self._is_ours(file)}
        return found

    def write(self, name: str, **content: Any) -> None:
        for file in self._files(name):
            with suppress(OSError):
                if not self._is_ours(file):
                    # This refuses a file or a link that another user has left.
                    file.touch(0o644, exist_ok=False)
                with suppress(OSError):
                    file.write_bytes(orjson.dumps(content))
                return
        _in_memory[self._shared_prefix + name] = content

    def remove(self, name: str) -> None:
        _in_memory.pop(self._shared_prefix + name, None)
        for file in self._files(name):
            with suppress(OSError):
                file.unlink()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One process at a time, where a lock can be had at all."""
        with ExitStack() as stack:
            for folder, prefix in self._places:
                with suppress(OSError):
                    stack.enter_context(FileLock(folder / f"{prefix[:-1]}.lock", timeout=LOCK_PATIENCE))
                    break
            yield

    def _files(self, name: str) -> list[Path]:
        return [folder / f"{prefix}{name}" for folder, prefix in self._places]

    def _is_ours(self, file: Path) -> bool:
        """Another user of the temporary folder must not be able to silence an alert."""
        try:
            owner = file.lstat().st_uid
        except OSError:
            return False
        return file.parent == self._own_folder or not hasattr(os, "getuid") or owner == os.getuid()
