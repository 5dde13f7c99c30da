import pytest
from commands import crawl
from kejian import stored
from screens import scrolls_sideways, sign_in

expect = pytest.importorskip("playwright.sync_api").expect


def test_an_operator_pastes_an_address_corrects_the_draft_and_saves(site, server, home, users, address, open_tab):
    (home.site_rules / "demo.yaml").unlink()
    page = open_tab()
    page.set_default_timeout(90_000)
    page.goto(f"{address}/admin/")
    sign_in(page, "admin")
    page.get_by_role("link", name="Add a site").click()
    page.get_by_label("Paste the address").fill(f"{server.url}/sx/")
    page.get_by_role("button", name="Draft a rule").click()
    samples = page.locator(".sample")
    expect(samples).to_have_count(3, timeout=90_000)
    for sample in samples.all():
        resource = site.resources[int(sample.get_by_role("link").inner_text().split("/")[-1].removesuffix(".html"))]
        expect(sample.get_by_label("title")).to_have_value(resource["title"])
        sample.get_by_label("title").fill(resource["title"].split()[0])
    with page.expect_navigation():
        page.get_by_role("button", name="Learn again").click()
    assert not scrolls_sideways(page) and not list(home.site_rules.glob("*.yaml"))
    page.get_by_label("Short name").fill("demo")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Crawl now")).to_be_visible()
    crawl()
    assert sorted(r.title for r in stored()) == sorted(r["title"].split()[0] for r in site.resources.values())


def test_a_draft_is_made_only_from_a_web_address(home, signed_in, tmp_path):
    (tmp_path / "private.html").write_text("<h1>private words</h1>")
    answer = signed_in("admin").send("/admin/rules/learn", listing=str(tmp_path / "private.html"))
    assert "private words" not in answer.text and 'role="alert"' in answer.text
    assert signed_in("wang").send("/admin/rules/learn", listing="http://127.0.0.1:1/").status_code == 403
