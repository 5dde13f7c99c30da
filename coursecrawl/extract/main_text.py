"""A page's main text, for rules that do not say where the description is.

One walk over the tree sets the furniture aside and scores each element: sentences count for it, links and
furniture against it. The text is that of the best element.
"""

import re

from selectolax.lexbor import LexborNode

from coursecrawl.extract.code import MAY_HOLD_CODE, Code, is_code
from coursecrawl.extract.furniture import role_of
from coursecrawl.extract.nodes import BLOCKS, INVISIBLE, ancestors, blocks_of
from coursecrawl.extract.page import HtmlPage

MIN_SCORE = 12
MAX_HEADINGS = 5
LINK_COST = 6
FURNITURE_COST = 25
MENU_SAMPLE = 6
"""A list that begins with this many bare links is a menu, and the rest of it is not looked at."""
NAMED_ADVANTAGE = 1.25
"""For an element whose class or id calls it content, over one that holds it and a little more."""
FRAGMENT_WEIGHT = 0.15
"""What text counts for when it is no sentence: a heading, a cell, a label with its value."""

_SENTENCE = re.compile(r"[。！？；，]|[^\W\d][.!?](?:\s|$)")
_NOTICE = re.compile(
    r"(?:[上下]一[篇页頁条]|(?:当前|您的|所在|您现在的)位置|分享到|(?:- )?(?:责任)?编辑[:：]|(?:发布|更新)(?:时间|日期)"
    r"|版权所有|免责声明|©"
    r"|copyright (?:©|\(c\)|\d)|posted (?:on|by)\b|last updated\b|share (?:this|on)\b|bài (?:trước|sau):|chia sẻ:)"
    r"|.{0,20}(?:本站|点击报告错误)|-+分隔线",
    re.I,
)
_AFTER_TITLE = re.compile(r"\s*(?:$|[-_|–—:·])")
_CONTAINERS = frozenset(("body", "div", "section", "article", "main", "td", "form", "dd", "center"))


class _Box:
    """A block element on the way down, with the sums of what has been seen in it."""

    __slots__ = ("in_content", "is_named", "links", "node", "own", "own_linked", "own_links", "plain", "score")

    def __init__(self, node: LexborNode, is_named: bool, in_content: bool) -> None:
        self.node = node
        self.is_named = is_named
        self.in_content = in_content
        self.own: list[str] = []
        self.own_links = self.own_linked = self.links = self.plain = 0
        self.score = 0.0


def main_text(page: HtmlPage) -> str:
    body = page.tree.body
    if body is None:
        return ""
    title = " ".join(node.text().split()) if (node := page.tree.css_first("title")) else ""
    # The site's name or a search box may have an h1 too; the page's own is the one that its title begins with.
    headings = [(" ".join(node.text().split()), node) for node in body.css("h1")[:MAX_HEADINGS]]
    headline, heading = max(headings, key=lambda pair: _rank(pair[0], title), default=("", None))
    survey = _Survey(body, heading)
    if survey.best is None:
        return ""
    blocks = blocks_of(survey.best, survey.furniture)
    return "\n".join(
        block
        for number, block in enumerate(blocks)
        if isinstance(block, Code) or not (_is_notice(block) or (number < 3 and _is_title(block, [headline, title])))
    )


def _rank(headline: str, title: str) -> tuple[bool, int]:
    return bool(headline) and title.startswith(headline), len(headline) if headline in title else 0


def _is_notice(line: str) -> bool:
    return len(line) < 200 and bool(_NOTICE.match(line))


def _is_title(line: str, titles: list[str]) -> bool:
    return any(title.startswith(line) and _AFTER_TITLE.match(title, len(line)) for title in titles)


def _title_block(heading: LexborNode) -> LexborNode:
    """The heading, with the header around it where that adds only a byline or the like."""
    header = next((node for node in ancestors(heading) if node.tag == "header"), heading)
    return heading if _SENTENCE.search(header.text().replace(heading.text(), "")) else header


class _Survey:
    def __init__(self, body: LexborNode, heading: LexborNode | None) -> None:
        self.furniture: set[int] = set()
        self.best: LexborNode | None = None
        self._best_score = float(MIN_SCORE)
        # What holds the heading or the main element is no furniture, whatever it is called.
        marks = [mark for mark in (heading, body.css_first("main")) if mark is not None]
        self._frame = {node.mem_id for mark in marks for node in (mark, *ancestors(mark))}
        self._title_block = _title_block(heading).mem_id if heading is not None else None
        self._walk(body)

    def _walk(self, body: LexborNode) -> None:
        box = _Box(body, False, False)
        boxes = [box]
        # For each open element: its children still to visit, and whether it has a box.
        levels = [(body.iter(include_text=True), True)]
        while levels:
            for node in levels[-1][0]:
                tag = node.tag or ""
                if tag == "-text":
                    box.own.append(node.text_content or "")
                elif tag in INVISIBLE or tag == "br" or tag == "img":
                    continue
                elif tag == "a" and "href" in node.attrs and node.mem_id not in self._frame:
                    self._add_link(box, node)
                elif (role := role_of(node, tag)) == "furniture" and node.mem_id not in self._frame:
                    self.furniture.add(node.mem_id)
                    box.score -= 0 if box.in_content else FURNITURE_COST
                elif tag in ("h1", "header") and node.mem_id == self._title_block:
                    self.furniture.add(node.mem_id)
                elif tag in MAY_HOLD_CODE and is_code(node, tag):
                    size = len(node.text().strip())
                    box.score += size
                    box.plain += size
                else:
                    has_box = tag in BLOCKS or tag == "td"
                    if has_box:
                        is_content = role == "content"
                        box = _Box(node, is_content, is_content or box.in_content)
                        boxes.append(box)
                    levels.append((node.iter(include_text=True), has_box))
                    break
            else:
                if levels.pop()[1]:
                    closed = boxes.pop()
                    box = boxes[-1] if boxes else _Box(body, False, False)
                    self._close(closed, box)
                    if box.links >= MENU_SAMPLE and not box.plain and box.node.tag in ("ul", "ol") and levels[-1][1]:
                        levels[-1] = (iter(()), True)

    def _add_link(self, box: _Box, link: LexborNode) -> None:
        text = link.text().strip()
        # An address that is spelt out is something the author wrote.
        if text.startswith("http"):
            box.own.append(text)
        elif text:
            box.own_links += 1
            box.own_linked += len(text)

    def _close(self, box: _Box, parent: _Box) -> None:
        own = " ".join("".join(box.own).split()) if box.own else ""
        is_sentence = bool(own and _SENTENCE.search(own))
        if box.own_links and len(own) < box.own_linked * (0.25 if is_sentence else 1):
            box.links += box.own_links
            box.score -= 0 if box.in_content else LINK_COST * min(box.own_links, MENU_SAMPLE)
        elif own and not _is_notice(own):
            # A Chinese character says as much as several letters, and takes three bytes.
            size = len(own.encode(errors="replace"))
            box.plain += size
            box.score += size if is_sentence or size > 150 else size * (1 if box.in_content else FRAGMENT_WEIGHT)
        # Nothing but links, or links under a short heading.
        if box.links and box.plain <= (30 if box.links > 2 else 0) and box.node.tag != "td" and box.score <= MIN_SCORE:
            self.furniture.add(box.node.mem_id)
            box.plain, box.score = 0, min(box.score, 0)
        elif (box.is_named or box.node.tag in _CONTAINERS) and (
            merit := box.score * (NAMED_ADVANTAGE if box.is_named else 1)
        ) > self._best_score:
            self.best, self._best_score = box.node, merit
        parent.score += box.score
        parent.links += box.links
        parent.plain += box.plain
