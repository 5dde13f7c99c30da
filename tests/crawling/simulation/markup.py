"""The pages of a model site."""

import random

from simulation.clock import date_of
from simulation.model import FORMS, GRADES, SUBJECTS

SPAM = ("真人娱乐平台", "体育投注官网", "棋牌游戏大厅", "彩票开奖直播", "老虎机送彩金")


def listing_path(section, page=1):
    return f"/{section.folder}/list_{page}.html"


def home_page(site, day):
    latest = "".join(_row(site, material) for section in site.menu for material in section.materials[-3:])
    chapters = _link("/chapters.html", "章节目录") if site.sections[-1].place == "chapter" else ""
    return _framed(site, "首页", f"<ul>{latest}</ul>{chapters}", _sidebar(site, day, "/"))


def chapter_index(site):
    chapters = (section for section in site.sections if section.place == "chapter")
    return _framed(site, "章节目录", "".join(_link(listing_path(each), f"第{each.folder[1:]}节") for each in chapters))


def listing_page(site, section, page, day):
    last = site.page_count(section)
    shown = [*section.pinned, *site.listed(section)[(page - 1) * site.rows : page * site.rows]]
    steps = [(number, number) for number in range(max(1, page - 2), min(last, page + 2) + 1) if number != page]
    steps += [(page + 1, "下一页"), (last, "末页")] if page < last else []
    pager = "".join(_link(listing_path(section, number), text) for number, text in steps)
    name = f"{SUBJECTS[section.subject]}栏目{section.folder}"
    body = f'<h3>{name}</h3><ul>{"".join(_row(site, each) for each in shown)}</ul><div class="pager"><b>{page}</b>{pager}</div>'
    return _framed(site, name, body, _sidebar(site, day, listing_path(section, page)))


def material_page(site, material, day):
    heading = material.section.heading
    body = (
        f'<{heading}>{material.title}</{heading}><p><span class="{site.grade_class}">{GRADES[material.grade]}</span>'
        f'<span class="subject">{SUBJECTS[material.section.subject]}</span></p>'
        f'<div class="intro">{material.description}</div>'
    )
    if site.has_dates:
        body += f'<p class="date">{date_of(material.published)}</p>'
    if site.has_download_pages:
        body += f'<a class="get" href="/get/{material.name}.html">进入下载页</a>'
    else:
        body += _download_link(site, material, day)
    return _framed(site, material.title, body, _sidebar(site, day, material.name))


def download_page(site, material, day):
    return _framed(site, "下载", f"<p>{material.title}</p>{_download_link(site, material, day)}")


def notice_page(site, notice):
    body = f"<{notice.tag}>{notice.words}</{notice.tag}>"
    return _framed(site, "提示", body) if notice.is_framed else _document(notice.words, body)


def spam_paths(site):
    names = (f"win-{chr(97 + number)}" if site.form == "slug" else 900_000 + number for number in range(12))
    return [FORMS[site.form][0].format(name) for name in names]


def spam_page(site, path):
    links = "".join(f"<li>{_link(each, _spam_title(each))}</li>" for each in spam_paths(site))
    title = _spam_title(path)
    return _document(title, f'<h1>{title}</h1><div class="intro">{title}，注册即送好礼。</div><ul>{links}</ul>')


def _spam_title(path):
    rng = random.Random(path)
    return f"{rng.choice(SPAM)}{rng.randrange(10_000)}"


def _download_link(site, material, day):
    path = site.download_of(material, day)
    return f'<a class="down" href="{path}">点击下载</a>' if path else ""


def _row(site, material):
    date = f"<i>{date_of(material.updated if material.section.order == 'updated' else material.published)}</i>"
    return f"<li>{_link(site.path_of(material), site.text_of(material))}{date if site.has_dates else ''}</li>"


def _sidebar(site, day, page_name):
    if site.sidebar == "fixed":
        shown = site.favourites
    elif site.sidebar == "latest":
        latest = (material for section in site.menu for material in section.materials[-4:])
        shown = sorted(latest, key=lambda material: material.number)[-4:]
    elif site.sidebar == "random":
        rng = random.Random(f"{day} {page_name}")
        shown = [rng.choice(section.materials) for section in rng.choices(site.menu, k=4) if section.materials]
    else:
        return ""
    return "".join(_link(site.path_of(material), site.text_of(material)) for material in shown)


def _framed(site, title, body, sidebar=""):
    menu = "".join(_link(listing_path(section), SUBJECTS[section.subject]) for section in site.menu)
    menu += _link(listing_path(site.archive), "旧版资料")
    sidebar += _link(*site.stale_link) if site.stale_link else ""
    return _document(
        f"{title} - {site.label}",
        f'<div class="menu">{_link("/", "首页")}{menu}</div><div class="main">{body}</div>'
        f'<div class="side">{sidebar}</div><div class="foot">{site.label} 版权所有{_link("/about.html", "关于我们")}</div>',
    )


def _document(title, body):
    return f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title></head><body>{body}</body></html>'


def _link(path, text):
    return f'<a href="{path}">{text}</a>'
