import os
import shutil
import signal
import sys
from functools import partial

import pytest
from commands import Running, coursecrawl, crawl, start_crawl
from kejian import Kejian, feed
from watching import Alerts, command, postgresql_stopped, troubles

from coursecrawl.store.crawl_models import Run
from coursecrawl.store.models import database
from coursecrawl.store.opening import close_database

STORAGE_WORKS = "the home folder and the database work again"
posix = pytest.mark.skipif(sys.platform == "win32", reason="limits file sizes the POSIX way")


def limit_files_to(size):
    import resource

    if not size:
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@posix
def test_with_no_room_for_one_byte_separate_commands_send_one_alert(sqlite_home, crawled, alerts):
    for arguments in (["crawl", "demo"], ["crawl"], ["schedule", "--once"], ["status"]):
        command(*arguments, code=1, prepare=partial(limit_files_to, 0))
    assert alerts.take() == ["the disk is full"]
    assert troubles() == [("demo", "storage")] and alerts.take() == []
    crawl()
    assert troubles() == [] and alerts.take() == [STORAGE_WORKS]


@posix
def test_a_disk_that_fills_during_a_crawl_is_a_trouble_until_a_crawl_can_save(server, sqlite_home, alerts):
    Kejian(server, sqlite_home, each=60)
    room = sqlite_home.sqlite_file.with_suffix(".db-wal").stat().st_size + 100_000
    for _ in range(2):
        assert "cannot write to the database" in crawl(code=1, prepare=partial(limit_files_to, room)).err
        assert troubles() == [("demo", "storage")]
    assert alerts.take() == ["crawls cannot save their work"]
    crawl()
    assert troubles() == [] and alerts.take() == [STORAGE_WORKS]


def test_an_unwritable_home_gets_one_alert_from_crawls_that_start_together(crawled, home, alerts):
    # Permissions would not stop root.
    shutil.rmtree(home.locks)
    home.locks.touch()
    assert [each.wait().code for each in [start_crawl() for _ in range(3)]] == [1] * 3
    command("serve", "--port", "0", code=1)
    assert (None, "storage") in troubles("demo") and alerts.take() == ["the home folder cannot be written"]
    assert "stalled" in command("status", code=1).out
    home.locks.unlink()
    crawl()
    assert troubles() == [] and alerts.take() == [STORAGE_WORKS]


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_lost_sqlite_file_is_not_silently_replaced(sqlite_home, crawled, alerts, tmp_path, is_deleted):
    coursecrawl("backup", tmp_path / "backup.zip")
    close_database()
    sqlite_home.sqlite_file.unlink() if is_deleted else sqlite_home.sqlite_file.write_bytes(b"")
    assert "coursecrawl restore" in crawl(code=1).err
    command("schedule", "--once", code=1)
    assert troubles() == [(None, "storage")] and alerts.take() == ["the database cannot be used"]
    assert len(feed(sqlite_home)) == 3
    coursecrawl("restore", tmp_path / "backup.zip")
    assert crawl().counts("# new") == [0] and alerts.take() == [STORAGE_WORKS]


def test_postgresql_that_is_down_read_only_or_emptied(make_home, serve, monkeypatch, tmp_path):
    home = make_home("shared", "postgresql")
    Kejian(serve(), home, each=3)
    alerts = Alerts(serve(), monkeypatch, tmp_path)
    crawl()
    with postgresql_stopped(home.database_url):
        crawl(code=1)
        command("schedule", "--once", code=1)
        assert troubles() == [(None, "storage")]
    crawl()
    assert alerts.take() == ["the database cannot be used", STORAGE_WORKS]
    name = home.database_url.rpartition("/")[2]
    database.execute_sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    assert "read-only" in command("status", code=1).err
    database.execute_sql(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    database.execute_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    assert "gone or empty" in crawl(code=1).err
    assert troubles() == [(None, "storage")] and alerts.take() == ["the database cannot be used"]


def test_a_broken_dictionary_is_one_trouble_and_no_sites_failure(crawled, serve, home, alerts):
    Kejian(serve(), home, each=3).write_rule("other")
    crawled.write_rule()
    (home.dictionaries / "mine.yaml").write_text("grade: {X04: ninety}")
    command("crawl", code=1)
    assert troubles() == [(None, "dictionary")] and Run.select().count() == 1
    assert alerts.take() == ["a dictionary has a mistake"]
    (home.dictionaries / "mine.yaml").write_text("grade: {X04: 1}")
    assert troubles() == [] and alerts.take() == ["the dictionaries work again"]


def test_a_broken_saved_query_is_told_again_until_someone_is_reached(crawled, home, alerts):
    home.saved_queries.write_text("mine:\n  grade: 99\n")
    del alerts.server.pages["/hook"]
    crawl()
    assert len(alerts.server.log) == 1
    alerts.server.pages["/hook"] = "ok"
    assert [each.wait().code for each in [Running("coursecrawl", "status") for _ in range(3)]] == [1] * 3
    assert alerts.take() == ["saved_queries.yaml has a mistake"]
    home.saved_queries.unlink()
    assert troubles() == [] and alerts.take() == ["the saved queries work again"]


def test_digests_that_keep_failing(crawled, serve, home, alerts):
    teachers = serve()
    home.saved_queries.write_text(f"mine:\n  send_to:\n    wang: json://{teachers.host}/hook\n")
    coursecrawl("digest")
    crawled.add()
    crawl()
    coursecrawl("digest", code=1)
    assert troubles() == []
    for _ in range(2):
        coursecrawl("schedule", "--once")
    assert alerts.take() == ["digests keep failing"] and troubles() == [(None, "digests")]
    teachers.pages["/hook"] = "ok"
    coursecrawl("schedule", "--once")
    assert alerts.take() == ["digests no longer fail"]


def test_feeds_that_the_schedule_cannot_write(crawled, home, alerts):
    (home.public / "index.html").unlink()
    (home.public / "index.html").mkdir()
    for _ in range(2):
        coursecrawl("schedule", "--once", code=1)
    assert alerts.take() == ["the feeds cannot be written"] and troubles() == [(None, "publishing")]
    (home.public / "index.html").rmdir()
    coursecrawl("schedule", "--once")
    assert alerts.take() == ["the feeds are written again"]
