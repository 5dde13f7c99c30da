"""Small sites in the manner of a blog, a manual and a hand-written school site."""

from kejian import TOPICS

GRADES = ("三年级", "四年级", "五年级")
MENU = '<div class="top"><a href="/">首页</a> <a href="/about/">关于</a> <a href="/our-teachers/">师资</a></div>'


def prose(title):
    return "".join(f"<p>《{title}》的第{number}段，讲清这一课的重点，并给出课堂练习。</p>" for number in range(6))


class Blog:
    """Its posts lie at the top level, beside its own pages. Each links to its neighbour, whatever its category."""

    def __init__(self, server, count=24, newest_first=True, path="/{slug}/"):
        self.posts = [
            {"title": f"{TOPICS[n % len(TOPICS)]}第{n}讲", "url": path.format(slug=f"ke-{'abcdefgh'[n % 8]}-jiang-{n}x", n=n + 100), "day": f"2025-01-{n + 1:02}", "grade": GRADES[min(n // 3, 2)]}
            for n in range(count)
        ]  # fmt: skip
        self.pages = pages = server.pages
        recent = "".join(f'<li><a href="{post["url"]}">{post["title"]}</a>' for post in self.posts[-4:])
        self._frame = f'<title>{{}} | 王老师的备课本</title>{MENU}<div class="main">{{}}</div><div class="right"><ul>{recent}</ul></div>'
        for post, before in zip(self.posts, [self.posts[-1], *self.posts], strict=False):
            pages[post["url"]] = self._post(post, before)
            pages[post["url"] + "print/"] = f"<h1>{post['title']}</h1>{prose(post['title'])}"
        order = self.posts[::-1] if newest_first else self.posts
        self._list("/", order)
        self._list("/tags/jiaoan/", order)
        for number, grade in enumerate(GRADES):
            self._list(f"/category/g{number}/", [post for post in order if post["grade"] == grade])
        for url, title in (("/about/", "关于"), ("/our-teachers/", "师资")):
            pages[url] = self._frame.format(title, f"<h1>{title}</h1>{prose(title)}")

    def _post(self, post, before):
        number = self.posts.index(post)
        files = [f'<a href="/f/{number}.pptx">课件</a>', f'<a href="https://pan.baidu.com/s/1a{number}">网盘</a>'][
            number % 2
        ]
        return self._frame.format(
            post["title"],
            f"""<h1>{post["title"]}<a href="#top">¶</a></h1><div class="meta"><time>{post["day"]}</time>
            <a href="/category/g{GRADES.index(post["grade"])}/">{post["grade"]}</a> <a href="/tags/jiaoan/">数学教案</a>
            <a href="{post["url"]}print/"><i></i></a></div>{prose(post["title"])}<p>{files} <a href="/f/{number}.png">下载预览图</a>
            <p>上一篇：<a href="{before["url"]}">{before["title"]}</a>""",
        )

    def _list(self, url, posts):
        for start in range(0, len(posts), 5):
            cards = (
                f'<article><h2><a href="{post["url"]}">{post["title"]}</a></h2><time>{post["day"]}</time>{prose(post["title"])[:60]}</article>'
                for post in posts[start : start + 5]
            )
            more = f'<a href="{url}page/{start // 5 + 2}/"><i class="arrow"></i></a>' if posts[start + 5 :] else ""
            counted = f"<div>1 / {-(-len(posts) // 5)} {more}</div>"
            self.pages[f"{url}page/{start // 5 + 1}/" if start else url] = self._frame.format(
                "列表", "".join(cards) + counted
            )


def manual(server):
    """Its contents stand only beside the chapters, one part at a time. It is there in English too. Returns the titles."""
    parts = {part: {f"/docs/{part}/{slug}.html": f"{part} {slug}" for slug in ("intro", "print", "sums", "maps", "review")} for part in ("math", "music", "art")}  # fmt: skip
    tabs = "".join(f'<a href="/docs/{part}/intro.html">{part}</a>' for part in ("math", "music"))
    server.pages["/"] = f'<title>Manual</title><nav>{tabs}<a href="/en/">English</a></nav><h1>Manual</h1>'
    for part, lessons in parts.items():
        shown = list(lessons.items())[:3]
        contents = "".join(f'<li><a href="{url}">{title}</a>' for url, title in shown)
        for url, title in lessons.items():
            frame = f'<title>{title} · Manual</title><nav>{tabs}<a href="/en{url}">English</a></nav><aside><ul>{contents}</ul></aside>'
            server.pages[url] = server.pages[f"/en{url}"] = (
                f'{frame}<h1><a href="#x">#</a> {title}</h1>{prose(title + part)}'
            )
    urls = "".join(f"<url><loc>http://site.example{url}</loc></url>" for url in server.pages)
    server.pages |= {"/map.xml": f"<urlset>{urls}</urlset>", "/robots.txt": "Sitemap: http://site.example/map.xml"}
    return {title for lessons in parts.values() for title in lessons.values()}


def school(server):
    """Hubs lead down to notes, and to tables of papers whose links all say the same. Returns the titles."""
    titles, pages = set(), server.pages
    menu = '<div><a href="/notes/">Notes</a> <a href="/papers//">Papers</a> <a href="/tutoring.html">Tutoring</a></div>'
    pages["/"] = pages["/tutoring.html"] = f"{menu}<h1>Academy</h1>{prose('home')}"
    pages["/notes/"] = menu + "".join(f'<h3><a href="/notes/{year}/">{year}</a></h3>' for year in ("lower", "upper"))
    for year in ("lower", "upper"):
        notes = {
            f"/notes/{year}/{topic}.html": f"{topic} for {year} school"
            for topic in ("demand", "supply", "trade", "money")
        }
        pages[f"/notes/{year}/"] = menu + "".join(f'<li><a href="{url}">{title}</a>' for url, title in notes.items())
        pages |= {url: f"{menu}<h1>{title}</h1>{prose(title)}" for url, title in notes.items()}
        titles |= set(notes.values())
    table = ""
    for paper in ("Paper 1", "Paper 2"):
        table += f"<h2>{paper}</h2><table>"
        for month in ("June 2023", "June 2024"):
            names = ("Questions", "Mark Scheme")
            table += f"<tr><td>{month}" + "".join(
                f'<td><a href="/p/{paper}{month}{name}.pdf">{name}</a>' for name in names
            )
            titles |= {f"{paper}, {month}, {name}" for name in names}
        table += "</table>"
    pages["/papers/"] = pages["/papers//"] = f"{menu}<h1>Papers</h1>{table}"
    return titles


def portal(server, pager=None, extra=lambda number: "", first=1):
    """Two sections of 18 lessons each, six to a page. Gives the titles by section."""
    titles, pages = {}, server.pages
    menu = '<div class="top"><a href="/">首页</a> <a href="/yw/">语文</a> <a href="/sx/">数学</a></div>'
    pages["/"] = menu
    for offset, section in ((100, "yw"), (200, "sx")):
        lessons = {
            number: f"{TOPICS[number % len(TOPICS)]}第{number}讲" for number in range(offset + 17, offset - 1, -1)
        }
        rows = [f'<li><a href="/{section}/{number}.html">{title}</a>' for number, title in lessons.items()]
        urls = [f"/{section}/", *(f"/{section}/index_{first + n}.html" for n in (1, 2))]
        links = "".join(f'<a href="{url}">{n}</a>' for n, url in enumerate(urls, 1))
        for n, url in enumerate(urls):
            pages[url] = f'{menu}<ul>{"".join(rows[6 * n : 6 * n + 6])}</ul><div class="pager">{pager or links}</div>'
        for number, title in lessons.items():
            pages[f"/{section}/{number}.html"] = f"{menu}<h1>{title}</h1>{prose(title)}<p>{extra(number)}</p>"
        pages["/"] += f'<div class="box"><h2><a href="/{section}/">栏目</a></h2><ul>{"".join(rows[:5])}</ul></div>'
        titles[section] = sorted(lessons.values())
    return titles
