"""What a site's resources are usually like. It is read from the latest stored ones, so nothing can wipe it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice, pairwise

from coursecrawl.crawling.notices import SHORT_TEXT
from coursecrawl.crawling.pages import Page
from coursecrawl.items import Raw
from coursecrawl.store.models import Resource, Site, Withheld
from coursecrawl.text import comparable

SAMPLE = 60
ENOUGH_PAGES = 5
USUAL_SHARE = 0.8
COMMON_SHARE = 0.3
MAX_COMPARED = 300

_DIGITS = re.compile(r"\d+")
_NOT_TRUSTED = int(Withheld.UNJUDGED | Withheld.HELD | Withheld.REJECTED)


class Norms:
    def __init__(self, fields: Collection[str]) -> None:
        """`fields` are those of the rule that the site has not dropped."""
        self.fields = [name for name in fields if name != "title"]
        self.pages = 0
        self.usual_fields: list[str] = []
        self.samples: list[Raw] = []
        self._usual_length = 0
        self.pages_with: defaultdict[str, list[int]] = defaultdict(list)
        """For each field, the keys of pages that have it."""
        self.title_shapes: set[str] = set()
        self.filed_share: float | None = None
        """How many resources have a grade, stage or subject; None if too few are stored."""
        self.is_learning = True
        """Whether too few resources are stored, so that those of this run count."""
        self._title_pairs: Counter[tuple[str, str]] = Counter()
        self._labels = self._true_labels = 0

    def add(self, page: Page, raw: Raw) -> None:
        if self.pages >= SAMPLE:
            return
        self.pages += 1
        self.samples.append(raw)
        for name in raw:
            self.pages_with[name].append(page.key)
        if self.pages >= ENOUGH_PAGES:
            self.usual_fields = [name for name in self.fields if self.share(name) >= USUAL_SHARE]
            self._usual_length = sorted(map(_length, self.samples))[int(self.pages * (1 - USUAL_SHARE))]
        self.title_shapes.add(shape_of(raw["title"]))
        self._title_pairs.update(set(pairwise(comparable(raw["title"][:MAX_COMPARED]))))
        if page.label:
            self._labels += 1
            self._true_labels += self.are_alike(page.label, raw["title"])

    def share(self, field: str) -> float:
        return len(self.pages_with.get(field, ())) / max(self.pages, 1)

    def says_little(self, raw: Raw) -> bool:
        """Compared with nearly all of the site's pages."""
        return _length(raw) * 3 < min(self._usual_length, 3 * SHORT_TEXT)

    @property
    def labels_are_titles(self) -> bool:
        return self._labels < ENOUGH_PAGES or self._true_labels * 2 > self._labels

    def are_alike(self, title: str, other: str, least_share: float = 0.25) -> bool:
        """Whether one may be a cut or edited form of the other. What most of the site's titles say proves nothing."""
        if title == other:
            return True
        one, two = (comparable(text[:MAX_COMPARED]).rstrip(".…") for text in (title, other))
        if one in two or two in one:
            return True
        most = max(ENOUGH_PAGES - 1, self.pages * COMMON_SHARE)
        ours, theirs = ({pair for pair in pairwise(text) if self._title_pairs[pair] <= most} for text in (one, two))
        if not (ours and theirs):
            ours, theirs = set(pairwise(one)), set(pairwise(two))
        return len(ours & theirs) > least_share * min(len(ours), len(theirs))

    def is_something_else(self, before: Raw, now: Raw) -> bool:
        """Whether a page is another resource altogether, rather than an edited one."""
        said, says = before.get("description"), now.get("description")
        if said and says and (said in says or says in said):
            return False
        return not self.are_alike(before["title"], now["title"], least_share=0.5 if said and says else 0.25)


def _length(raw: Raw) -> int:
    return len(raw.get("description", "")) + len(raw.get("body", ""))


def shape_of(text: str) -> str:
    return _DIGITS.sub("0", text)


def stored_norms(site: Site, pages: Mapping[int, Page], fields: Collection[str]) -> Norms:
    dropped = (site.baseline or {}).get("dropped", ())
    norms, filed = Norms([name for name in fields if name not in dropped]), 0
    for page, raw, is_filed in islice(_latest(site, pages), SAMPLE):
        norms.add(page, raw)
        filed += is_filed
    norms.is_learning = norms.pages < ENOUGH_PAGES
    norms.filed_share = None if norms.is_learning else filed / norms.pages
    return norms


def _latest(site: Site, pages: Mapping[int, Page]) -> Iterable[tuple[Page, Raw, bool]]:
    columns = (Resource.id, Resource.page_key, Resource.raw, Resource.grades, Resource.stage, Resource.subjects)
    trusted = Resource.select(*columns).where(Resource.site == site, Resource.withheld.bin_and(_NOT_TRUSTED) == 0)
    rows = list(trusted.order_by(Resource.id.desc()).limit(SAMPLE).tuples())
    while rows:
        for _, page_key, raw, *filing in rows:
            # Pages that lack a usual field would in time make that lack look usual.
            if (page := pages.get(page_key)) and not page.detail("lacks"):
                yield page, raw, any(filing)
        rows = list(trusted.where(Resource.id < rows[-1][0]).order_by(Resource.id.desc()).limit(500).tuples())
