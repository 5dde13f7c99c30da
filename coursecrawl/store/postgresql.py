"""PostgreSQL through psycopg 3, taking any text that SQLite would."""

from typing import Any

from peewee import PostgresqlDatabase
from psycopg.types.string import StrDumperUnknown


class _TextWithoutNul(StrDumperUnknown):
    def dump(self, obj: str) -> Any:
        # PostgreSQL refuses NUL, which a header or an address may hold. SUB is as invisible, and matches no name.
        return super().dump(obj.replace("\0", "\x1a"))


class Postgresql(PostgresqlDatabase):
    def connect(self, reuse_if_open: bool = False) -> bool:
        is_new = super().connect(reuse_if_open)
        if is_new:
            self.connection().adapters.register_dumper(str, _TextWithoutNul)
        return is_new
