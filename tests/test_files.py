import os
from itertools import count

from commands import crawl
from kejian import feed


def _refuse_some_replacements():
    replace, calls = os.replace, count()

    def like_windows(source, target, **options):
        if next(calls) in (0, 1, 4):
            raise PermissionError(13, "The file is in use")
        replace(source, target, **options)

    os.replace = like_windows


def test_a_file_that_is_open_for_a_moment_is_replaced_all_the_same(site, home):
    crawl(prepare=_refuse_some_replacements)
    assert len(feed(home)) == 12


def test_only_its_owner_can_read_the_database(sqlite_home, site):
    def modes():
        return {file.stat().st_mode & 0o777 for file in sqlite_home.path.glob("coursecrawl.db*")}

    assert modes() == {0o600}
    sqlite_home.sqlite_file.chmod(0o644)
    crawl(prepare=_usual_umask)
    assert modes() == {0o600} and (sqlite_home.public / "index.html").stat().st_mode & 0o004


def _usual_umask():
    os.umask(0o022)
