import pytest
from hypothesis import settings

from coursecrawl.home import Home
from coursecrawl.store.connection import close_database, open_database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home with its database open, which commands and child processes use too."""
    home = Home(tmp_path / "home")
    home.create()
    for name, value in home.environment().items():
        monkeypatch.setenv(name, value)
    open_database(home)
    yield home
    close_database()
