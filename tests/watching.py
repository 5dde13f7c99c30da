"""For tests of troubles: a webhook that collects alerts, a clock that is wrong, and a PostgreSQL that can be stopped."""

import json
import os
import subprocess
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from commands import Running
from playhouse.db_url import connect

from coursecrawl.store.models import database

DAY = 86_400


class Alerts:
    def __init__(self, server, monkeypatch, temporary_folder):
        self.server = server
        server.pages["/hook"] = "ok"
        monkeypatch.setenv("TMPDIR", str(temporary_folder))
        monkeypatch.setenv("COURSECRAWL_ALERTS", f"json://{server.host}/hook")

    def take(self):
        """The titles that were delivered since the last call."""
        delivered, self.server.log = [asked for asked in self.server.log if asked.status == 200], []
        return [json.loads(asked.body)["title"].removeprefix("coursecrawl: ") for asked in delivered]


def _shift_clock(seconds):
    real = time.time
    time.time = lambda: real() + seconds


def clock_off_by(days):
    return partial(_shift_clock, days * DAY)


def command(*arguments, code=0, prepare=None):
    result = Running("coursecrawl", *arguments, prepare=prepare).wait()
    assert result.code == code, result
    return result


def troubles(*arguments, prepare=None):
    """What `status` lists, as (site, kind). Checks that its exit status and its `healthy` agree with that."""
    result = Running("coursecrawl", "status", "--json", *arguments, prepare=prepare).wait()
    found = [(record["site"], trouble["kind"]) for record in result.records for trouble in record["troubles"]]
    assert result.code == (1 if found else 0), result.err
    assert not any(record["healthy"] for record in result.records if record["troubles"])
    return found


@contextmanager
def postgresql_stopped(url):
    """Stops the tests' own scratch cluster, and starts it again as it was."""
    with closing(connect(url)) as db:
        data = Path(db.execute_sql("SHOW data_directory").fetchone()[0])
    program = Path((data / "postmaster.opts").read_text().split()[0]).with_name("pg_ctl")
    user = data.owner() if os.name == "posix" and os.geteuid() == 0 else None

    def pg_ctl(*arguments):
        command = [program, "-D", data, "-l", "log", *arguments]
        subprocess.run(command, user=user, cwd=data.parent, check=True, stdout=subprocess.DEVNULL)

    database.close()
    pg_ctl("-m", "fast", "stop")
    try:
        yield
    finally:
        pg_ctl("-s", "restart")
