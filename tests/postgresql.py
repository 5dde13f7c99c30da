"""A real PostgreSQL on loopback, for as long as the tests run."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import pytest
from playhouse.db_url import connect
from servers import free_port


@contextmanager
def scratch_postgresql():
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

        def new_database():
            name = f"test{next(numbers)}"
            with closing(connect(f"{url}/postgres")) as server:
                server.execute_sql(f"CREATE DATABASE {name}")
            return f"{url}/{name}"

        port, numbers = free_port(), count()
        url = f"postgresql://postgres@127.0.0.1:{port}"
        run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-o", f"-F -p {port} -h 127.0.0.1 -c unix_socket_directories=", "-l", "log", "start")
        try:
            yield new_database
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
