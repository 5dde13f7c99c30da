"""What a whole Python process costs, with its bytecode cached as in an installed package."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
# A child inherits its parent's peak memory, so a small process stands between this one and the command.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ), 0)
print("\\n", usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def run_python(*arguments, variables=(), cwd=ROOT):
    """All that it printed, and its cost."""
    environment = os.environ | dict(variables) | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-S", "-c", LAUNCHER, *arguments]
    done = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    messages, figures = done.stderr.rstrip().rsplit("\n", 1)
    return done.stdout + messages, Cost(*map(float, figures.split()))
