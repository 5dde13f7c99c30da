"""Writing a file so that no reader ever sees half of it."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes, scratch: Path | None = None) -> None:
    """Replace `path` in one step. `scratch` is a folder on the same disk for the unfinished file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = (scratch or path.parent) / f".{os.urandom(8).hex()}.tmp"
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise
