"""A generated courseware site: GBK pages of about 17 KB with 150 links, 20 of them to other resources."""

import random
import re
from datetime import date, timedelta

SECTIONS = {"sx": "数学", "yw": "语文", "yy": "英语", "wl": "物理", "hx": "化学"}
GRADES = ["一年级", "二年级", "小三", "四年级", "5", "六年级", "初一", "八年级", "初三", "高一", "高二", "高三"]
TOPICS = [
    "分数的意义",
    "古诗两首",
    "光的折射",
    "溶液的浓度",
    "词语积累",
    "图形的运动",
    "现在进行时",
    "浮力",
    "化学方程式",
    "阅读理解",
    "圆的面积",
]
SENTENCES = "本课从生活情境引入 学生先独立思考再小组交流 通过动手操作得出结论 练习分为基础和提高两层 附有板书设计和课后反思".split()  # noqa: SIM905
PER_PAGE = 20
SECTION_MENU = "".join(f'<li><a href="/{path}/">{name}</a></li>' for path, name in SECTIONS.items())
MENU = SECTION_MENU + "".join(
    f'<li class="menu-entry"><a href="/tag/{n}.php" title="{TOPICS[n % 11]}专题">{TOPICS[n % 11]}专题{n}</a></li>\n'
    for n in range(123)
)

RULE = """
start_urls: [{url}/]
links:
  item: '/soft/(?P<id>\\d+)\\.html'
  follow: '/(sx|yw|yy|wl|hx)/$'
  older: '/list_\\d+\\.html'
fields:
  title: h1
  grade: {{label: 适用年级}}
  subject: {{label: 所属科目}}
  published: {{label: 更新时间}}
  size: {{label: 文件大小}}
  description: '#intro'
  downloads: a.down
"""


def title(number):
    return f"《{TOPICS[number % len(TOPICS)]}》第{number}份{('课件', '教案', '练习')[number % 3]}"


def page(path, resources):
    """The page at a path of a site with that many resources, or None."""
    if path == "/":
        return _framed("首页", "")
    if (match := re.fullmatch(r"/soft/(\d+)\.html", path)) and 0 < int(match[1]) <= resources:
        return _item(int(match[1]))
    if (match := re.fullmatch(r"/(\w+)/(?:list_(\d+)\.html)?", path)) and match[1] in SECTIONS:
        return _listing(match[1], int(match[2] or 1), resources)
    return None


def _links(numbers):
    return "".join(f'<li><a href="/soft/{number}.html">{title(number)}</a></li>\n' for number in numbers)


def _item(number):
    chance = random.Random(number)
    intro = "".join(f"<p>{'，'.join(chance.sample(SENTENCES, 4))}。</p>" for _ in range(6))
    related = _links(chance.randint(1, number) for _ in range(20))
    return _framed(
        title(number),
        f"""<h1>{title(number)}</h1><table class="info">
<tr><td>适用年级：</td><td>{chance.choice(GRADES)}</td><td>所属科目：</td><td>{list(SECTIONS.values())[number % 5]}</td></tr>
<tr><td>更新时间：</td><td>{date(2015, 1, 1) + timedelta(number // 8)}</td><td>文件大小：</td><td>{chance.randint(9, 999)} KB</td></tr>
</table><div id="intro">{intro}</div><a class="down" href="/files/{number}.ppt">本地下载</a><ul>{related}</ul>""",
    )


def _listing(section, number, resources):
    newest = resources - (resources - list(SECTIONS).index(section)) % 5
    listed = range(newest, 0, -5)
    last = (len(listed) - 1) // PER_PAGE + 1
    near = sorted({last, *range(max(2, number - 4), min(last, number + 4) + 1)} - {1, number})
    pager = "".join(f'<a href="list_{other}.html">{other}</a>' for other in near)
    return _framed(SECTIONS[section], f"<ul>{_links(listed[(number - 1) * PER_PAGE : number * PER_PAGE])}</ul>{pager}")


def _framed(heading, body):
    style = "".join(f".block{n} {{ margin: {n}px; color: #333; font-size: 14px }}\n" for n in range(55))
    return f"""<!DOCTYPE html><html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312">
<title>{heading} - 示例课件网</title><style>{style}</style></head>
<body><a href="/">首页</a><ul class="menu">{MENU}</ul>{body}</body></html>""".encode("gbk")
