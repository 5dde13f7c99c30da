"""What a listing's first page showed when it last gave a proper answer."""

from dataclasses import asdict, dataclass

from coursecrawl.crawling.pages import Page

MAX_ROWS = 200


@dataclass
class ListingMemory:
    rows: list[int] | None = None
    """The keys of its own rows, in order, as of its last completed walk. None if they are not known."""
    run: int = 0
    """The run of that walk."""
    short_walks: int = 0
    """How many walks since then found the listing to end before those rows."""
    readings: int = 0
    links: int = 0
    """How many pages it linked to that the rule follows."""
    list_form: str | None = None
    may_be_notice: bool = False
    """Its first reading had no links, or a notice's words."""
    has_later_pages: bool = False
    shapes: list[int] | None = None
    """The forms of its links that the rule does not match."""
    unsure_until: int = 0
    """Until then, its later pages may hold old resources that no run has met."""

    @classmethod
    def of(cls, page: Page) -> "ListingMemory":
        return cls(**page.walked or {})

    def keep_in(self, page: Page) -> None:
        page.walked = asdict(self) | {"rows": self.rows and self.rows[:MAX_ROWS]}
