import feedparser
import pytest
from class_pages import picture_file
from factories import make_resource, make_site
from screens import scan, scrolls_sideways, sign_in

from coursecrawl.publish.publisher import publish
from coursecrawl.store.class_pages import ClassPage

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def editor(home, users, address, open_tab):
    publish(home)
    page = open_tab()
    page.goto(f"{address}/my-pages/")
    sign_in(page, "wang")
    press(page, "New page")
    page.get_by_label("Title of the page").fill("Fractions")
    expect_saved(page)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def write(page, kind, words):
    press(page, kind)
    page.keyboard.insert_text(words)


def expect_saved(page):
    expect(page.get_by_role("status")).to_have_text("✓ Saved", timeout=20_000)


def saved_texts():
    return [block["text"] for block in ClassPage.get().draft["blocks"]]


def test_a_teacher_builds_previews_and_publishes_a_page(editor, address, open_tab):
    site = make_site(language="en")
    for title in ("Fraction walls", "Fraction games", "Volcanoes"):
        make_resource(site, title)
    write(editor, "Text", "Read this.\n" + "w" * 200)
    write(editor, "Heading", "Monday")
    press(editor, "Move up")
    write(editor, "Text", "A slip")
    press(editor, "Delete")
    editor.get_by_label("Text", exact=True).click()
    with editor.expect_file_chooser() as chooser:
        press(editor, "Picture")
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture_file((3000, 600))})
    editor.get_by_label("Caption").fill("The board")
    press(editor, "Delete")
    press(editor, "Undo")
    press(editor, "Resources")
    editor.locator("#found .card", has_text="Volcanoes").get_by_role("button").click()
    editor.get_by_role("searchbox").fill("walls")
    editor.keyboard.press("Enter")
    expect(editor.locator("#found .card")).to_have_count(1)
    press(editor, "Add as a live list")
    editor.get_by_label("Newest resources").select_option("3")

    editor.get_by_role("link", name="Preview").click()
    frame = editor.frame_locator("iframe")
    expect(frame.locator(".card h3")).to_have_text(["Volcanoes", "Fraction walls"])
    for name, width in (("Desktop", 1280), ("Tablet", 820), ("Phone", 390)):
        editor.get_by_label(name).check()
        assert frame.locator("body").evaluate("innerWidth") == width
        assert not scrolls_sideways(editor)
    press(editor, "Publish")
    shared = scan(editor.get_by_alt_text("QR code"))
    assert shared == f"{address}/pages/{ClassPage.get().key}/"

    phone = open_tab(width=320)
    phone.goto(shared)
    expect(phone.locator(".sheet > *")).to_contain_text(
        ["Fractions", "Monday", "Read this.", "The board", "Volcanoes", "Fraction walls"]
    )
    assert "A slip" not in phone.content()
    assert phone.get_by_alt_text("The board").evaluate("picture => picture.naturalWidth") == 1600
    assert not scrolls_sideways(phone)
    feed = phone.request.get(phone.get_by_role("link", name="Subscribe").evaluate("link => link.href"))
    assert [entry.title for entry in feedparser.parse(feed.body()).entries] == ["Volcanoes", "Fraction walls"]


def test_a_failed_save_is_shown_and_made_good(editor):
    editor.context.set_offline(True)
    write(editor, "Text", "Written offline")
    expect(editor.get_by_role("alert")).to_contain_text("does not answer")
    press(editor, "Publish")
    editor.context.set_offline(False)
    expect_saved(editor)
    expect(editor.get_by_role("alert")).to_have_count(0)
    assert saved_texts() == ["Written offline"]


def test_text_outlasts_the_end_of_a_session(editor):
    editor.context.clear_cookies()
    write(editor, "Text", "\nWritten signed out")
    expect(editor.get_by_role("alert")).to_contain_text("signed out")
    editor.on("dialog", lambda dialog: dialog.accept())
    editor.reload()
    sign_in(editor, "wang")
    expect_saved(editor)
    assert saved_texts() == ["\nWritten signed out"]
    editor.reload()
    expect(editor.get_by_label("Text", exact=True)).to_have_value("\nWritten signed out")


@pytest.mark.parametrize(("choice", "kept"), [("Keep this one", "Second"), ("Load the other one", "First")])
def test_two_tabs_do_not_silently_overwrite_each_other(choice, kept, editor, open_tab):
    second = open_tab(editor.context)
    second.goto(editor.url)
    write(editor, "Text", "First")
    expect_saved(editor)
    write(second, "Text", "Second")
    expect(second.get_by_role("alert")).to_contain_text("another tab")
    assert saved_texts() == ["First"]
    press(second, choice)
    expect(second.get_by_label("Text", exact=True)).to_have_value(kept)
    press(second, "Publish")
    expect(second.get_by_alt_text("QR code")).to_be_visible()
    assert saved_texts() == [kept]
