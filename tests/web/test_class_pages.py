import re

import feedparser
import pytest
from class_pages import Page, chosen, live_list, picture_file, text
from factories import LONG_AGO, edit_resource, make_resource, make_site
from lxml import html

from coursecrawl.backup.archive import back_up, restoring
from coursecrawl.publish.publisher import publish
from coursecrawl.publish.verifying import find_tampering
from coursecrawl.store.accounts import find_account
from coursecrawl.store.class_pages import ClassPage, Picture
from coursecrawl.store.models import Withheld


@pytest.fixture
def wang(signed_in):
    client = signed_in("wang")
    client.set_cookie("language", "en")
    return client


def titles(answer):
    return html.fromstring(answer.text).xpath("//article[@class='card']/h3//text()")


def with_picture(owner):
    page = Page(owner)
    picture = page.upload(picture_file()).json
    page.save(text("Secret"), picture)
    return page, picture["name"]


@pytest.mark.parametrize("name", [None, "lan", "admin"])
def test_nobody_else_reads_a_draft_or_changes_a_page(name, wang, signed_in, app, visitor, home):
    page, picture = with_picture(wang)
    page.publish().save(text("Later"), title="Private")
    before = list(ClassPage.select().dicts())
    other = signed_in(name) if name else visitor
    tried = [
        (method, re.sub("<any.*>", change, rule.rule).replace("<key>", page.key).replace("<name>", picture))
        for rule in app.url_map.iter_rules()
        for method in rule.methods & {"GET", "POST"}
        for change in ("unpublish", "delete")
        if rule.rule.startswith("/my-pages/<key>") and not (name == "admin" and "<any" in rule.rule)
    ]
    assert len(set(tried)) >= 11
    for method, path in [*tried, ("POST", "/my-pages/add")]:
        form = {"csrf_token": other.token(), "key": page.key, "version": page.version}
        answer = other.open(path, method=method, data=form)
        assert answer.status_code == 404 if name else answer.location.startswith("/login"), path
    for path in ("/my-pages/", "/my-pages/add", "/admin/pages", page.public, f"{page.public}feed.xml"):
        assert not re.search("Later|Private", other.get(path).text)
    assert list(ClassPage.select().dicts()) == before


def test_a_draft_and_its_pictures_are_not_in_public(wang, visitor, home):
    page, picture = with_picture(wang)
    publish(home)
    assert not (home.public / "pages").exists()
    assert visitor.get(page.public).status_code == visitor.get(page.public + picture).status_code == 404
    assert "no-store" in wang.get(f"{page.editor}pictures/{picture}").headers["Cache-Control"]
    page.publish()
    later = page.upload(picture_file(colour="blue")).json
    page.save(later)
    publish(home, force=True)
    assert visitor.get(page.public + picture).mimetype == "image/jpeg"
    assert visitor.get(page.public + later["name"]).status_code == 404
    page.publish()
    assert visitor.get(page.public + picture).status_code == 404


@pytest.mark.parametrize(("name", "change"), [("wang", "unpublish"), ("wang", "delete"), ("admin", "delete")])
def test_taking_a_page_down_removes_its_files(name, change, wang, signed_in, visitor, home):
    page, kept = with_picture(wang)[0].publish(), Page(wang).publish()
    signed_in(name).send(page.editor + change)
    assert [folder.name for folder in (home.public / "pages").iterdir()] == [kept.key]
    assert visitor.get(page.public).status_code == 404
    assert find_tampering(home)[0] == []
    assert Picture.select().count() == (change == "unpublish")
    if change == "unpublish":
        assert "Secret" in visitor.get(page.publish().public).text


def test_the_address_may_be_typed_without_its_last_slash(wang, visitor):
    page = Page(wang).publish()
    assert visitor.get(page.public.rstrip("/")).location.endswith(page.public)


def test_a_tampered_page_is_restored(wang, visitor, home):
    page = Page(wang, text("Ours")).publish()
    (home.public / "pages" / page.key / "index.html").write_text("Theirs")
    assert [event.path for event in find_tampering(home)[0]] == [f"pages/{page.key}/index.html"]
    assert "Ours" in visitor.get(page.public).text


def test_a_backup_brings_pages_and_pictures_to_either_database(wang, home, make_home, database_kind, tmp_path):
    page, picture = with_picture(wang)
    page.publish()
    back_up(home, tmp_path / "backup.zip")
    restored = make_home("restored", database_kind)
    with restoring(restored, tmp_path / "backup.zip"):
        pass
    publish(restored)
    for name in ("index.html", "feed.xml", picture):
        path = f"pages/{page.key}/{name}"
        assert (restored.public / path).read_bytes() == (home.public / path).read_bytes() != b""


def test_a_page_follows_its_resources(wang, visitor, home):
    site = make_site()
    picked = make_resource(site, "手选")
    make_resource(site, "分数 旧", grades=(3,), published_at=LONG_AGO - 9)
    listed = make_resource(site, "分数 中", grades=(3,), published_at=LONG_AGO - 5)
    page = Page(wang, chosen(picked), live_list(2, grades=["3"], words=["分数"]), live_list(sites=["gone"])).publish()
    assert titles(visitor.get(page.public)) == ["手选", "分数 中", "分数 旧"]
    make_resource(site, "分数 新", grades=(3,), published_at=LONG_AGO - 1)
    make_resource(site, "分数 四年级", grades=(4,), published_at=LONG_AGO - 1)
    publish(home)
    assert titles(visitor.get(page.public)) == ["手选", "分数 新", "分数 中"]
    edit_resource(picked, withheld=Withheld.HIDDEN)
    edit_resource(listed, withheld=Withheld.WITHDRAWN)
    publish(home)
    assert titles(visitor.get(page.public)) == ["分数 新", "分数 旧"]
    feed = feedparser.parse(visitor.get(f"{page.public}feed.xml").data)
    assert [entry.title[-4:] for entry in feed.entries] == ["分数 新", "分数 旧"]
    assert feed.feed.link == f"http://localhost{page.public}"
    assert "no longer available" in wang.get(page.editor).text
    assert publish(home).written == 0


def test_adding_from_a_search_leads_back_to_it(wang, visitor):
    make_resource(make_site(), "分数", grades=(3,))
    page = Page(wang)
    assert "Add to page" not in visitor.get("/search?lang=en").text
    found = html.fromstring(wang.get("/search?grade=3&q=分数").text)
    (one,), (every,) = (found.xpath(f"//a[starts-with(., '{label}')]/@href") for label in ("Add to", "Add this"))
    for _twice in range(2):
        assert wang.send(one, key=page.key).location.startswith("/search?grade=3&q=")
    assert wang.send(every, key=page.key).location == page.editor
    assert titles(wang.get(f"{page.editor}look")) == ["分数", "分数"]
    assert ClassPage.get().draft["blocks"][1]["search"] == {"grades": ["3"], "languages": ["zh"], "words": ["分数"]}


def test_text_stays_text(wang, visitor):
    words = "</textarea></title><script>alert('x')</script> &amp; \"{{ 1 }}\""
    page = Page(wang, text(f"{words}\0\ud800"), {"type": "heading", "text": words}, title=words).publish()
    shown, editor = html.fromstring(visitor.get(page.public).text), html.fromstring(wang.get(page.editor).text)
    assert shown.xpath("//title/text() | //article/*/text()") == [words] * 4
    assert [field.strip() for field in editor.xpath("//article//textarea/text()")] == [words] * 3
    assert not feedparser.parse(visitor.get(f"{page.public}feed.xml").data).bozo


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ([text("x" * 10_001)], "longer than 10000"),
        ([{"type": "heading", "text": "x" * 301}], "longer than 300"),
        ([text("")] * 101, "100 blocks"),
        ([{"type": "picture", "name": "../../secret.key", "text": ""}], "went wrong"),
        ([live_list(colour=["red"])], "went wrong"),
        ([text(7)], "went wrong"),
    ],
)
def test_a_refused_save_changes_nothing(blocks, reason, wang):
    page = Page(wang, text("Kept"))
    assert reason in page.save(*blocks).json["error"]
    assert ClassPage.get().draft["blocks"] == [text("Kept")]


def test_a_tab_that_is_behind_neither_saves_nor_publishes(wang):
    page = Page(wang)
    behind = page.version
    for _repeated in range(2):
        assert page.save(text("First"), version=behind).json == {"version": behind + 1}
    assert page.save(text("Second"), version=behind).status_code == 409
    assert wang.send(f"{page.editor}publish", version=behind).location == page.editor
    assert (ClassPage.get().draft["blocks"], ClassPage.get().published) == ([text("First")], None)


def test_an_account_goes_only_once_its_pages_are_handed_over(wang, signed_in, visitor):
    page, admin = Page(wang).publish(), signed_in("admin")
    remove = f"/admin/users/{find_account('wang').id}/remove"
    assert "still has class pages" in admin.get(admin.send(remove).location).text
    admin.send(f"/admin/pages/{page.key}/owner", name="lan")
    admin.send(remove)
    assert find_account("wang") is None
    assert signed_in("lan").get(page.editor).status_code == visitor.get(page.public).status_code == 200


def test_only_old_pictures_that_nothing_uses_are_dropped(wang):
    page, published = with_picture(wang)
    drafted, _unused = (page.upload(picture_file(colour=colour)).json for colour in ("blue", "green"))
    page.publish().save(drafted)
    Picture.update(uploaded=LONG_AGO).execute()
    recent = {page.upload(picture_file(colour=colour)).json["name"] for colour in ("white", "black")}
    assert {picture.name for picture in Picture.select()} == {published, drafted["name"], *recent}
