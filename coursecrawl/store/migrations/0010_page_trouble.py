"""What listings call each page, why a page gives no proper answer, a run's faults, and a site's former rules."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        ALTER TABLE known_page ADD COLUMN label TEXT;
        ALTER TABLE known_page ADD COLUMN trouble TEXT;
        ALTER TABLE run ADD COLUMN faults TEXT;
        ALTER TABLE site ADD COLUMN rule_history TEXT;
        UPDATE site SET baseline = NULL;
        UPDATE known_page SET etag = NULL, last_modified = NULL WHERE role = 'follow';
        UPDATE known_page SET walked = '{}' WHERE walked IS NOT NULL
        """,
    )
