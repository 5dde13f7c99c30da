import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from commands import ROOT, copy_checkout
from kejian import feed


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in ROOT.glob("coursecrawl/**/__init__.py")}
    assert set(listed) == found | {"coursecrawl.site_rules"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the wheel's contents, built in a checkout where an earlier build has left a rule."""
    folder = tmp_path_factory.mktemp("wheel")
    source, target = copy_checkout(folder / "source"), folder / "installed"
    leftover = source / "build/lib/coursecrawl/site_rules/removed.yaml"
    leftover.parent.mkdir(parents=True)
    leftover.touch()
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.whl")), target, "zip")
    return target


def test_a_wheel_holds_nothing_from_an_earlier_build(installed):
    rules = {file.name for file in installed.glob("coursecrawl/site_rules/*.yaml")}
    assert rules == {file.name for file in ROOT.glob("site_rules/*.yaml")}


def test_the_main_job_runs_from_a_wheel_outside_the_checkout(installed, site, home, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed), "SCRAPY_SETTINGS_MODULE": "coursecrawl.settings"}
        done = subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stderr.decode()

    run("scrapy", "crawl", "generic", "-a", "site=demo")
    assert len(feed(home, "grade/3/math")) == 12
    assert str(installed) in run("coursecrawl", "check", "forrt")
