"""Telling a notice from a resource. No sign decides alone, since a lost lesson is worse than a stray notice."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from coursecrawl.crawling.pages import PageTrouble
from coursecrawl.extract.nodes import blocks_of
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.scopes import Document

SHORT_TEXT = 300
"""A notice says little. Its words count for nothing in a longer text."""
MAX_TEXT = 20_000

_PHRASES = re.compile(
    r"""(?ix)
    (?:访问|訪問|请求|請求|操作|刷新)\w{0,4}(?:频繁|頻繁|[太过過]快|受限|被拒绝)
    | (?:系统|系統|网站|網站|站点|服务器|伺服器)\w{0,4}(?:维护|維護|升级|升級|繁忙|忙碌|错误|錯誤|关闭|關閉)中?
    | (?:维护|維護|升级|升級|建设|建設)中 | 稍[后後候]\w{0,2}(?:再?[试試]|访问|訪問)
    | (?:文章|文档|页面|頁面|网页|網頁|资源|資源|内容|內容|信息|文件|主题|记录)\w{0,6}
      (?:不存在|未找到|找不到|已?被?[删刪]除|已下[架线線]|未审核)
    | 找不到\w{0,6}(?:页|頁|文章|资源|資源) | (?:提示|错误|錯誤)(?:信息|訊息|页面)
    | (?:正在|页面|頁面|自动|自動)跳[转轉]中? | 跳[转轉]中 | ^\W*redirecting\W*$
    | 出[错錯][了啦] | 参数错误 | 请先?登录
    | too\ many\ requests | rate\ limit | try\ again\ later | (?:under|for|scheduled)\ maintenance | maintenance\ mode
    | (?:temporarily|service)\ unavailable | (?:page|file|article|404)\W+not\ found | does(?:\ not|n't)\ exist
    | no\ longer\ available | has\ been\ (?:removed|deleted) | access\ denied | ^\W*(?:404|error|not\ found)\W*$
    | bảo\ trì | không\ (?:tồn\ tại|tìm\ thấy) | quá\ nhiều\ yêu\ cầu | thử\ lại\ sau | lỗi\ 404 | đã\ bị\ xóa
    """
)


class Signs(NamedTuple):
    has_title: bool
    is_confirmed: bool
    """It has the title that its listing, its address or its stored resource has. Without a title, its text has that."""
    contradicts: bool
    """It was expected to have another title."""
    wording: int
    """1 if it has a notice's words, 2 if its title is little else."""
    usual_fields: int
    """How many fields the site's pages usually have, and `own_fields` how many of those this one has."""
    own_fields: int
    addresses: int
    """How many addresses gave this very page."""
    is_alike: bool
    """Another doubtful page differs from it only in numbers, and no good page does."""
    says_little: bool = False
    """Its text is far shorter than the site's pages usually have."""
    has_notice_for_text: bool = False
    """Its description is little else than a notice's words."""
    has_substance: bool = False
    """For a first crawl, whose norms are unsure: it has a long text, a file, or a title that its address spells."""

    @property
    def is_repeated(self) -> bool:
        return self.is_alike or self.addresses > 1

    @property
    def is_bare(self) -> bool:
        return self.own_fields * 2 < self.usual_fields


def trouble_of(signs: Signs, is_known: bool) -> PageTrouble | None:
    """None for a resource."""
    plain = PageTrouble.NOTICE if signs.wording or signs.is_repeated else PageTrouble.STRANGE
    if not signs.has_title:
        looks_whole = signs.is_confirmed or (not signs.is_bare if signs.usual_fields else not is_known)
        return PageTrouble.UNTITLED if looks_whole and not signs.wording and signs.addresses < 2 else plain
    has_many_fields = signs.usual_fields >= 2
    # That a new page lacks the usual fields is one sign, however many it lacks.
    is_suspect = bool(signs.wording or signs.contradicts or signs.is_repeated or signs.says_little)
    against = (
        signs.wording
        + signs.contradicts
        + signs.is_bare
        + (has_many_fields and not signs.own_fields) * (2 if is_known else is_suspect)
        + (signs.is_repeated + (signs.addresses > 2)) * (not signs.is_confirmed)
        + (signs.says_little and not signs.is_bare and not signs.is_confirmed)
        + (signs.says_little and signs.has_notice_for_text) * 2
    )
    in_favour = signs.is_confirmed + (has_many_fields and signs.own_fields == signs.usual_fields)
    in_favour += (signs.has_substance and not signs.is_repeated) * 2
    return plain if against - in_favour >= 2 else None


def wording_of(title: str, texts: Iterable[str] = ()) -> int:
    said = sum(len(match[0]) for match in _PHRASES.finditer(title[:SHORT_TEXT]))
    if said:
        return 2 if said * 2 >= len(title) else 1
    return int(any(len(text) <= SHORT_TEXT and _PHRASES.search(text) for text in texts))


def headings_of(document: Document | None) -> list[str]:
    if not isinstance(document, HtmlPage):
        return []
    return [node.text().strip() for tag in ("title", "h1", "h2") for node in document.tree.tags(tag)[:3]]


def own_text(document: Document | None) -> str:
    """What a page says besides its links, which menus and sidebars consist of."""
    if not isinstance(document, HtmlPage) or document.is_data or document.tree.body is None:
        return document.source[:MAX_TEXT] if document else ""
    links = {node.mem_id for node in document.tree.tags("a")}
    return "\n".join(blocks_of(document.tree.body, links))[:MAX_TEXT]


def has_notice_words(document: Document | None) -> bool:
    return bool(wording_of("", [*headings_of(document), own_text(document)]))
