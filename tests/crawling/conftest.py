import pytest
from living_site import LivingSite


@pytest.fixture
def living(server, serve, home):
    """Makes a site, and crawls it once unless told not to."""

    def make(crawled=True, **options):
        site = LivingSite(options.pop("server", server), serve(), home, **options)
        if crawled:
            site.crawl(0)
        return site

    return make
