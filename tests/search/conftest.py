import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest
from factories import make_site
from playhouse.db_url import connect
from servers import free_port

from coursecrawl.store.connection import _migrate, close_database
from coursecrawl.store.models import database

_numbers = count()


@pytest.fixture(scope="session")
def postgresql():
    """The URL of a scratch cluster on loopback."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-o", f"-F -p {port} -h 127.0.0.1 -c unix_socket_directories=", "-l", "log", "start")
        yield f"postgresql://postgres@127.0.0.1:{port}"
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgresql"])
def any_home(request, home):
    if request.param == "postgresql":
        url, name = request.getfixturevalue("postgresql"), f"test{next(_numbers)}"
        server = connect(f"{url}/postgres")
        server.execute_sql(f"CREATE DATABASE {name}")
        server.close()
        close_database()
        database.initialize(connect(f"{url}/{name}"))
        _migrate(home)
    return home


@pytest.fixture
def kejian(any_home):
    return make_site()
