"""The order that feeds share, begun so that each feed keeps the items that it has."""

import time
from typing import Any

from peewee import SqliteDatabase

from coursecrawl.store.connection import run_ddl

_FILING = "site_id, grades, stage, subjects, kind, edition, volume, format, topics"
_WEEK = 7 * 24 * 3600
# Bits of resource.withheld.
_UNRELEASED, _OFF_TOPIC, _REPOST = 1 | 2 | 16, 32, 64


def up(migrator: Any, db: Any) -> None:
    # Feeds were last written when the last run ended. They had that week's news, and then all else by recency.
    now = int(time.time())
    (last_run,) = db.execute_sql(f"SELECT max(finished) FROM run WHERE finished <= {now}").fetchone()
    week_began = (last_run or now) - _WEEK
    # Withdrawn and hidden resources go last, or their places would push out items that feeds have.
    # Of a repost group, the leading copy has the first turn, because feeds had the group where that copy stood.
    run_ddl(
        db,
        f"""
        CREATE TABLE place (
            number INTEGER PRIMARY KEY, item INTEGER NOT NULL, turn INTEGER NOT NULL,
            resource_id INTEGER NOT NULL REFERENCES resource (id) ON DELETE CASCADE, news_at BIGINT, withheld INTEGER,
            site_id INTEGER NOT NULL, grades INTEGER NOT NULL, stage TEXT, subjects TEXT NOT NULL, kind TEXT,
            edition TEXT, volume TEXT, format TEXT, topics TEXT NOT NULL
        );
        INSERT INTO place
        SELECT
            CASE WHEN fresh_at IS NULL
                THEN -row_number() OVER (PARTITION BY fresh_at IS NULL ORDER BY is_gone, recency DESC, id DESC)
                ELSE row_number() OVER (PARTITION BY fresh_at IS NULL ORDER BY fresh_at, recency, id)
            END,
            item, row_number() OVER (PARTITION BY item ORDER BY is_gone, withheld, id) - 1,
            id, fresh_at, withheld, {_FILING}
        FROM (
            SELECT id, recency, withheld, {_FILING}, coalesce(repost_group, id) AS item,
                withheld NOT IN (0, {_REPOST}) AS is_gone,
                CASE WHEN withheld IN (0, {_REPOST}) AND news_at >= {week_began} THEN news_at END AS fresh_at
            FROM resource WHERE withheld & {_UNRELEASED | _OFF_TOPIC} = 0
        ) AS once_listed
        ORDER BY 1;
        CREATE INDEX place_item ON place (item);
        ALTER TABLE resource ADD COLUMN placed_revision INTEGER NOT NULL DEFAULT 0;
        UPDATE resource SET placed_revision = revision WHERE withheld & {_UNRELEASED} = 0;
        CREATE INDEX resource_revised ON resource (id) WHERE CASE WHEN revision = placed_revision THEN 1 END IS NULL;
        ALTER TABLE subscription ADD COLUMN owed_since BIGINT
        """,
    )
    if not isinstance(db, SqliteDatabase):
        db.execute_sql("ANALYZE place")
