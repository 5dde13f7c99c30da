import pytest

from coursecrawl.extract.furniture import lies_in_navigation, role_of
from coursecrawl.extract.page import HtmlPage


@pytest.mark.parametrize(
    ("name", "is_navigation", "role"),
    [
        ("sideBar", True, "furniture"),
        ("xiangguan", True, "furniture"),
        ("byline", False, "furniture"),
        ("pagination", False, "furniture"),
        ("leftmenu", True, None),
        ("hot-list", True, None),
        ("category-menu", True, None),
        ("has-sidebar", False, None),
        ("photo navy", False, None),
        ("entry-content", False, "content"),
    ],
)
def test_learning_avoids_navigation_and_the_main_text_drops_only_sure_furniture(name, is_navigation, role):
    box = HtmlPage("https://site.example/", f'<div class="{name}"><a href="/1">A</a></div>').tree.css_first("div")
    assert (lies_in_navigation(box.css_first("a")), role_of(box, "div")) == (is_navigation, role)
