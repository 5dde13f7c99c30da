"""Comparing public/ with the digests that were recorded when it was published, and putting it right."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.publish.folder import NO_FILE, PublicFolder, open_folder
from coursecrawl.publish.publisher import publish
from coursecrawl.publish.tampering import CHANGED, FOREIGN, MISSING, Event


def find_tampering(home: Home, ignored: Sequence[str] = ()) -> tuple[list[Event], int]:
    """The differences, and how many files are recorded. `ignored` are patterns of the user's own files."""
    with open_folder(home) as folder:
        return _events(folder, ignored), len(folder.records)


def restore(home: Home, ignored: Sequence[str] = (), only: str | None = None) -> tuple[list[Event], Path | None]:
    """Rebuild public/. Return the differences, and the folder in which changed and foreign files were put aside."""
    aside = None
    with open_folder(home) as folder:
        # A link may have taken the place of one of the file's folders.
        events = [
            event for event in _events(folder, ignored) if only is None or f"{only}/".startswith(f"{event.path}/")
        ]
        for event in events:
            if event.what != MISSING:
                aside = put_aside(home, event.path, aside)
        folder.forget_digests([event.path for event in events if event.what != FOREIGN])
    if events or only:
        publish(home)
    return events, aside


def put_aside(home: Home, path: str, aside: Path | None = None) -> Path:
    """Move a file out of public/, into `aside` or a new folder. Return that folder."""
    if aside is None:
        home.quarantine.mkdir(exist_ok=True)
        aside = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=home.quarantine))
    (aside / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(home.public / path, aside / path)
    return aside


def _events(folder: PublicFolder, ignored: Sequence[str]) -> list[Event]:
    present = dict(_entries(folder.root, "", folder))
    if present and not folder.records:
        raise UserError(f"Nothing was published into {folder.root}, so it has no checksums. Run `coursecrawl publish`.")
    events = []
    for path, is_file in present.items():
        if path not in folder.records:
            if not any(fnmatch(path, pattern) or fnmatch(path, f"{pattern.rstrip('/')}/*") for pattern in ignored):
                events.append(Event(FOREIGN, path))
        elif not is_file or folder.digest(path) not in folder.records[path].digests:
            events.append(Event(CHANGED, path))
    absent = (path for path, record in folder.records.items() if path not in present and NO_FILE not in record.digests)
    return sorted([*events, *(Event(MISSING, path) for path in absent)])


def _entries(directory: Path, prefix: str, folder: PublicFolder) -> Iterator[tuple[str, bool]]:
    """Each path, and whether it is a plain file. A link is never followed."""
    with os.scandir(directory) as entries:
        for entry in entries:
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False) and path not in folder.records:
                yield from _entries(Path(entry.path), f"{path}/", folder)
            else:
                yield path, entry.is_file(follow_symlinks=False)
