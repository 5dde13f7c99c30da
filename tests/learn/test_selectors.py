import pytest

from coursecrawl.extract.page import HtmlPage
from coursecrawl.learn.selectors import plain_selectors


@pytest.mark.parametrize("unfit", ["post-12", "post-认识分数", "css-abcdef", "col-md", "mt-2", "md:flex"])
def test_plain_selectors_use_only_names_that_other_pages_would_share(unfit):
    page = HtmlPage("https://site.example/", f'<div id="{unfit}" class="lesson"><h1 class="{unfit} name">A</h1></div>')
    assert plain_selectors(page.tree.css_first("h1")) == ["h1", "h1.name", ".lesson h1", ".lesson h1.name"]
