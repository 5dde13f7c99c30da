import os
import subprocess
import sys
import time
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from asking import reading
from filelock import FileLock
from made_files import zipped

PLUGIN = """
import os, re, time
from filelock import FileLock

def read(data):
    order, _, argument = data.decode().partition(" ")
    print("chatter", flush=True)
    if order == "crash":
        os._exit(1)
    if order == "eat":
        bytearray(2**31)
    if order in ("sleep", "spin"):
        with FileLock(argument + ".lock"):
            open(argument, "w").close()
            time.sleep(600) if order == "sleep" else re.match("(a+)+b", "a" * 99)
    return {"pid": str(os.getpid()), "environment": " ".join(os.environ)}.get(order, order.upper())
"""
PARENT = """
import asyncio, pathlib, sys
sys.path[:0] = sys.argv[3:]
from coursecrawl.attachments.limits import Limits
from coursecrawl.attachments.reading import AttachmentReader
reader = AttachmentReader(Limits(seconds=float(sys.argv[2])))
print(asyncio.run(reader.read(pathlib.Path(sys.argv[1]), "a.toy", "")).text)
reader.close()
"""


@pytest.fixture(autouse=True)
def plugin(tmp_path, monkeypatch):
    """A package, laid out as pip installs one, that adds a format whose files tell their reader what to do."""
    folder = tmp_path / "packages"
    (folder / "toy-1.0.dist-info").mkdir(parents=True)
    (folder / "toy-1.0.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n")
    (folder / "toy-1.0.dist-info/entry_points.txt").write_text(
        "[coursecrawl.readers]\ntoy = toy:read\nbroken = missing:read\n"
    )
    (folder / "toy.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(folder)
    return folder


def test_another_package_adds_a_format(tmp_path):
    with reading(tmp_path) as read:
        assert read(b"hello", "a.TOY") == ("toy", "HELLO", None)
        content = read(zipped({"a.broken": "x", "b.toy": "hello"}))
    assert content.text.endswith("HELLO")
    assert "No module named 'missing'" in content.problem


def test_the_child_is_reused_and_replaced_after_a_crash(tmp_path):
    with reading(tmp_path) as read:
        first = read(b"pid", "a.toy").text
        assert read(b"pid", "a.toy").text == first != str(os.getpid())
        assert read(b"crash", "a.toy") == ("toy", "", "the reader crashed")
        assert int(read(b"pid", "a.toy").text) != int(first)


def test_members_around_a_crash_and_a_hang_are_kept(tmp_path):
    members = {"1.toy": "one", "2.toy": "crash", "3.toy": "three", "4.toy": f"spin {tmp_path / 'm'}", "5.toy": "five"}
    with reading(tmp_path, seconds=3) as read:
        content = read(zipped(members))
    assert content.text.split() == [*members, "ONE", "THREE", "FIVE"]
    assert content.problem == "2.toy: the reader crashed; 4.toy: not read within 3 s"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_memory_is_limited(tmp_path):
    with reading(tmp_path) as read:
        assert read(b"eat", "a.toy").problem == "it needs more memory than is allowed"


def test_the_child_gets_no_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSECRAWL_DATABASE_URL", "secret")
    with reading(tmp_path) as read:
        names = read(b"environment", "a.toy").text.split()
    assert "PATH" in names
    assert "COURSECRAWL_DATABASE_URL" not in names


@pytest.mark.parametrize(("order", "seconds"), [("sleep", "600"), ("spin", "3")])
def test_a_busy_child_ends_when_its_parent_is_killed(tmp_path, plugin, order, seconds):
    mark = tmp_path / "busy"
    (tmp_path / "job").write_text(f"{order} {mark}")
    with subprocess.Popen([sys.executable, "-c", PARENT, tmp_path / "job", seconds, plugin]) as parent:
        while not mark.exists():
            assert parent.poll() is None
            time.sleep(0.02)
        parent.kill()
    # The child holds this lock for as long as it lives.
    with FileLock(f"{mark}.lock", timeout=30) as lock:
        assert lock.is_locked


def test_the_child_starts_from_an_egg_on_the_parents_path(tmp_path, plugin):
    package = Path(str(files("coursecrawl")))
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for source in package.rglob("*.py"):
            egg.write(source, source.relative_to(package.parent))
    (plugin / "toy.py").write_text("import coursecrawl\nread = lambda data: coursecrawl.__file__")
    (tmp_path / "job").write_text("where")
    command = [sys.executable, "-c", PARENT, tmp_path / "job", "30", tmp_path / "project.egg", plugin]
    assert "project.egg" in subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True).stdout
