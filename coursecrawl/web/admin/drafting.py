"""Running `learn` for the browser. A survey takes about a minute, which is longer than a proxy waits."""

import re
import secrets
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.processes import start_command

SECONDS_BEFORE_PROGRESS = 15
MOST_KEPT = 20
_REQUEST = re.compile(r"\(request (\d+) of at most (\d+)\)$")

_workers = ThreadPoolExecutor(4, "drafting")
_draftings: dict[str, "Drafting"] = {}


@dataclass
class Drafting:
    form: dict[str, Any]
    """What the operator had typed."""
    token: str = field(default_factory=secrets.token_urlsafe)
    requests: tuple[int, int] = (0, 1)
    """How many were made, and the most that will be."""
    outcome: "Future[dict[str, Any]]" = field(default_factory=Future)


def start_drafting(home: Home, listing: str, examples: list[dict[str, Any]], form: dict[str, Any]) -> Drafting:
    drafting = Drafting(form)
    _draftings[drafting.token] = drafting
    for token in list(_draftings)[:-MOST_KEPT]:
        _draftings.pop(token, None)
    drafting.outcome = _workers.submit(
        _learn, home, listing, examples, lambda made: setattr(drafting, "requests", made)
    )
    wait([drafting.outcome], SECONDS_BEFORE_PROGRESS)
    return drafting


def drafting_of(token: str) -> Drafting | None:
    return _draftings.get(token)


def _learn(
    home: Home, listing: str, examples: list[dict[str, Any]], show: Callable[[tuple[int, int]], None]
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "draft.json").open("w+b") as draft:
        (file := Path(folder, "examples.yaml")).write_bytes(orjson.dumps(examples))
        arguments = ("--listing", listing, "--", str(file)) if examples else ("--", listing)
        messages = []
        with start_command(home, "learn", "--json", *arguments, stdout=draft, stderr=subprocess.PIPE) as process:
            for line in process.stderr or ():
                messages.append(line.decode("utf-8", "replace").rstrip())
                if counts := _REQUEST.search(messages[-1]):
                    show((int(counts[1]), int(counts[2])))
        if process.returncode:
            raise UserError("\n".join(messages).rpartition("Error: ")[2])
        draft.seek(0)
        learned: dict[str, Any] = orjson.loads(draft.read())
        return learned
