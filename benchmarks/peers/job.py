"""What both peers share: the job's description, parsel for the fields, and a peewee upsert for each item."""

import json
import sys

from peewee import Model, SqliteDatabase, TextField

JOB = json.loads(sys.argv[1])
database = SqliteDatabase(JOB["database"], pragmas={"journal_mode": "wal", "synchronous": "normal"})


class Resource(Model):
    url = TextField(unique=True)
    title = TextField()
    raw = TextField()

    class Meta:
        database = database


database.create_tables([Resource])


def store(url, selector):
    raw = {}
    for name, path in JOB["fields"].items():
        found = selector.xpath(path) if path.startswith("/") else selector.css(path)
        raw[name] = " ".join("".join(found.getall()).split())
    row = {"title": raw["title"], "raw": json.dumps(raw, ensure_ascii=False)}
    Resource.insert(url=url, **row).on_conflict(conflict_target=[Resource.url], update=row).execute()
