"""Hands files to a child process, so that a parser's crash, loop or appetite cannot harm the crawl."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from coursecrawl.attachments.limits import Limits
from coursecrawl.text import shorten

MAX_PROBLEM = 500
_DEFAULT_LIMITS = Limits()
# An egg that scrapyd activated is on this process's path and nowhere else.
_START = "import sys; sys.path[:] = sys.argv[1:]; from coursecrawl.attachments.worker import serve; serve()"
# What Python needs to start and to find its libraries. The rest may hold passwords.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUTF8"),
    *("SYSTEMROOT", "APPDATA", "USERPROFILE", "TEMP", "TMP"),
)


class FileContent(NamedTuple):
    format: str | None
    """By the content, whatever the name says; "html" for a page that was served in place of the file."""
    text: str
    problem: str | None
    """Why some or all of the text is missing. A format that has no reader is no problem."""


class AttachmentReader:
    """Reads one file at a time. The child starts with the first file."""

    def __init__(self, limits: Limits = _DEFAULT_LIMITS) -> None:
        self._limits = limits
        # A thread, since the event loop that Twisted needs on Windows cannot run subprocesses.
        self._thread = ThreadPoolExecutor(1, "attachments")
        self._child: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._is_closed = False

    async def read(self, path: Path, name: str, content_type: str) -> FileContent:
        return await asyncio.wrap_future(self._thread.submit(self._read, path, name, content_type))

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            if self._child:
                self._child.kill()
        self._thread.shutdown()
        self._discard_child()

    def _read(self, path: Path, name: str, content_type: str) -> FileContent:
        job = {"path": str(path.absolute()), "name": name, "content_type": content_type, "limits": self._limits}
        format_, room, parts_begun = None, self._limits.characters, 0
        texts: list[str] = []
        problems: list[str] = []
        for _ in range(self._limits.attempts):
            member, is_cut_short = "", False
            for kind, value in self._ask(job | {"skip": parts_begun, "room": room}):
                if kind == "format":
                    format_ = value
                elif kind == "part":
                    member, parts_begun = value, parts_begun + 1
                elif kind == "text":
                    texts.append(value)
                    room -= len(value) + 1
                else:
                    problems.append(f"{member}: {value}" if member else value)
                    is_cut_short = kind == "ended"
            if not (is_cut_short and member):
                break
        return FileContent(format_, "\n".join(texts), shorten("; ".join(problems), MAX_PROBLEM) or None)

    def _ask(self, job: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """The child's messages about a job. If it dies over it, the last is ("ended", why)."""
        try:
            child = self._running_child()
        except OSError as error:
            yield "problem", f"the reader did not start: {error}"
            return
        assert child.stdin and child.stdout
        deadline = time.monotonic() + self._limits.seconds
        timer = threading.Timer(self._limits.seconds, child.kill)
        timer.start()
        try:
            # A child that dies closes its pipes, perhaps in the middle of a message.
            with suppress(OSError, ValueError):
                child.stdin.write(json.dumps(job).encode() + b"\n")
                child.stdin.flush()
                for kind, value in map(json.loads, child.stdout):
                    if kind == "done":
                        return
                    yield kind, value
        finally:
            timer.cancel()
        self._discard_child()
        is_late = time.monotonic() >= deadline
        yield "ended", f"not read within {self._limits.seconds:g} s" if is_late else "the reader crashed"

    def _running_child(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._is_closed:
                raise OSError("it has been closed")
            if self._child is None or self._child.poll() is not None:
                self._discard_child()
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                )
            return self._child

    def _discard_child(self) -> None:
        child, self._child = self._child, None
        if child:
            # Leaving the block closes the pipes and waits; a request that was never sent makes that raise.
            with suppress(OSError), child:
                child.kill()
