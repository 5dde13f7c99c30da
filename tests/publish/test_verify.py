import json
import shutil
import time

import pytest
from commands import Running, coursecrawl, crawl


@pytest.fixture
def hook(site, serve, monkeypatch):
    server = serve()
    server.pages["/hook"] = "ok"
    monkeypatch.setenv("COURSECRAWL_ALERTS", f"json://{server.host}/hook")
    crawl()
    return server


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_publishing_raises_no_event(hook, site, home):
    site.add()
    crawl()
    coursecrawl("publish")
    assert coursecrawl("verify").out == "" and hook.log == [] and not home.tampering_log.exists()


def test_changed_missing_and_foreign_files_are_reported_and_restored(hook, home):
    before = contents(home.public)
    (home.public / "index.html").write_text("defaced")
    (home.public / "feeds/all.xml").unlink()
    (home.public / "feeds/grade/shell.php").write_text("<?php")
    (home.public / ".htaccess").write_text("mine")
    reported = coursecrawl("verify", "--ignore", ".htaccess", code=1).out.split()
    assert reported == ["changed", "index.html", "foreign", "feeds/grade/shell.php", "missing", "feeds/all.xml"]
    assert "shell.php" in json.loads(hook.log[0].body)["message"]
    assert len(home.tampering_log.read_text().splitlines()) == 3
    coursecrawl("verify", "--restore")
    assert contents(home.public) == before
    assert sorted(contents(home.quarantine).values()) == [b"<?php", b"defaced", b"mine"]
    coursecrawl("verify")


def test_a_link_is_moved_aside_and_not_followed(hook, home, tmp_path):
    shutil.move(home.public / "feeds", tmp_path / "elsewhere")
    (home.public / "feeds").symlink_to(tmp_path / "elsewhere")
    elsewhere = contents(tmp_path / "elsewhere")
    assert "foreign  feeds\n" in coursecrawl("verify", "--restore").out
    assert not (home.public / "feeds").is_symlink()
    assert contents(home.public / "feeds") == contents(tmp_path / "elsewhere") == elsewhere


def test_a_publish_that_overwrites_a_defaced_file_says_so(hook, site, home):
    (home.public / "feeds/all.xml").write_text("defaced")
    site.add()
    crawl()
    assert "feeds/all.xml" in json.loads(hook.log[0].body)["message"]


def test_watch_keeps_restoring(hook, home):
    page = home.public / "index.html"
    original, watching = page.read_bytes(), Running("coursecrawl", "verify", "--watch", "--every", "0.05")
    for alerts in (1, 2):
        page.write_text("defaced")
        deadline = time.monotonic() + 30
        while len(hook.log) < alerts and time.monotonic() < deadline:
            time.sleep(0.02)
        assert page.read_bytes() == original
    watching.process.kill()
    assert watching.wait().out.count("changed") == 2


def test_digests_belong_to_one_folder(hook, sqlite_home, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSECRAWL_HOME", str(shutil.copytree(sqlite_home.path, tmp_path / "copy")))
    assert "Run `coursecrawl publish`" in coursecrawl("verify", code=1).err
