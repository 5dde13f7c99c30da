"""The web app's accounts."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        CREATE TABLE account (
            id {serial}, name TEXT NOT NULL UNIQUE, is_admin BOOLEAN NOT NULL, password_hash TEXT NOT NULL,
            session_key TEXT NOT NULL UNIQUE
        )
        """,
    )
