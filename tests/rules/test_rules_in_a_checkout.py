"""The README has users keep their rule in the clone, outside the home."""

import shutil
import subprocess
import sys

import pytest
from commands import ROOT, coursecrawl, crawl
from kejian import stored

from coursecrawl.rules.finding import SHIPPED, rules_in


@pytest.fixture
def checkout(site, home, tmp_path):
    folder = tmp_path / "clone"
    shutil.copytree(ROOT / "coursecrawl", folder / "coursecrawl")
    shutil.copy(ROOT / "scrapy.cfg", folder)
    (folder / "site_rules/presets").mkdir(parents=True)
    (folder / "site_rules/presets/school.yaml").write_text("language: zh\n")
    shutil.move(site.write_rule(extends="school"), folder / "site_rules")
    run_in(folder, "crawl", "demo")
    return folder


def run_in(checkout, *arguments):
    subprocess.run([sys.executable, "-m", "coursecrawl", *arguments], cwd=checkout, check=True)


def test_a_decision_goes_into_the_users_own_rule_and_no_copy_hides_it(checkout, home):
    run_in(checkout, "review", "map", "demo", "grade", "X04", "1")
    assert "X04: 1" in (checkout / "site_rules/demo.yaml").read_text("utf-8")
    assert rules_in(home.site_rules) == {}


def test_a_backup_has_the_rule_and_restores_it_only_where_it_is_missing(checkout, make_home, tmp_path):
    run_in(checkout, "backup", tmp_path / "backup.zip")
    beside = make_home("beside the clone")
    run_in(checkout, "restore", tmp_path / "backup.zip")
    assert len(stored()) == 12 and list(beside.site_rules.rglob("*.yaml")) == []
    make_home("on another machine")
    coursecrawl("restore", tmp_path / "backup.zip")
    assert crawl().counts("# new, # changed") == [0, 0] and len(stored()) == 12


def test_the_rules_that_count_as_shipped_exist():
    assert set(SHIPPED) <= set(rules_in(ROOT / "site_rules"))
