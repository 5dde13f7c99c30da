"""What crawls a site for the scheduler: a process of this machine, or a scrapyd node."""

import logging
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit

import requests
from scrapyd_client import ScrapydClient
from scrapyd_client.exceptions import ErrorResponse, MalformedResponse
from scrapyd_client.pyclient import HEADERS, _process_response

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.processes import start_command
from coursecrawl.sites.snapshots import take_snapshot

logger = logging.getLogger("coursecrawl")

PROJECT = "coursecrawl"
NODE_TIMEOUT = 10
_NODE_ERRORS = (requests.RequestException, ErrorResponse, MalformedResponse, KeyError)


class Job(Protocol):
    place: str

    def has_ended(self) -> bool: ...

    def stop(self) -> None:
        """When the scheduler ends."""


class NoWorker(Exception):
    """No node can take a job."""


class Workers(Protocol):
    def start(self, site: str, source: str, running: int) -> Job | None:
        """None if it has to wait until one of the `running` jobs ends."""


class _Process:
    place = "this machine"

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(30)


class LocalProcesses:
    def __init__(self, home: Home, at_once: int) -> None:
        self._home = home
        self._at_once = at_once

    def start(self, site: str, source: str, running: int) -> Job | None:
        return _Process(start_command(self._home, "crawl", "--", source)) if running < self._at_once else None


class _Node(ScrapydClient):
    """scrapyd-client's own requests have no timeout, and a dead machine would stall the schedule."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise UserError("Write a node's address as http://USER:PASSWORD@HOST:6800")
        url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        super().__init__(url, unquote(parts.username or ""), unquote(parts.password or ""))
        self.fault: str | None = None

    def _get(self, basename: str, params: Any = None) -> Any:
        return self._ask("GET", basename, params=params)

    def _post(self, basename: str, data: Any) -> Any:
        return self._ask("POST", basename, data=data)

    def _ask(self, method: str, basename: str, **content: Any) -> Any:
        url = f"{self.url}/{basename}.json"
        response = requests.request(method, url, headers=HEADERS, auth=self.auth, timeout=NODE_TIMEOUT, **content)
        if response.status_code == 401:
            raise ErrorResponse("it refuses the name or password")
        return _process_response(response)

    def note(self, error: Exception | None) -> None:
        """Log a fault once, not at every look."""
        fault = error and (
            str(error)[-200:] if isinstance(error, ErrorResponse) else "it does not answer as scrapyd does"
        )
        if fault and fault != self.fault:
            logger.error("The node %s cannot be used: %s.", self.url, fault)
        self.fault = fault or None


class _NodeJob:
    def __init__(self, node: _Node, job: str) -> None:
        self._node, self._job, self.place = node, job, node.url

    def has_ended(self) -> bool:
        """scrapyd calls a failed job finished, so this says nothing of the outcome."""
        try:
            return self._node.status(self._job, PROJECT)["currstate"] not in ("pending", "running")
        except _NODE_ERRORS as error:
            self._node.note(error)
            return True

    def stop(self) -> None:
        """It goes on, and the next scheduler finds its lock."""


class ScrapydNodes:
    def __init__(self, home: Home, addresses: Sequence[str]) -> None:
        if not home.database_url:
            raise UserError(
                "Nodes share their finds through PostgreSQL. Set COURSECRAWL_DATABASE_URL, here and on each."
            )
        self._home = home
        self._nodes = list(map(_Node, addresses))

    def start(self, site: str, source: str, running: int) -> Job:
        take_snapshot(self._home)
        loads = {}
        for node in self._nodes:
            try:
                status = node.daemonstatus()
                loads[node] = status["pending"] + status["running"]
            except _NODE_ERRORS as error:
                node.note(error)
        for node in sorted(loads, key=loads.__getitem__):
            try:
                job = _NodeJob(node, node.schedule(PROJECT, "generic", [("site", site)]))
            except _NODE_ERRORS as error:
                node.note(error)
                continue
            node.note(None)
            return job
        raise NoWorker
