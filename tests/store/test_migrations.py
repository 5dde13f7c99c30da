import ast
from importlib import import_module

from commands import ROOT
from peewee import Model

from coursecrawl.store.models import Table, database
from coursecrawl.store.search.backends import FIELDS

# These are read and written with SQL alone.
WITHOUT_MODEL = {"schema_migration", "resource_stamp", *FIELDS}
# SQLite makes these for each FTS5 table.
SQLITES_OWN = {f"{field}_{part}" for field in FIELDS for part in ("config", "content", "data", "idx")}


def all_models():
    """Of the whole source, whichever modules other tests have imported."""
    for file in ROOT.glob("coursecrawl/**/*.py"):
        if any(isinstance(node, ast.ClassDef) for node in ast.walk(ast.parse(file.read_text("utf-8")))):
            import_module(".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    return {model for model in subclasses(Model) if model.__module__.startswith("coursecrawl.")} - {Table}


def subclasses(base):
    for each in base.__subclasses__():
        yield each
        yield from subclasses(each)


def test_the_migrations_build_what_the_models_expect(any_home):
    for model in all_models():
        columns = {column.name: column.null for column in database.get_columns(model._meta.table_name)}
        fields = model._meta.sorted_fields
        assert set(columns) == {field.column_name for field in fields}, model
        assert all(columns[field.column_name] == field.null for field in fields if not field.primary_key), model


def test_every_table_has_a_model_or_is_listed(any_home):
    tables = {table for table in database.get_tables() if not table.startswith("sqlite_")} - SQLITES_OWN
    assert tables - {model._meta.table_name for model in all_models()} == WITHOUT_MODEL
