"""What every known address is: from its own page if that was read, and otherwise from its family's."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

from coursecrawl.learn.addresses import FOLDER, NUMBER, WORD, Address, address_of, grouped
from coursecrawl.learn.survey import signs
from coursecrawl.learn.survey.page_kinds import PageFindings, PageJudge, PageKind
from coursecrawl.learn.survey.scripted_pager import pages_behind_scripts
from coursecrawl.learn.survey.seen_page import LinkList, SeenPage
from coursecrawl.learn.survey.site_map import KnownAddress, SiteMap

MIN_CONTENTS = 5
MAX_TABLES_OF_FILES = 40
"""In one family. More are resources that have many files each."""


class Judgement:
    def __init__(self, site: SiteMap, examples: Collection[Address] = ()) -> None:
        self.site = site
        self._examples = examples
        self._views = {address for address in site.known if site.is_view(address)}
        site.count_children(each for each in site.known if each not in self._views and not signs.is_numbered_page(each))
        judge = PageJudge(site)
        self.findings = {seen.address: judge.findings(seen) for seen in site.pages}
        self.families = grouped(site.known.values(), lambda known: site.family(known.address))
        self.in_menu = self._menu_entries()
        self.later = {address_of(url) for each in self.findings.values() if each.pager for url in each.pager.later}
        self.later -= {site.start.address}
        self.listed_by: defaultdict[Address, list[PageFindings]] = defaultdict(list)
        self._note_listed()
        self.in_scope = self._scope()
        self.kinds = {address: self._by_signs(known) for address, known in site.known.items()}
        self.tables_of_files: list[PageFindings] = []
        self._judge_families()
        self._keep_what_is_offered()

    def take_in(self, pages: Iterable[SeenPage]) -> None:
        """Look at further pages, and change no verdict."""
        judge = PageJudge(self.site)
        self.findings |= {seen.address: judge.findings(seen) for seen in pages}

    def of_kind(self, *kinds: PageKind) -> list[KnownAddress]:
        return [known for address, known in self.site.known.items() if self.kinds.get(address) in kinds]

    def resources_in(self, links: LinkList) -> int:
        return sum(self.kinds.get(address) is PageKind.RESOURCE for address in links.addresses)

    def with_hidden_pages(self) -> list[PageFindings]:
        """The listings that say that they have later pages, and have no link to them."""
        listings = (each for address, each in self.findings.items() if self.kinds.get(address) is PageKind.LISTING)
        full = (each for each in listings if not each.pager and max(map(self.resources_in, each.lists), default=0) > 4)
        return [each for each in full if pages_behind_scripts(each.seen)]

    def is_top_level(self, address: Address) -> bool:
        return len(self.site.below_root(address)) <= 1 and address.leaf_form == WORD and not address.query

    def _menu_entries(self) -> set[Address]:
        """Of the lists that all pages have, those that name sections. "Recent posts" does not."""
        entries: set[Address] = set()
        for each in (menu for findings in self.findings.values() for menu in findings.menus):
            pairs = zip(each.links, each.rows, strict=True)
            for beside in grouped(pairs, lambda pair: pair[1].parent and pair[1].parent.mem_id).values():
                addresses = {link.address for link, _ in beside}
                short = sum(len(link.text.encode()) for link, _ in beside) < 16 * len(beside)
                if short or any(self._is_section_or_affair(address) for address in addresses):
                    entries |= addresses
        return entries

    def _is_section_or_affair(self, address: Address) -> bool:
        steps = self.site.below_root(address)
        return self.site.has_children(address) or signs.is_about_the_site(steps) or bool(signs.index_kind(address))

    def _note_listed(self) -> None:
        for findings in self.findings.values():
            for each in findings.lists if findings.kind is PageKind.LISTING else ():
                is_list = len(each.links) > 1 or each.links[0].in_heading or each is findings.lists[0]
                for address in each.addresses - self.later if is_list else ():
                    self.listed_by[address].append(findings)

    def _scope(self) -> set[Address]:
        """A section has the pages below it, and those in the main list of each of its listings."""
        site = self.site
        scope = {each for each in site.known if each.lies_under(site.root) and site.is_folder} | {site.start.address}
        for findings in self.findings.values():
            if findings.seen.address in scope and findings.kind is PageKind.LISTING:
                is_hub = bool(findings.lists) and not findings.lists[0].addresses <= scope
                is_hub = is_hub and (
                    findings.seen is site.start or not site.is_folder or len(findings.lists[0].links) > 2
                )
                scope |= findings.lists[0].addresses if is_hub else set()
                scope |= _behind_teasers(findings) if is_hub and not findings.pager else set()
                scope |= set(map(address_of, findings.pager.later if findings.pager else ()))
        return scope | set(self._examples)

    def _by_signs(self, known: KnownAddress) -> PageKind:
        address = known.address
        if address == self.site.start.address:
            return PageKind.LISTING
        if address not in self.in_scope or address in self._views:
            return PageKind.OTHER
        if address in self.later or signs.is_numbered_page(address):
            return PageKind.LATER_PAGE
        is_called_so = address not in self.listed_by and any(map(signs.says_about_the_site, known.texts))
        if is_called_so or signs.is_about_the_site(self.site.below_root(address)):
            return PageKind.OTHER
        is_home = address.steps == self.site.root and not address.query
        return PageKind.LISTING if is_home or signs.index_kind(address) else PageKind.UNKNOWN

    def _judge_families(self) -> None:
        votes: defaultdict[Hashable, Counter[PageKind]] = defaultdict(Counter)
        undecided = {
            family: [known for known in members if self.kinds[known.address] is PageKind.UNKNOWN]
            for family, members in self.families.items()
        }
        for family, members in undecided.items():
            # Such as down.asp?id=7.
            if any(known.is_file for known in members) and not any(known.seen for known in members):
                self.kinds |= {known.address: PageKind.OTHER for known in members}
                members.clear()
            read = [self.findings[known.address] for known in members if known.seen]
            self._find_tables_of_files(read, len(members))
            for findings in read:
                if not self.stands_alone(findings.seen.address):
                    votes[family][findings.kind] += 1
                    votes[family.shape][findings.kind] += 1
        for family, members in undecided.items():
            counted = votes[family] + Counter({kind: n / 3 for kind, n in votes[family.shape].items()})
            counted = votes[family] if family.shape[1] == WORD and votes[family] else counted  # type: ignore[index]
            usual = max(counted, key=lambda kind: (counted[kind], kind is PageKind.RESOURCE), default=PageKind.UNKNOWN)
            for known in members:
                self.kinds[known.address] = self._kind_of(known, usual, len(members))
        if (
            len(self.findings[self.site.start.address].files) > 1 and not self.of_kind(PageKind.RESOURCE)
        ) or self.findings[self.site.start.address].is_table_of_files:
            self.tables_of_files.append(self.findings[self.site.start.address])

    def _find_tables_of_files(self, read: list[PageFindings], members: int) -> None:
        tables = [findings for findings in read if findings.is_table_of_files]
        is_usual = 2 * len(tables) > len(read) and members <= MAX_TABLES_OF_FILES
        for findings in tables:
            address = findings.seen.address
            if is_usual or self.stands_alone(address) or findings.kind is PageKind.LISTING:
                findings.kind = PageKind.LISTING
                self.tables_of_files.append(findings)

    def stands_alone(self, address: Address) -> bool:
        """The entries of a site's menu share the form of their address, and nothing else."""
        return address in self.in_menu and self.is_top_level(address)

    def _kind_of(self, known: KnownAddress, usual: PageKind, members: int) -> PageKind:
        address = known.address
        if address in self._examples or (known.in_feed and not self.site.has_children(address) and not known.seen):
            return PageKind.RESOURCE
        if known.seen is None:
            if self.stands_alone(address) or usual is PageKind.UNKNOWN:
                return PageKind.LISTING if self.site.has_children(address) else PageKind.UNKNOWN
            return usual
        own = self.findings[address].kind
        # An article that is mostly links is still one of its family.
        is_one_of_many = members >= 8 and (
            address.leaf_form != WORD or bool(address.query) or address in self.listed_by
        )
        return usual if is_one_of_many and usual is not PageKind.UNKNOWN and not self.stands_alone(address) else own

    def _keep_what_is_offered(self) -> None:
        """A page with a text of its own is a resource only if the site offers it among others of its kind."""
        candidates = {known.address for known in self.of_kind(PageKind.RESOURCE)}
        offered = {each for each in candidates if self._is_offered(each) and not self.stands_alone(each)}
        # A page or two beside the home page are the site's own, even if it lists them.
        on_top = {each for each in offered - set(self._examples) if self.is_top_level(each)}
        offered -= on_top if len(on_top) < MIN_CONTENTS and len(offered) > 5 * len(on_top) else set()
        for members in self.families.values():
            own = {known.address for known in members if not self.stands_alone(known.address)} & candidates
            is_deep = any(not self.is_top_level(address) for address in own)
            if own & offered or (is_deep and len(own) > 2):
                offered |= own
        offered |= self._contents(len(offered))
        # A page beside offered ones is one of them, whatever its name looks like.
        folders = {(each.steps[:-1], each.ending) for each in offered if len(self.site.below_root(each)) > 1}
        offered |= {each for each in candidates if (each.steps[:-1], each.ending) in folders and not each.query}
        undecided = {
            address for address, kind in self.kinds.items() if kind in _UNDECIDED and not self.stands_alone(address)
        }
        for links in (each for findings in self.findings.values() for each in (*findings.lists, *findings.menus)):
            if 2 * len(links.addresses & offered) > len(links.addresses) > 3:
                offered |= links.addresses & undecided
        # A sitemap also has the sections that the site has taken out of its menu.
        linked = [each for each in offered if self.site.known[each].linked_from]
        sections = {""} | {
            NUMBER.sub("0", step)
            for each, known in self.site.known.items()
            if known.linked_from
            for step in self.site.below_root(each)[:1]
        }
        offered -= {
            each
            for each in offered
            if self.site.family(each).section not in sections and len(linked) > 2 * MIN_CONTENTS
        }
        self.kinds |= dict.fromkeys(candidates - offered, PageKind.OTHER) | dict.fromkeys(offered, PageKind.RESOURCE)
        for address, findings in self.findings.items():
            if address in candidates - offered and any(self.resources_in(each) > 1 for each in findings.lists):
                self.kinds[address] = PageKind.LISTING

    def _is_offered(self, address: Address) -> bool:
        return address in self.listed_by or address in self._examples or self.site.known[address].in_feed

    def _contents(self, others: int) -> set[Address]:
        """A book's chapters may stand only in its menu, at the top level."""
        in_menus = {each for findings in self.findings.values() for menu in findings.menus for each in menu.addresses}
        # A list of long titles is "recent posts", if the site lists resources elsewhere.
        entries = {
            each
            for each in (self.in_menu if others else in_menus)
            if self.is_top_level(each) and self.kinds.get(each) in _UNDECIDED
        }
        read = [self.findings[each] for each in entries if each in self.findings]
        chapters = sum(findings.text_size > 300 for findings in read)
        is_book = len(entries) >= MIN_CONTENTS and len(entries) > others / 2 and 2 * chapters > len(read)
        endings = Counter(each.ending for each in entries).most_common(1)
        return {each for each in entries if each.ending in (endings[0][0], FOLDER)} if is_book else set()


def _behind_teasers(hub: PageFindings) -> set[Address]:
    """The listings of which a hub shows the first rows, under a linked heading or beside a link that says "more"."""
    links, rows = hub.seen.links, hub.lists[0]
    places = [at for at, link in enumerate(links) if link.place == rows.place]
    around = links[max(places[0] - 2, 0) : places[-1] + 2]
    leading = (link for link in around if link.place != rows.place and not (link.in_navigation or link.is_file))
    return {
        link.address
        for link in leading
        if signs.says_more(link.text) or (link.in_heading and not rows.links[0].in_heading)
    }


_UNDECIDED = (PageKind.RESOURCE, PageKind.UNKNOWN)
