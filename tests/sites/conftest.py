import pytest
from commands import crawl
from kejian import Kejian
from watching import Alerts


@pytest.fixture
def alerts(serve, monkeypatch, tmp_path, home):
    return Alerts(serve(), monkeypatch, tmp_path)


@pytest.fixture
def crawled(server, home, alerts):
    site = Kejian(server, home, each=3)
    crawl()
    return site
