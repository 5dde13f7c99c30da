"""Opening the database, and bringing its schema up to date."""

import pkgutil

from peewee import Database, DatabaseError, SqliteDatabase, Table

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.store import migrations
from coursecrawl.store.connection import using
from coursecrawl.store.models import database
from coursecrawl.text import one_line

BUSY_SECONDS = 120


def open_database(home: Home) -> None:
    """Point the models at the home's database, creating or upgrading it as needed."""
    if database.obj is None or database.obj.address != (home.database_url or home.sqlite_file):
        close_database()
        database.initialize(connect(home))


def connect(home: Home) -> Database:
    """The home's database, with its schema up to date."""
    if home.database_url:
        db, name = _postgresql(home.database_url), "at COURSECRAWL_DATABASE_URL"
    else:
        pragmas = {"synchronous": "normal", "foreign_keys": 1, "cache_size": -32_000}
        db, name = SqliteDatabase(str(home.sqlite_file), timeout=BUSY_SECONDS, pragmas=pragmas), str(home.sqlite_file)
    db.address = home.database_url or home.sqlite_file
    try:
        with using(db):
            _bring_up_to_date(home)
    except BaseException as error:
        db.close()
        if isinstance(error, DatabaseError):
            raise UserError(f"Cannot open the database {name}: {one_line(str(error))}") from None
        raise
    return db


def _postgresql(url: str) -> Database:
    from playhouse import db_url  # loads every database that peewee knows

    try:
        from coursecrawl.store.postgresql import Postgresql
    except ImportError:
        remedy = 'In the coursecrawl folder, run: pip install ".[postgresql]"'
        raise UserError(f"PostgreSQL needs its driver. {remedy}") from None
    # The message does not repeat the URL, which may hold a password.
    mistake = UserError(
        "Write COURSECRAWL_DATABASE_URL as postgresql://USER:PASSWORD@HOST/DATABASE, or leave it unset."
    )
    try:
        settings = db_url.parse(url, unquote_password=True, unquote_user=True)
    except ValueError:
        raise mistake from None
    if url.partition(":")[0].lower() not in ("postgresql", "postgres") or not settings["database"]:
        raise mistake
    # The server then notices within a minute that a machine has died, and frees its locks.
    options = (
        "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3 -c tcp_user_timeout=60000"
    )
    # Starting workers, or compiling a query, takes longer than most of these queries do.
    options += " -c max_parallel_workers_per_gather=0 -c jit=off"
    settings["options"] = f"{options} {settings.get('options', '')}"
    return Postgresql(**{"connect_timeout": 10, "client_encoding": "utf8"} | settings, prefer_psycopg3=True)


def close_database() -> None:
    if database.obj is not None:
        database.close()
        database.initialize(None)


def migration_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))


def _bring_up_to_date(home: Home) -> None:
    history = Table("schema_migration", ["name"]).bind(database.obj)
    applied = set(history.select().scalars()) if database.table_exists("schema_migration") else set()
    known = set(migration_names())
    if unknown := applied - known:
        raise UserError(
            f"The database was written by a newer coursecrawl (it has migration {min(unknown)}). "
            "Upgrade coursecrawl; the data is untouched."
        )
    if known - applied:
        from coursecrawl.store.migrating import migrate  # slow to import, and seldom needed

        migrate(home, migration_names())
