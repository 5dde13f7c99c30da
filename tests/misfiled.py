"""A site that a user's dictionary misfiles: the section 青藤及其余 is taken for videos."""

from collections import Counter

from commands import crawl

from coursecrawl.store.models import Resource

_PAGES = [
    *((f"三年级数学 蓝鲸岛屿 {number}", "青藤及其余") for number in range(4)),
    ("三年级数学 &lt;b&gt;粗", "青藤及其余"),
    ("三年级数学课件 甲", "青藤及其余"),
    ("三年级数学课件 乙", "青藤及其余"),
    ("三年级数学教案", "青藤及其余"),
    *((f"蓝鲸岛屿 {letter}", "紫竹园") for letter in "甲乙丙丁"),
]


def misfiled_site(site, home):
    """Crawls it, and gives its rule's file."""
    for resource, (title, section) in zip(site.resources.values(), _PAGES, strict=True):
        resource |= {"title": title, "intro": f"首页 > {section}"}
    site.write_rule(fields={"title": "h1", "breadcrumb": "#intro"})
    (home.dictionaries / "mine.yaml").write_text("kind:\n  青藤: video  # a guess\n", "utf-8")
    crawl()
    return home.site_rules / "demo.yaml"


def kinds():
    return Counter(resource.kind for resource in Resource.select())
