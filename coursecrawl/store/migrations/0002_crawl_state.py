"""Runs, the pages that they know, and changes that wait for a verdict."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        CREATE TABLE run (
            id {serial}, site_id INTEGER NOT NULL REFERENCES site (id), started BIGINT NOT NULL, finished BIGINT,
            outcome TEXT NOT NULL, cause TEXT NOT NULL, mirrored BOOLEAN NOT NULL, counts TEXT NOT NULL,
            evidence TEXT NOT NULL, problems TEXT NOT NULL
        );
        CREATE INDEX run_site ON run (site_id, id);
        CREATE TABLE known_page (
            site_id INTEGER NOT NULL REFERENCES site (id), key BIGINT NOT NULL, url TEXT NOT NULL, role TEXT NOT NULL,
            pending BOOLEAN NOT NULL, backfill BOOLEAN NOT NULL, depth INTEGER NOT NULL, found_at BIGINT NOT NULL,
            found_run INTEGER NOT NULL, fetched_at BIGINT, etag TEXT, last_modified TEXT, failures INTEGER NOT NULL,
            misses INTEGER NOT NULL, missing BOOLEAN NOT NULL, productive BOOLEAN NOT NULL, listing BIGINT,
            claims TEXT, walked TEXT, details TEXT, PRIMARY KEY (site_id, key)
        );
        CREATE TABLE change (
            resource_id INTEGER PRIMARY KEY REFERENCES resource (id), site_id INTEGER NOT NULL REFERENCES site (id),
            held BOOLEAN NOT NULL, page_key BIGINT NOT NULL, seen_at BIGINT NOT NULL, url TEXT NOT NULL,
            raw TEXT NOT NULL, files TEXT, attachment_text TEXT
        );
        CREATE TABLE topic_statistics (
            site_id INTEGER PRIMARY KEY REFERENCES site (id), lexicon TEXT NOT NULL, resources INTEGER NOT NULL,
            frequencies TEXT NOT NULL
        )
        """,
    )
