"""The last good copy of each resource's pages."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        CREATE TABLE copy_template (
            site_id INTEGER NOT NULL REFERENCES site (id), key BIGINT NOT NULL, content {bytes} NOT NULL,
            PRIMARY KEY (site_id, key)
        );
        CREATE TABLE stored_copy (
            resource_id INTEGER PRIMARY KEY REFERENCES resource (id) ON DELETE CASCADE, template BIGINT NOT NULL,
            content {bytes} NOT NULL
        );
        CREATE INDEX stored_copy_template ON stored_copy (template);
        ALTER TABLE change ADD COLUMN copy_template BIGINT;
        ALTER TABLE change ADD COLUMN copy_content {bytes}
        """,
    )
