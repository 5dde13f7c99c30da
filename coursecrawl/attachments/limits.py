"""What reading one file may cost."""

from typing import NamedTuple

MEGABYTE = 1024 * 1024


class Limits(NamedTuple):
    seconds: float = 30
    """For one attempt. Only an archive gets another, which begins after the member that ended the last."""
    attempts: int = 3
    memory: int = 1536 * MEGABYTE
    unpacked: int = 256 * MEGABYTE
    """For the file itself, and again for all that is unpacked from it."""
    members: int = 2000
    depth: int = 3
    """Of archives within archives, the outermost included."""
    characters: int = 1_000_000


class Unreadable(Exception):
    """Why a file, or a member of an archive, gives no text."""
