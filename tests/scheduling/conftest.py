import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from commands import ROOT, wait_until
from servers import free_port

USER, PASSWORD = "head", "n0de-secret"


def tool(name, *arguments, cwd):
    done = subprocess.run([Path(sys.executable).with_name(name), *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Node:
    """A real scrapyd with the shipped configuration, a folder of its own, and the egg deployed as a user would."""

    def __init__(self, folder, checkout, home):
        self.folder, self.checkout, port = folder, checkout, free_port()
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
        command = [Path(sys.executable).with_name("scrapyd"), "--pidfile=", "--logfile=scrapyd.log"]
        self.process = subprocess.Popen(
            command, cwd=folder, env=os.environ | {"COURSECRAWL_HOME": str(home)}, start_new_session=True
        )

    def deploy(self):
        wait_until(self._answers)
        shipped = (ROOT / "scrapy.cfg").read_text().replace("http://127.0.0.1:6800", self.url)
        (self.checkout / "scrapy.cfg").write_text(f"{shipped}username = {USER}\npassword = {PASSWORD}\n")
        assert '"spiders": 1' in tool("scrapyd-deploy", cwd=self.checkout)

    def schedule(self, *arguments):
        options = [part for argument in arguments for part in ("--arg", argument)]
        job = tool("scrapyd-client", "schedule", "-p", "coursecrawl", "generic", *options, cwd=self.checkout).split()[
            -1
        ]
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

    def _answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(self.url, timeout=10).status_code == 401


@pytest.fixture
def start_node(tmp_path):
    if os.name != "posix":
        pytest.skip("a node is stopped by its POSIX process group")
    checkout, nodes = tmp_path / "checkout", []
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests"))

    def start(home=None):
        folder = tmp_path / f"node{len(nodes)}"
        nodes.append(Node(folder, checkout, home or folder / "home"))
        nodes[-1].deploy()
        return nodes[-1]

    yield start
    for node in nodes:
        node.kill()
