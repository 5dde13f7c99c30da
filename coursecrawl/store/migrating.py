"""Applying the migrations that a database lacks."""

from importlib import import_module
from types import ModuleType

from playhouse.migrations import Migration, Runner

from coursecrawl.home import Home
from coursecrawl.store import migrations
from coursecrawl.store.connection import is_sqlite, writing
from coursecrawl.store.locks import exclusive_everywhere
from coursecrawl.store.models import database


class _PackagedMigration(Migration):
    def load(self) -> ModuleType:
        return import_module(self.path)


class _PackagedRunner(Runner):
    """peewee's runner looks for files, and finds none inside a zipped egg."""

    names: list[str]

    def migrations(self) -> list[Migration]:
        return [_PackagedMigration(int(name[:4]), name, f"{migrations.__name__}.{name}", None) for name in self.names]


def migrate(home: Home, names: list[str]) -> None:
    with exclusive_everywhere(home, "migrate"):
        if is_sqlite():
            database.pragma("journal_mode", "wal")
        with writing():
            runner = _PackagedRunner(database.obj)
            runner.names = names
            runner.up()
