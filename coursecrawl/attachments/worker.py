"""The child process. It takes a JSON job a line, and answers with [kind, value] lines as it goes."""

import faulthandler
import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from coursecrawl.attachments.limits import Limits, Unreadable
from coursecrawl.attachments.parts import Unpacker
from coursecrawl.attachments.sniffing import true_format
from coursecrawl.text import clean_line, one_line, printable, shorten

_GRACE_SECONDS = 2
_SEPARATORS = str.maketrans("\r\x0b\x0c\x07", "\n\n\n ")


def serve() -> None:
    # Ctrl-C reaches the whole process group, and the parent still wants the file in hand.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a reader prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[jobs], daemon=True).start()
    while True:
        job = json.loads(jobs.get())
        limits = Limits(*job.pop("limits"))
        _limit_memory(limits.memory)
        # This watchdog needs no interpreter lock, so it also ends an orphan that is stuck in native code.
        faulthandler.dump_traceback_later(limits.seconds + _GRACE_SECONDS, exit=True)
        for message in _answer(limits, **job):
            answers.write(json.dumps(message).encode() + b"\n")
            answers.flush()
        faulthandler.cancel_dump_traceback_later()


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    for line in os.fdopen(os.dup(0), "rb"):
        jobs.put(line)
    os._exit(0)


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        # It is refused where the operator has set a lower limit.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _answer(limits: Limits, path: str, name: str, content_type: str, skip: int, room: int) -> Iterator[tuple[str, Any]]:
    try:
        with Path(path).open("rb") as file:
            format_ = true_format(file, name, content_type)
            yield "format", format_
            for part in islice(Unpacker(limits).parts(file, format_), skip, None):
                yield "part", shorten(printable(part.name), 100)
                try:
                    text = _tidy(part.read()[: 2 * limits.characters])
                except BaseException as error:  # a panic in a Rust parser is no Exception
                    yield "problem", _explain(error)
                    continue
                if kept := text[: max(room, 0)]:
                    yield "text", kept
                    room -= len(kept) + 1
                if kept != text:
                    yield "problem", f"only the first {limits.characters:,} characters are kept"
                    break
    except Exception as error:
        yield "problem", _explain(error)
    yield "done", None


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(one_line, printable(text.translate(_SEPARATORS)).split("\n"))))


def _explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "it needs more memory than is allowed"
    reason = clean_line(str(error))[:200] or type(error).__name__
    return reason if isinstance(error, Unreadable) else f"cannot be read ({reason})"
