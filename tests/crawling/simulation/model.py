"""The truth about a site: what it has, how it looks, and what is wrong with it."""

import math
from dataclasses import dataclass, field

SUBJECTS = {"math": "数学", "chinese": "语文", "english": "英语"}
GRADES = {3: "三年级", 4: "四年级", 5: "五年级"}
FORMS = {
    "number": ("/soft/{}.html", r"/soft/({}\d+)\.html"),
    "detail": ("/res/detail-{}/", r"/res/detail-({}\d+)/"),
    "query": ("/view.php?id={}", r"/view\.php\?id=({}\d+)"),
    "slug": ("/lesson/{}/", r"/lesson/({}[a-z-]+)/"),
}
"""For each form of address, its template and a rule's pattern for it."""

# None of these names a grade or a subject.
_CHARACTERS = "山水花鸟风云雨雪江河湖海松竹梅兰桥船灯塔虹霞泉林石径晨暮燕雁荷柳桃杏溪谷岛帆星月鹿鹤蝶蜂麦稻枫桂"
_KINDS = ("课件", "教案", "练习", "学案")


@dataclass(eq=False)
class Material:
    """One resource, whatever its address and title become."""

    name: str
    number: int
    slug: str
    title: str
    description: str
    grade: int
    section: "Section"
    published: int
    updated: int
    download_from: float
    is_old: bool
    """Whether the site had it before anyone crawled."""
    is_surely_news: bool
    """False too if it came before its listing was ever read whole: no crawler can tell those from old ones."""
    deleted: int | None = None
    tombstone: object = None
    """What its address answers once it is deleted: a status, a Notice or "listing"."""
    unannounced: dict[str, int] = field(default_factory=dict)
    """For `title`, `url` and `existence`, the day of the last change that only a recheck can find."""


@dataclass(eq=False)
class Section:
    folder: str
    subject: str
    order: str
    """`newest`, `updated` or `oldest` first."""
    place: str = "menu"
    """`menu`, `archive` or `chapter`."""
    heading: str = "h1"
    materials: list[Material] = field(default_factory=list)
    """The living ones, with the latest last."""
    pinned: list[Material] = field(default_factory=list)
    was_walked: bool = False


@dataclass(frozen=True)
class Notice:
    words: str
    tag: str
    is_framed: bool


@dataclass(eq=False)
class Trouble:
    """Some addresses give a wrong answer for a while. With no materials and no section, all do."""

    answer: object
    """A status, a Notice or "refused"."""
    until: float
    materials: frozenset = frozenset()
    section: Section | None = None
    page: int | None = None
    after_requests: int = 0
    """A rate limit lets this many through in each run."""

    @property
    def is_site_wide(self):
        return not self.materials and self.section is None


@dataclass(frozen=True)
class Hijack:
    until: int
    keeps_addresses: bool
    """Whether known pages show spam, rather than answer 404."""


class ModelSite:
    def __init__(self, name, rng, day):
        self.name = name
        self.label = f"{_word(rng, 2)}资源网"
        self.origin = f"{rng.choice(('http', 'http', 'https'))}://{name}.example"
        self.former_origins = {}
        """Whether each still redirects."""
        self.form = rng.choice(list(FORMS))
        self.rows = rng.choice((10, 15, 20))
        self.link_text = rng.choice(("title", "title", "cut", "useless"))
        self.sidebar = rng.choice((None, "fixed", "latest", "random"))
        self.has_etags = rng.random() < 0.6
        self.has_dates = rng.random() < 0.75
        self.has_grade_in_titles = rng.random() < 0.5
        self.has_download_pages = rng.random() < 0.12
        self.grade_class = "grade"
        self.stale_link = None
        """A path and a text that stayed in the frame when addresses changed."""
        self.troubles = []
        self.hijack = None
        self.sections = []
        self.materials = []
        self.by_title = {}
        self.by_path = {}
        self.redirects = {}
        self._last_number = 100
        for number in range(rng.randint(1, 4)):
            order = rng.choice(("newest", "newest", "updated", "oldest"))
            self.sections.append(Section(f"s{number + 1}", rng.choice(list(SUBJECTS)), order))
        self.menu = list(self.sections)
        count = rng.randint(60, 150)
        for number, age in enumerate(sorted((rng.randint(1, 900) for _ in range(count)), reverse=True)):
            section = self.menu[number] if number < len(self.menu) else rng.choice(self.menu)
            self.publish(rng, section, day - age, is_old=True)
        for section in self.menu:
            if rng.random() < 0.3:
                section.pinned = rng.sample(section.materials, min(2, len(section.materials)))
        self.favourites = rng.sample(self.materials, 4)
        self.archive = Section("archive", rng.choice(list(SUBJECTS)), "newest", "archive")
        self.sections.append(self.archive)
        for age in sorted((rng.randint(1, 900) for _ in range(rng.randint(20, 150))), reverse=True):
            self.publish(rng, self.archive, day - age, is_old=True)

    def describe(self):
        looks = ("origin", "form", "rows", "link_text", "sidebar", *(key for key in vars(self) if key[:4] == "has_"))
        sections = (f"{s.folder}: {len(s.materials)} {s.order} first, {len(s.pinned)} pinned" for s in self.sections)
        return "; ".join([*(f"{key}={getattr(self, key)}" for key in looks), *sections])

    def publish(self, rng, section, day, is_old=False, number=None):
        self._last_number += number is None
        grade = rng.choice(list(GRADES))
        prefix = GRADES[grade] + SUBJECTS[section.subject] if self.has_grade_in_titles else ""
        while (title := f"{prefix}《{_word(rng, rng.randint(4, 7))}》{rng.choice(_KINDS)}") in self.by_title:
            pass
        material = Material(
            name=f"{self.name[0]}{len(self.materials)}",
            number=number or self._last_number,
            slug=new_slug(rng),
            title=title,
            description=f"本课讲述{_word(rng, 8)}，并带领学生观察{_word(rng, 8)}。",
            grade=grade,
            section=section,
            published=day,
            updated=day,
            download_from=math.inf if rng.random() < 0.03 else day,
            is_old=is_old,
            is_surely_news=not is_old and section.was_walked,
        )
        section.materials.append(material)
        self.materials.append(material)
        self.by_title[title] = self.by_path[self.path_of(material)] = material
        return material

    def touch(self, material, day):
        material.updated = day
        if material.section.order == "updated":
            material.section.materials.remove(material)
            material.section.materials.append(material)

    def delete(self, material, day, tombstone):
        material.deleted, material.tombstone = day, tombstone
        material.section.materials.remove(material)
        material.section.pinned = [each for each in material.section.pinned if each is not material]

    def living(self):
        return [material for section in self.menu for material in section.materials]

    def path_of(self, material):
        return FORMS[self.form][0].format(material.slug if self.form == "slug" else material.number)

    def text_of(self, material):
        if self.link_text == "useless":
            return "下载"
        is_cut = self.link_text == "cut" and len(material.title) > 10
        return material.title[:10] + "..." if is_cut else material.title

    def download_of(self, material, day):
        return f"/files/{material.name}.doc" if day >= material.download_from else None

    def listed(self, section):
        return section.materials if section.order == "oldest" else section.materials[::-1]

    def page_count(self, section):
        return max(1, math.ceil(len(section.materials) / self.rows))


def new_slug(rng):
    return "-".join("".join(rng.choices("bdghklmnpstaeiou", k=6)) for _ in range(2))


def _word(rng, length):
    return "".join(rng.choices(_CHARACTERS, k=length))
