"""The words by which sites name their tags, their own affairs, and other views of a page."""

import re
from functools import lru_cache

from coursecrawl.learn.addresses import Address

_ABOUT_THE_SITE = re.compile(
    r"""(?ix)(?:about|contact|privacy|terms|cookies?|legal|disclaimer|copyright|licen[sc]e|imprint|sponsors?|donate
    |log-?(?:in|out)|sign-?(?:in|up)|register|account|members?|user|space-u\w+-.+|admin|cart|checkout|search|sitemap|genindex
    |py-modindex|guestbook|friends?|f?links|faq|feedback|subscribe|404|wp-\w+|_\w+|cdn-cgi|gioi-thieu|lien-he)
    (?:[-_]?(?:us|me|policy|page|of[-_]\w+|and[-_]\w+))?"""
)
_SAYS_ABOUT_THE_SITE = re.compile(
    r"""(?ix)\W*(?:(?:关于|關於|联系|聯[絡繫]|加入)(?:我们|我們|我|本站|方式|作者)?|友情[链鏈][接结]|友链|留言板?|[网網]站地[图圖]
    |(?:版权|版權|免责|免責|法律|隐私|隱私)(?:声明|聲明|政策)|登[录錄入]|注册|註冊|广告(?:合作|服务)|意见反馈
    |about(?:\ us|\ me)?|contact(?:\ us|\ me)?|privacy(?:\ policy)?|terms\ (?:of|and|&)\ \w+|log\ ?in|sign\ (?:in|up)
    |liên\ hệ|đăng\ (?:nhập|ký)|chính\ sách\ bảo\ mật)\W*"""
)
_VIEW = re.compile(
    r"(?i)(?:\w+\.)?print(?:able)?|embed|amp|feed|rss2?|trackback|comments?(?:-page-\d+)?|attachment|edit|share"
)
_VIEW_PARAMETER = re.compile(
    r"(?i)(?:replytocom|share|print|attachment_id|feed|sort|order(?:by)?|lang|redirect\w*|goto|authorid|uid|username)="
)
_SAYS_AN_ACTION = re.compile(
    r"(?i)\W*(?:(?:打印|列印)(?:[本此该][页頁文])?|(?:加入)?收藏(?:本[页文])?|举报"
    r"|print (?:this(?: \w+)?|page|view)|in bài(?: này)?)\W*"
)
_SAYS_DOWNLOAD = re.compile(r"(?i)\W*(?:\w{0,4}下[载載](?:地址)?\d?|download(?: now| file)?|tải (?:về|xuống))\W*")
_SENDS_A_FILE = re.compile(r"(?i)(?:down|attach).*\d")
_SAYS_MORE = re.compile(r"(?i)\W*(?:(?:查看)?(?:更多|全部)|more|(?:see|view) all|xem (?:thêm|tất cả))\W*")
_LANGUAGE_OR_VERSION = re.compile(
    r"(?i)(?:en|zh|cn|tw|vi|ja|ko|fr|de|es|pt|ru|it|ar)(?:[-_][a-z]{2,4})?|v?\d+(?:\.[\dx]+)+|v\d+|next|latest|stable|m|wap"
)
_TAG = re.compile(r"(?i)tags?|标签|labels?|keywords?")
_CATEGORY = re.compile(r"(?i)categor(?:y|ies)|分类|chuyen-muc|danh-muc")
_OTHER_INDEX = re.compile(r"(?i)authors?|date")
_PAGE = re.compile(r"(?i)page|paged|trang")


def is_about_the_site(steps: tuple[str, ...]) -> bool:
    """`steps` are those below the site's root. Further down, "search" may be a lesson."""
    return bool(steps and _ABOUT_THE_SITE.fullmatch(steps[0]))


def says_about_the_site(link_text: str) -> bool:
    return bool(_SAYS_ABOUT_THE_SITE.fullmatch(link_text))


def is_button(address: Address, link_text: str) -> bool:
    """Whether a link prints, shares or downloads the page that it stands on."""
    sends_file = "htm" not in address.ending and _SENDS_A_FILE.search(f"{address.steps}{address.query}")
    return bool(_SAYS_AN_ACTION.fullmatch(link_text) or (sends_file and _SAYS_DOWNLOAD.fullmatch(link_text)))


def says_more(link_text: str) -> bool:
    return bool(_SAYS_MORE.fullmatch(link_text))


def names_a_view(step: str) -> bool:
    return bool(_VIEW.fullmatch(step))


def has_view_parameter(address: Address) -> bool:
    return any(_VIEW_PARAMETER.fullmatch(name) or _VIEW.fullmatch(value) for name, value in address.query)


def names_a_copy(step: str) -> bool:
    return bool(_LANGUAGE_OR_VERSION.fullmatch(step))


def is_numbered_page(address: Address) -> bool:
    return len(address.steps) > 1 and address.steps[-1].isdecimal() and bool(_PAGE.fullmatch(address.steps[-2]))


@lru_cache(maxsize=100_000)
def index_kind(address: Address) -> str | None:
    """For a page that lists the site's resources once more: "tag", "category" or "other"."""
    steps = address.steps[:-2] if is_numbered_page(address) else address.steps
    names = [*steps[-2:], *(name.rstrip("=") for name, _ in address.query)]
    if any(map(_TAG.fullmatch, names)):
        return "tag"
    has_id = address.leaf_form == "0" and not any(map(_CATEGORY.fullmatch, steps[-2:]))
    if (any(map(_CATEGORY.fullmatch, [*steps, *names])) and not has_id) or ("cat" in names[len(steps[-2:]) :]):
        return "category"
    dates = [step for step in steps if step.lower() not in ("archive", "archives", "blog")]
    is_archive = bool(re.fullmatch(r"(?:19|20)\d\d(?:/\d\d?){0,2}", "/".join(dates[-3:]))) and address.ending == "/"
    is_archive |= bool(steps) and steps[-1].lower() in ("archive", "archives")
    return "other" if is_archive or any(map(_OTHER_INDEX.fullmatch, [*steps, *names])) else None
