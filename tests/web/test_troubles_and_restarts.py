from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from commands import crawl
from watching import postgresql_stopped


def test_the_admin_pages_show_the_troubles_that_status_lists(site, home, signed_in):
    crawl()
    admin = signed_in("admin")
    assert "This needs you" not in admin.get("/admin/?lang=en").text
    (home.site_rules / "demo.yaml").unlink()
    home.saved_queries.write_text("mine:\n  grade: 99\n")
    for path in ("/admin/", "/admin/sites/demo"):
        text = admin.get(f"{path}?lang=en").text
        assert "Stalled" in text and "demo.yaml is gone" in text and "saved_queries.yaml" in text
        assert "Accept the site" not in text


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_no_request_fails_after_postgresql_restarts(any_home, address):
    def statuses():
        with ThreadPoolExecutor(8) as pool:
            return set(pool.map(lambda _: requests.get(f"{address}/search?q=x", timeout=60).status_code, range(32)))

    assert statuses() == {200}
    with postgresql_stopped(any_home.database_url):
        pass
    assert statuses() == {200}
    with postgresql_stopped(any_home.database_url):
        assert statuses() == {503}
    assert statuses() == {200}
