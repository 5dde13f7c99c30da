import pytest
from hypothesis import settings
from kejian import Kejian
from servers import Server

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


@pytest.fixture
def serve():
    """Starts servers on loopback, and stops them after the test."""
    servers = []

    def start(**options):
        servers.append(Server(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def site(server, home):
    """A crawlable site of twelve resources on three listing pages, with its rule as `demo`."""
    return Kejian(server, home)
