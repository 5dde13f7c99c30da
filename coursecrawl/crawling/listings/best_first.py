"""`order: best`: how promising a link is for the rule's topic."""

from collections.abc import Iterable

from coursecrawl.crawling.listings.links import PageLink
from coursecrawl.extract.nodes import text_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import Document
from coursecrawl.topics.scoring import Scorer

LINK_WEIGHT = 0.7
MAX_PAGE_TEXT = 20_000


class BestFirst:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def promise(self, parent: Document, links: Iterable[PageLink]) -> dict[int, float]:
        """From 0 to 1 for each linked page's key: the score of the link's text, and of the page that has it."""
        body = parent.tree.body if isinstance(parent, HtmlPage) else None
        inherited = (1 - LINK_WEIGHT) * self._scorer.score_text(text_of(body)[:MAX_PAGE_TEXT] if body else "")
        promises: dict[int, float] = {}
        for target, node in links:
            own = LINK_WEIGHT * self._scorer.score_text(node.text()) if node else 0
            promises[target.key] = max(promises.get(target.key, 0), own + inherited)
        return promises
