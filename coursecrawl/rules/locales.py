"""What a rule's `language` implies."""

from typing import Literal, NamedTuple

Language = Literal["zh", "zh-Hant", "vi", "en"]
SchoolSystem = Literal["cn", "cn-54", "tw", "vn", "us", "england"]


class Locale(NamedTuple):
    timezone: str
    school_system: SchoolSystem
    accept_language: str


LOCALES: dict[str, Locale] = {
    "zh": Locale("Asia/Shanghai", "cn", "zh-CN,zh;q=0.9"),
    "zh-Hant": Locale("Asia/Taipei", "tw", "zh-TW,zh;q=0.9"),
    "vi": Locale("Asia/Ho_Chi_Minh", "vn", "vi"),
    "en": Locale("UTC", "us", "en"),
}
