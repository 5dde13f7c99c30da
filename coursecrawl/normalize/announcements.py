"""Titles of notices and news. A lost lesson is worse than a stray notice, so each form must leave no doubt."""

import re

_OCCASIONS = (
    "入学|开学|放假|假期|停课|调课|考试|补考|报名|招生|录取|缴费|培训|会议|家长会|比赛|竞赛|大赛|评比|评选|活动|安排"
    "|获奖|名单|结果|招标|采购|招聘|研习|甄选|工作"
)
_CHINESE = re.compile(
    rf"(?:关于.+的|{_OCCASIONS})(?:紧急|补充)?(?:通知|通告|公告|通报|公示|启事|须知)(?: ?\([^()]*\))?\W*$"
    r"|^\W*(?:通知|公告|喜报|喜讯|简讯|转知)[:\]】!|]"
    r"|(?:我校|我园|本校).{0,30}(?:举行|举办|召开|开展|荣获|获奖|迎来|参加)"
    r"|(?:活动|[比大竞]赛|培训班?|(?:研讨|交流|家长|运动|工作|表彰)会议?|[学业]典礼|考试)"
    r"(?:在.{2,12})?(?:圆满|顺利|成功|隆重)(?:举行|举办|召开|开展|结束|落幕|闭幕)"
    r"|莅临|考试(?:安排|时间)表?\W*$|(?:教研|研讨|观摩)活动(?:纪实|简讯|报道|侧记)"
    r"|招生(?:简章|讯息|信息|计划)|分数线|成绩(?:查询|公布)|(?:获奖|录取)名单|报名(?:时间|入口)|放假(?:时间|安排)|时程表"
)
_OPENING = re.compile(
    r"\W*(?:(?:notice|announcement|reminder|press release)(?::| - )"
    r"|thông báo(?::| (?:về|v/v|nghỉ|tuyển|lịch|kết quả|tổ chức|họp|danh sách|kế hoạch|thi|số|mời)\b)"
    r"|lịch (?:thi|nghỉ|họp|công tác)\b|lễ (?:khai giảng|bế giảng|tổng kết) |"
    r"danh sách (?:trúng tuyển|học sinh|thí sinh)|điểm chuẩn|kế hoạch tuyển sinh)"
)
_ENGLISH = re.compile(
    r"\b(?:newsletter|parents'? evening|term dates"
    r"|school closure|parent-teacher conferences?|(?:registration|enroll?ment)s? (?:is |are )?(?:now )?open)\b"
)
# These spare most titles the slower patterns.
_ENGLISH_SIGNS = re.compile("newsl|parent|term d|closure|open")
# Pupils learn to write notices.
_IS_TAUGHT = re.compile(
    r"写|作文|范文|习作|例文|应用文|格式|模板|书面表达|阅读|第.{1,3}课|《[^》]*(?:通知|启事|公告)》|viết|mẫu|\bbài\b"
    r"|\b(?:writ|template|example|lesson|worksheet|creat|design|unit)"
)
_SIGN = re.compile(
    "通[知告报]|公[告示布]|启事|须知|[喜简]讯|喜报|转知|[我本][校园]|圆满|顺利|成功|隆重|莅临|活动"
    "|招生|分数线|查询|名单|报名|放假|时程|考试"
)


def is_announcement(title: str, is_chinese: bool, kind_ends_at: int | None) -> bool:
    """`title` is matchable. `kind_ends_at` is where it names a kind of teaching material, if it does."""
    if is_chinese:
        match = _SIGN.search(title) and _CHINESE.search(title)
    else:
        match = _OPENING.match(title) or (_ENGLISH_SIGNS.search(title) and _ENGLISH.search(title))
    if not match or _IS_TAUGHT.search(title):
        return False
    # 课件评比的通知 is a notice, and 招生简章 课件 is not.
    return kind_ends_at is None or (is_chinese and kind_ends_at <= match.end())
