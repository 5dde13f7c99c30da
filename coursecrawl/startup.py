"""What every command does first, before its heavy imports."""

import atexit
import gc
import os
import sys


def start_quickly(needs_postgresql: bool) -> None:
    """`needs_postgresql` is for a command that is given the database by other means than the environment."""
    # At its default pace the collector takes a tenth of a crawl, mostly to walk the imported modules again.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if not (needs_postgresql or os.environ.get("COURSECRAWL_DATABASE_URL")):
        # peewee imports the PostgreSQL driver wherever it is installed, which takes up to a tenth of a second.
        sys.modules.setdefault("psycopg", None)  # type: ignore[arg-type]
