from misfiled import kinds, misfiled_site
from parsel import Selector


def press(admin, page, raw=None, **button):
    """Send the page's form about `raw`, or its only one, as a browser would."""
    forms = Selector(page.text).css("main form")
    form = next(form for form in forms if not raw or form.css("[name=raw]::attr(value)").get() == raw)
    hidden = {field.attrib["name"]: field.attrib.get("value", "") for field in form.css("[type=hidden]")}
    return admin.post(form.attrib["action"], data=hidden | button, follow_redirects=True)


def test_a_misfiled_section_is_previewed_decided_and_undone(site, home, signed_in):
    rule = misfiled_site(site, home)
    admin, before = signed_in("admin"), rule.read_bytes()
    admin.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
    assert "/admin/review/filing/demo" in admin.get("/admin/review").text
    filing = admin.get("/admin/review/filing/demo")
    assert "紫竹园" in filing.text and "The title says:" in filing.text
    assert "is not a kind" in press(admin, filing, "青藤及其余", value="nonsense").text

    preview = press(admin, filing, "青藤及其余", choice="ignore")
    assert "would move: 5" in preview.text and "&lt;b&gt;粗" in preview.text
    assert kinds()["video"] == 5 and rule.read_bytes() == before
    assert "Resources moved: 5" in press(admin, preview).text and kinds()["video"] == 0

    press(admin, press(admin, admin.get("/admin/review/decisions"), "青藤及其余", value="audio"))
    assert kinds()["audio"] == 5
    press(admin, press(admin, admin.get("/admin/review/decisions"), "青藤及其余", undo=""))
    assert kinds()["video"] == 5 and rule.read_bytes() == before
    press(admin, press(admin, admin.get("/admin/review/decisions"), "青藤", undo=""))
    assert kinds()["video"] == 0

    assert admin.get("/admin/review/filing/other").status_code == 404
    assert signed_in("wang").get("/admin/review/decisions").status_code == 403
    assert (
        admin.post("/admin/review", data={"site": "demo", "field": "kind", "raw": "x", "undo": ""}).status_code == 400
    )
