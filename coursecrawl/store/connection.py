"""Opening the database, bringing its schema up to date, and writing to it."""

import pkgutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from peewee import DatabaseError, SqliteDatabase
from playhouse.migrations import Migration, Runner

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.store import migrations
from coursecrawl.store.locks import exclusive
from coursecrawl.store.models import database

BUSY_SECONDS = 120


def open_database(home: Home) -> None:
    """Point the models at the home's database, creating or upgrading it as needed."""
    if database.obj is not None and database.obj.database == str(home.sqlite_file):
        return
    close_database()
    pragmas = {"synchronous": "normal", "foreign_keys": 1, "cache_size": -32_000}
    database.initialize(SqliteDatabase(str(home.sqlite_file), timeout=BUSY_SECONDS, pragmas=pragmas))
    try:
        _migrate(home)
    except BaseException as error:
        close_database()
        if isinstance(error, DatabaseError):
            raise UserError(f"Cannot open the database {home.sqlite_file}: {error}.") from None
        raise


def close_database() -> None:
    if database.obj is not None:
        database.close()
        database.initialize(None)


def is_sqlite() -> bool:
    return isinstance(database.obj, SqliteDatabase)


def writing() -> AbstractContextManager[Any]:
    """A transaction that may write. SQLite takes its lock at once, because it cannot wait for it after a read."""
    return database.atomic("IMMEDIATE") if is_sqlite() else database.atomic()


@contextmanager
def reading() -> Iterator[None]:
    """Several queries that see the same moment, whatever crawls write meanwhile."""
    with database.atomic():
        yield


def run_ddl(db: Any, script: str) -> None:
    """Run a migration's statements. `{serial}` stands for a self-numbering primary key."""
    on_sqlite = isinstance(db, SqliteDatabase)
    script = script.replace("{serial}", "INTEGER PRIMARY KEY" if on_sqlite else "SERIAL PRIMARY KEY")
    for statement in script.replace("{without_rowid}", "WITHOUT ROWID" if on_sqlite else "").split(";"):
        db.execute_sql(statement)


class _PackagedMigration(Migration):
    def load(self) -> ModuleType:
        return import_module(self.path)


class _PackagedRunner(Runner):
    """peewee's runner looks for files, and finds none inside a zipped egg."""

    def migrations(self) -> list[Migration]:
        names = sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))
        return [_PackagedMigration(int(name[:4]), name, f"{migrations.__name__}.{name}", None) for name in names]


def _migrate(home: Home) -> None:
    runner = _PackagedRunner(database.obj)
    status = runner.status()
    if unknown := [migration.name for migration in status if migration.path is None]:
        raise UserError(
            f"The database was written by a newer coursecrawl (it has migration {unknown[0]}). "
            "Upgrade coursecrawl; the data is untouched."
        )
    if not all(migration.applied for migration in status):
        with exclusive(home, "migrate"):
            if is_sqlite():
                database.pragma("journal_mode", "wal")
            with writing():
                runner.up()
