"""The filing that a user's own pipeline gave a resource."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(db, "ALTER TABLE resource ADD COLUMN filing TEXT; ALTER TABLE change ADD COLUMN filing TEXT")
