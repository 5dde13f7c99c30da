"""The record of one simulated year."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Breach(NamedTuple):
    day: int
    kind: str
    detail: str
    count: int = 1
    """How many of its kind came to light that day. The detail is the first one's."""

    def __str__(self):
        return f"{self.kind}: {self.detail}" + (f" (and {self.count - 1} more)" if self.count > 1 else "")


@dataclass
class History:
    seed: int
    log: list[str] = field(default_factory=list)
    events: list[tuple[int, str, str]] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)
    totals: Counter = field(default_factory=Counter)
    """Of `runs` and `requests`, and of the `quiet runs` and `quiet requests` among them."""

    def story(self, most=5):
        """The first breach of each kind, after the last few events before it."""
        lines, told = [], set()
        for breach in self.breaches:
            if breach.kind not in told:
                told.add(breach.kind)
                before = [f"{kind}@{day}" for day, kind, _ in self.events if day <= breach.day and kind != "news"]
                lines.append(f"seed {self.seed} day {breach.day} {breach}\n    after {' '.join(before[-most:])}")
        return "\n".join(lines)
