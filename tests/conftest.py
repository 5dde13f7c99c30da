import shutil

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from kejian import Kejian
from servers import Mailbox, Server

from coursecrawl.home import Home
from coursecrawl.store.connection import close_database, open_database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever modules are loaded, which differ with the order of the tests.
providers._get_local_constants = providers.Constants


@pytest.fixture
def make_home(tmp_path, monkeypatch):
    """Makes an empty home the current one, for this process and for commands."""

    def make(name):
        home = Home(tmp_path / name)
        home.create()
        for variable, value in home.environment().items():
            monkeypatch.setenv(variable, value)
        open_database(home)
        return home

    yield make
    close_database()


@pytest.fixture
def home(make_home):
    return make_home("home")


@pytest.fixture
def sqlite_home(home):
    return home


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not on the PATH")


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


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
