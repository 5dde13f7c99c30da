"""Where a site's resources have their files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from coursecrawl.extract.furniture import lies_in_navigation
from coursecrawl.extract.nodes import ancestors
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.urls import host_of
from coursecrawl.learn.addresses import path_of
from coursecrawl.learn.guessing.samples import MAX_NODES, Samples, Written, covering, selectors_of
from coursecrawl.learn.patterns import matches
from coursecrawl.learn.survey.seen_page import MAX_LINKS
from coursecrawl.normalize.link_kinds import PICTURES, is_download, is_file

_SAYS_DOWNLOAD = re.compile(r"(?i)网盘|下载|下載|download|tải (?:về|xuống|file)")
_NAMES_DOWNLOADS = re.compile(r"(?i)down|file|attach|xiazai")
_SCRIPT_FOR_FILES = re.compile(r"(?i)[\w=]*(?:down|attach)[a-z_.]*")
_NO_DOWNLOAD = re.compile(rf"(?i)\.(?:{'|'.join(PICTURES)}|rst|md|(?:rst|md)\.txt)(?:[?#!@]|$)")


def guess_downloads(samples: Samples, item: Sequence[str]) -> list[Written]:
    if samples.declare("downloads"):
        return []
    offered = [{url: node for url, node in [*_offers(page)][::-1] if not matches(item, url)} for page in samples.pages]
    # What most pages offer, such as an app or a reader, is no page's own. Nor is a link of the menu.
    times, on_listing = Counter(url for links in offered for url in links), set(samples.on_listing("downloads", "a"))
    common = {
        url for url, n in times.items() if n > max(1, len(offered) / 2) or (url in on_listing and not is_download(url))
    }
    own = {url: node for links in offered for url, node in links.items() if url not in common}
    selectors = selectors_of(list(own.values())[:: len(own) // MAX_NODES + 1])
    places = [each.removesuffix(" a") for each in selectors if each.endswith(" a")]
    # An address says it on any page, wherever an author has put the link.
    finders: list[Written] = [
        {"files": True},
        *({"css": place, "files": True} for place in (*places, "article", "main")),
    ]
    by_words = [url for url in own if not is_download(url)]
    if (
        4 * sum(any(url in links for url in by_words) for links in offered) > len(offered)
        or len(by_words) > 2 * len(own) / 3 > 1
    ):
        finders += [
            *(each for each in selectors if each != "a" and (not each.endswith(" a") or _NAMES_DOWNLOADS.search(each))),
            *({"link_text": match[0]} for url in by_words[:1] if (match := _SAYS_DOWNLOAD.search(own[url].text()))),
            *(f'a[href*="{word[0]}"]' for url in by_words[:1] if (word := _SCRIPT_FOR_FILES.search(path_of(url)))),
            *(f'{each}[href*="{host}/" i]' for host in _hosts(by_words) for each in selectors[:MAX_NODES]),
        ]
    candidates = [(finder, samples.values("downloads", finder)) for finder in finders]
    exact = [
        (finder, found) for finder, found in candidates if common.isdisjoint(url for urls in found for url in urls)
    ]
    exact = [
        (finder, found)
        for finder, found in exact
        if all(url in own or is_download(url) for urls in found for url in urls)
    ]
    chosen = covering(sorted(exact, key=lambda candidate: -sum(map(len, candidate[1]))))[:2]
    # Pages that were not read may have files all the same.
    by_address = [finder for finder, _ in exact if isinstance(finder, dict) and "files" in finder]
    return chosen if any(finder in by_address for finder in chosen) else chosen + by_address[:1]


def _hosts(urls: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(host for url in urls if re.fullmatch(r"[\w.-]+", host := host_of(url))))[:3]


def _offers(page: HtmlPage) -> Iterator[tuple[str, LexborNode]]:
    """Links to files and cloud drives, links that say "download", and spelled-out addresses in a text that says so."""
    for node in page.tree.css("a[href]")[:MAX_LINKS]:
        url, text = page.absolute(node.attrs.get("href") or ""), node.text().strip()
        if url is None or url.partition("#")[0] == page.url or _NO_DOWNLOAD.search(url):
            continue
        if text.startswith("http") and host_of(url) != host_of(page.url):
            text = "".join(above.text()[:2000] for above in islice(ancestors(node), 2))
        is_named = "download" in node.attrs or _is_attachment(url, text)
        is_named = is_named or bool(_SAYS_DOWNLOAD.search(text) and not _is_another_page(url, page, text))
        if is_download(url) or (is_named and not lies_in_navigation(node)):
            yield url, node


def _is_attachment(url: str, text: str) -> bool:
    """A forum sends its files through a script, and shows their names."""
    return bool(_NAMES_DOWNLOADS.search(path_of(url))) and is_file(f"/{text}")


def _is_another_page(url: str, page: HtmlPage, text: str) -> bool:
    """Many titles, and many sections' names, end in 下载."""
    return host_of(url) == host_of(page.url) and (url.endswith("/") or (len(text) > 20 and url.endswith("html")))
