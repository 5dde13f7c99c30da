import pytest
from odd_answers import RawServer
from odd_tls import Authority


@pytest.fixture
def raw_server():
    servers = []
    yield lambda secure=None: servers.append(RawServer(secure)) or servers[-1]
    for server in servers:
        server.close()


@pytest.fixture
def authority(home, tmp_path, raw_server):
    """A school's own, which the operator has added to the home."""
    authority = Authority(tmp_path, raw_server())
    home.certificates.mkdir()
    (home.certificates / "学校.CER").write_bytes(authority.root.der)
    return authority
