import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from commands import ROOT
from kejian import feed

from coursecrawl.store.models import Table, database


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in ROOT.glob("coursecrawl/**/__init__.py")}
    assert set(listed) == found | {"coursecrawl.site_rules"}


def test_the_migrations_build_what_the_models_expect(home):
    for model in Table.__subclasses__():
        columns = {column.name: column.null for column in database.get_columns(model._meta.table_name)}
        fields = model._meta.sorted_fields
        assert set(columns) == {field.column_name for field in fields}
        assert all(columns[field.column_name] == field.null for field in fields if not field.primary_key)


@pytest.fixture
def installed(tmp_path):
    """A folder with the wheel's contents, as pip would install them."""
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), target, "zip")
    return target


def test_the_main_job_runs_from_a_wheel_outside_the_checkout(installed, site, home, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed), "SCRAPY_SETTINGS_MODULE": "coursecrawl.settings"}
        done = subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stderr.decode()

    run("scrapy", "crawl", "generic", "-a", "site=demo")
    assert len(feed(home, "grade/3/math")) == 12
    assert str(installed) in run("coursecrawl", "check", "forrt")
