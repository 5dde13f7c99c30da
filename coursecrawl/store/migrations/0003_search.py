"""The full-text index, the stamps that tell a searching process what changed, and what digests have sent."""

from typing import Any

from peewee import SqliteDatabase

from coursecrawl.store.connection import run_ddl

_FIELDS = ("search_title", "search_about", "search_body")
_WATCHED = "site_id, withheld, recency, grades, stage, subjects, kind, edition, volume, format, topics, title"
_EVENTS = {"insert": "new", f"update OF {_WATCHED}": "new", "delete": "old"}


def up(migrator: Any, db: Any) -> None:
    for statement in _sqlite() if isinstance(db, SqliteDatabase) else _postgresql():
        db.execute_sql(statement)
    run_ddl(
        db,
        """
        CREATE TABLE subscription (
            id {serial}, query_name TEXT NOT NULL, recipient TEXT NOT NULL, definition TEXT NOT NULL,
            since BIGINT NOT NULL, sent_at BIGINT NOT NULL, UNIQUE (query_name, recipient)
        );
        CREATE TABLE digested (
            subscription_id INTEGER NOT NULL REFERENCES subscription (id), resource_id INTEGER NOT NULL,
            PRIMARY KEY (subscription_id, resource_id)
        )
        """,
    )


def _sqlite() -> list[str]:
    return [
        *(f"CREATE VIRTUAL TABLE {field} USING fts5(units, tokenize = 'ascii', columnsize = 0)" for field in _FIELDS),
        "CREATE TABLE resource_stamp (stamp INTEGER PRIMARY KEY AUTOINCREMENT, resource_id INTEGER NOT NULL UNIQUE)",
        *(
            f"""CREATE TRIGGER stamp_{event.split()[0]} AFTER {event} ON resource BEGIN
                DELETE FROM resource_stamp WHERE resource_id = {row}.id;
                INSERT INTO resource_stamp (resource_id) VALUES ({row}.id);
            END"""
            for event, row in _EVENTS.items()
        ),
    ]


def _postgresql() -> list[str]:
    return [
        # Its cost keeps the planner on the index, even for a word that most resources have.
        """CREATE FUNCTION search_lexemes(units TEXT) RETURNS tsvector
        LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
        DECLARE parts TEXT[] := string_to_array(btrim(units), ' ');
        BEGIN
            IF octet_length(units) >= 300000 THEN
                RETURN array_to_tsvector(ARRAY(SELECT DISTINCT '#' || left(md5(part), 4) FROM unnest(parts) part));
            END IF;
            RETURN array_to_tsvector(
                parts || ARRAY(SELECT a || ' ' || b FROM unnest(parts, parts[2:]) pair (a, b) WHERE b IS NOT NULL)
            );
        END $$""",
        *(
            f"""CREATE TABLE {field} (rowid INTEGER PRIMARY KEY, units TEXT COLLATE "C" NOT NULL)"""
            for field in _FIELDS
        ),
        *(
            f"CREATE INDEX {field}_lexemes ON {field} USING gin (search_lexemes(units)) "
            "WITH (gin_pending_list_limit = 512)"
            for field in _FIELDS
        ),
        # Else ANALYZE computes the lexemes of 30,000 texts.
        *(f"ALTER INDEX {field}_lexemes ALTER COLUMN 1 SET STATISTICS 0" for field in _FIELDS),
        "CREATE TABLE resource_stamp (stamp BIGINT NOT NULL, resource_id INTEGER PRIMARY KEY)",
        "CREATE INDEX resource_stamp_order ON resource_stamp (stamp)",
        """CREATE FUNCTION stamp_resource() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO resource_stamp VALUES (txid_current(), coalesce(new.id, old.id))
            ON CONFLICT (resource_id) DO UPDATE SET stamp = excluded.stamp;
            RETURN NULL;
        END $$""",
        f"CREATE TRIGGER stamp AFTER {' OR '.join(_EVENTS)} ON resource FOR EACH ROW EXECUTE FUNCTION stamp_resource()",
    ]
