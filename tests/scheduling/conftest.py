import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from commands import ROOT, copy_checkout, wait_until
from servers import free_port

USER, PASSWORD = "head", "n0de-secret"
OWN_VENV = Path(sys.executable).parent.parent


class Node:
    """A real scrapyd with the shipped configuration, a folder of its own, and the egg deployed as a user would."""

    def __init__(self, folder, checkout, home, checkout_venv, node_venv):
        self.folder, self.checkout, self._checkout_venv, port = folder, checkout, checkout_venv, free_port()
        self.url, self.address = f"http://127.0.0.1:{port}", f"http://{USER}:{PASSWORD}@127.0.0.1:{port}"
        folder.mkdir()
        settings = (
            (ROOT / "deploy/scrapyd.conf")
            .read_text()
            .replace("6800", str(port))
            .replace("interval = 1", "interval = 0.2")
        )
        (folder / "scrapyd.conf").write_text(
            settings.replace("username =", f"username = {USER}").replace("password =", f"password = {PASSWORD}")
        )
        command = [node_venv / "bin/scrapyd", "--pidfile=", "--logfile=scrapyd.log"]
        # A checkout on PYTHONPATH would be run instead of the egg.
        environment = os.environ | {"COURSECRAWL_HOME": str(home), "PYTHONPATH": ""}
        self.process = subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True)

    def deploy(self):
        wait_until(self._answers)
        shipped = (ROOT / "scrapy.cfg").read_text().replace("http://127.0.0.1:6800", self.url)
        (self.checkout / "scrapy.cfg").write_text(f"{shipped}username = {USER}\npassword = {PASSWORD}\n")
        assert json.loads(self._tool("scrapyd-deploy"))["spiders"] == 1

    def schedule(self, *arguments):
        options = [part for argument in arguments for part in ("--arg", argument)]
        job = self._tool("scrapyd-client", "schedule", "-p", "coursecrawl", "generic", *options).split()[-1]
        status = {"url": f"{self.url}/status.json", "params": {"job": job}, "auth": (USER, PASSWORD), "timeout": 10}
        wait_until(lambda: requests.get(**status).json()["currstate"] == "finished")
        return next(self.folder.rglob(f"{job}.log")).read_text("utf-8")

    def jobs_had(self):
        return len(list(self.folder.glob("logs/*/*/*.log")))

    def kill(self):
        """As a power cut would: scrapyd and its jobs at once. They are the process group that this started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _tool(self, name, *arguments):
        command = [self._checkout_venv / "bin" / name, *arguments]
        done = subprocess.run(command, cwd=self.checkout, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(self.url, timeout=10).status_code == 401


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


@pytest.fixture
def start_node(tmp_path, checkout):
    if os.name != "posix":
        pytest.skip("a node is stopped by its POSIX process group")
    nodes = []

    def start(home=None, checkout_venv=OWN_VENV, node_venv=OWN_VENV):
        folder = tmp_path / f"node{len(nodes)}"
        nodes.append(Node(folder, checkout, home or folder / "home", checkout_venv, node_venv))
        nodes[-1].deploy()
        return nodes[-1]

    yield start
    for node in nodes:
        node.kill()
