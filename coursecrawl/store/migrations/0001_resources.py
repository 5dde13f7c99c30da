"""Sites, their resources, and the files published from them."""

from typing import Any

from coursecrawl.store.connection import run_ddl


def up(migrator: Any, db: Any) -> None:
    run_ddl(
        db,
        """
        CREATE TABLE site (
            id {serial}, name TEXT NOT NULL UNIQUE, former_names TEXT NOT NULL, title TEXT NOT NULL,
            url TEXT NOT NULL, language TEXT NOT NULL, timezone TEXT NOT NULL, school_system TEXT NOT NULL,
            id_seed TEXT NOT NULL UNIQUE, rule_file TEXT, start_keys TEXT NOT NULL, rule_digest TEXT NOT NULL,
            address_digest TEXT NOT NULL, site_wide TEXT NOT NULL, not_before BIGINT NOT NULL, dictionary_use TEXT,
            walked BOOLEAN NOT NULL, alerted TEXT NOT NULL, subject_names TEXT NOT NULL,
            topic TEXT, paused BOOLEAN NOT NULL, on_hold BOOLEAN NOT NULL, baseline TEXT
        );
        CREATE TABLE resource (
            id {serial}, site_id INTEGER NOT NULL REFERENCES site (id), withheld INTEGER NOT NULL,
            recency BIGINT NOT NULL, news_at BIGINT, revision INTEGER NOT NULL,
            grades INTEGER NOT NULL, stage TEXT, subjects TEXT NOT NULL, kind TEXT, edition TEXT, volume TEXT,
            format TEXT, topics TEXT NOT NULL, repost_group INTEGER,
            size BIGINT, published TEXT, published_at BIGINT, dated_at BIGINT NOT NULL,
            first_seen BIGINT NOT NULL, changed BIGINT NOT NULL, key BIGINT NOT NULL, page_key BIGINT NOT NULL,
            uid TEXT NOT NULL UNIQUE, url TEXT NOT NULL, title TEXT NOT NULL, listing_set TEXT NOT NULL,
            decided_by TEXT NOT NULL, unknown TEXT, corrections TEXT,
            files TEXT, raw TEXT NOT NULL
        );
        CREATE UNIQUE INDEX resource_key ON resource (site_id, key);
        CREATE INDEX resource_page ON resource (site_id, page_key);
        CREATE INDEX resource_listing ON resource (
            recency, id, withheld, grades, subjects, stage, site_id, kind, edition, volume, format, news_at, revision,
            topics
        );
        CREATE INDEX resource_coverage ON resource (site_id, id, grades, stage, subjects, published_at);
        CREATE INDEX resource_news ON resource (news_at) WHERE news_at IS NOT NULL;
        CREATE INDEX resource_withheld ON resource (site_id, withheld) WHERE withheld <> 0;
        CREATE INDEX resource_unknown ON resource (site_id) WHERE unknown IS NOT NULL;
        CREATE INDEX resource_reposts ON resource (
            repost_group, id, withheld, revision, grades, stage, subjects, topics, edition, volume, kind
        ) WHERE repost_group IS NOT NULL;
        CREATE TABLE attachment_text (resource_id INTEGER PRIMARY KEY REFERENCES resource (id), text TEXT NOT NULL);
        CREATE TABLE mark (
            key BIGINT NOT NULL, site_id INTEGER NOT NULL, resource_id INTEGER NOT NULL,
            PRIMARY KEY (key, site_id, resource_id)
        ) {without_rowid};
        CREATE TABLE published_file (
            folder TEXT NOT NULL, path TEXT NOT NULL, signature TEXT NOT NULL, sha256 TEXT NOT NULL,
            PRIMARY KEY (folder, path)
        )
        """,
    )
