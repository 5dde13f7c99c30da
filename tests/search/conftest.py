import pytest
from factories import make_site


@pytest.fixture
def kejian(any_home):
    return make_site()
