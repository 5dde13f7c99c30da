"""From a response to the page that the extractor reads."""

from scrapy.http import Response, TextResponse

from coursecrawl.extract.page import HtmlPage
from coursecrawl.rules.model import Rule


def decoded(response: Response, rule: Rule) -> TextResponse | None:
    if not isinstance(response, TextResponse):
        return None
    return response.replace(encoding=rule.encoding) if rule.encoding else response


def page_of(response: Response, rule: Rule) -> HtmlPage | None:
    """None for a file that is no text."""
    text = decoded(response, rule)
    return None if text is None else HtmlPage(text.url, text.text, text.encoding)
