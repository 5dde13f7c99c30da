"""Teachers' class pages, and their pictures."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        CREATE TABLE class_page (
            id {serial}, key TEXT NOT NULL UNIQUE, owner_id INTEGER NOT NULL REFERENCES account (id),
            language TEXT NOT NULL, version INTEGER NOT NULL, edited BIGINT NOT NULL, published_at BIGINT,
            draft TEXT NOT NULL, published TEXT
        );
        CREATE TABLE picture (
            id {serial}, page_id INTEGER NOT NULL REFERENCES class_page (id) ON DELETE CASCADE, name TEXT NOT NULL,
            width INTEGER NOT NULL, height INTEGER NOT NULL, uploaded BIGINT NOT NULL, content {bytes} NOT NULL,
            UNIQUE (page_id, name)
        )
        """,
    )
