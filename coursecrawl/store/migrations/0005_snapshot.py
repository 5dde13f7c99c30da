"""The copy of rules and dictionaries that scrapyd nodes crawl by."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(db, "CREATE TABLE snapshot (id {serial}, digest TEXT NOT NULL, files TEXT NOT NULL)")
