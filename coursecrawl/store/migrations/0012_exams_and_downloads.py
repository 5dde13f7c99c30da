"""A resource's exam and kind of download, and what a site's resources were filed with."""

from typing import Any

from peewee import SqliteDatabase

from coursecrawl.store.connection import run_ddl

_ADDED = ("exam TEXT", "exam_grades INTEGER NOT NULL DEFAULT 0", "download TEXT")
_WATCHED = (
    "site_id, withheld, recency, grades, stage, subjects, kind, edition, volume, format, topics, title, "
    "exam, exam_grades, download"
)


def up(migrator: Any, db: Any) -> None:
    for table in ("resource", "place"):
        for column in _ADDED:
            db.execute_sql(f"ALTER TABLE {table} ADD COLUMN {column}")
    run_ddl(
        db,
        """
        ALTER TABLE site ADD COLUMN habits TEXT NOT NULL DEFAULT '{}';
        ALTER TABLE site ADD COLUMN filed_with TEXT NOT NULL DEFAULT '';
        DROP INDEX resource_listing;
        CREATE INDEX resource_listing ON resource (
            recency, id, withheld, grades, exam_grades, subjects, stage, site_id, kind, edition, volume, format,
            news_at, revision, topics, exam, download
        )
        """,
    )
    if isinstance(db, SqliteDatabase):
        db.execute_sql("DROP TRIGGER stamp_update")
        db.execute_sql(
            f"""CREATE TRIGGER stamp_update AFTER UPDATE OF {_WATCHED} ON resource BEGIN
                DELETE FROM resource_stamp WHERE resource_id = new.id;
                INSERT INTO resource_stamp (resource_id) VALUES (new.id);
            END"""
        )
    else:
        db.execute_sql("DROP TRIGGER stamp ON resource")
        db.execute_sql(
            f"CREATE TRIGGER stamp AFTER INSERT OR UPDATE OF {_WATCHED} OR DELETE ON resource "
            "FOR EACH ROW EXECUTE FUNCTION stamp_resource()"
        )
