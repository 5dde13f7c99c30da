"""Grouping the copies of a resource that several sites have, and choosing the one that stands for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from coursecrawl.normalize.duplicates import Likeness, contradict, marks_of
from coursecrawl.store.bulk import insert_rows, select_in, update_rows
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Mark, Resource, Site, Withheld
from coursecrawl.text import key_of

# A mark that more resources have is boilerplate.
MAX_HOLDERS = 12

_FILING = ("grades", "stage", "subjects", "edition", "volume", "kind")
_REPOST = int(Withheld.REPOST)


class _Member(NamedTuple):
    group: int
    id: int
    withheld: int
    revision: int
    grades: tuple[int, ...]
    stage: str | None
    subjects: tuple[str, ...]
    topics: tuple[str, ...]
    edition: str | None
    volume: str | None
    kind: str | None

    def feeds(self) -> set[Any]:
        return {
            *self.grades,
            *self.subjects,
            *self.topics,
            *filter(None, (self.stage, self.edition, self.volume, self.kind)),
        }


def group_reposts(site: Site, rows: Sequence[Mapping[str, Any]]) -> None:
    """Call with a site's newly inserted rows. Only then can a copy be held back before any reader has had it."""
    marks = {row["id"]: {key_of(mark): mark for mark in marks_of(row["url"], row["raw"], row["files"])} for row in rows}
    insert_rows(Mark, [{"key": key, "resource": id, "site": site.id} for id, keys in marks.items() for key in keys])
    if not rows or not Site.select().where(Site.id != site.id).exists():
        return
    holders = _holders({key for keys in marks.values() for key in keys}, site)
    for row in rows:
        shared: defaultdict[int, list[str]] = defaultdict(list)
        for key, mark in marks[row["id"]].items():
            for other in holders.get(key, ()):
                shared[other].append(mark)
        if shared:
            _join(row, shared)


def _holders(keys: set[int], site: Site) -> dict[int, list[int]]:
    """For each mark that no site has twice, the other sites' resources that have it."""
    others = f"SELECT key FROM mark WHERE site_id <> {int(site.id)} AND key IN ({{}})"
    others += f" GROUP BY key HAVING COUNT(*) <= {MAX_HOLDERS}"
    found = defaultdict(list)
    shared = [key for (key,) in select_in(others, keys)]
    for key, resource, site_id in select_in("SELECT key, resource_id, site_id FROM mark WHERE key IN ({})", shared):
        found[key].append((resource, site_id))
    return {
        key: [resource for resource, site_id in held if site_id != site.id]
        for key, held in found.items()
        if max(Counter(site_id for _, site_id in held).values()) == 1
    }


def _join(row: Mapping[str, Any], shared: Mapping[int, list[str]]) -> None:
    likeness = Likeness(row["url"], row["raw"], row["size"])
    for other in Resource.select().where(Resource.id.in_(list(shared))).order_by(Resource.id):
        if not contradict(row.get, partial(getattr, other), _FILING) and likeness.is_copy_of(
            Likeness(other.url, other.raw, other.size), shared[other.id]
        ):
            group = other.repost_group or other.id
            members = Resource.id.in_([other.id, row["id"]]) | (Resource.repost_group == group)
            Resource.update(repost_group=group, revision=Resource.revision + 1).where(members).execute()
            _elect(Resource.repost_group == group)
            return


def settle_reposts() -> None:
    """Choose again which copy represents each group, since members get judged, withdrawn, hidden or reclassified."""
    everywhere = Resource.repost_group.is_null(False)
    if _changes(everywhere):
        with writing():
            _elect(everywhere)


def _elect(groups: Any) -> None:
    update_rows(Resource, _changes(groups))


def _changes(groups: Any) -> list[dict[str, int]]:
    columns = [getattr(Resource, name) for name in ("repost_group", *_Member._fields[1:])]
    members = map(_Member._make, Resource.select(*columns).where(groups).order_by(Resource.repost_group).tuples())
    changes = []
    for _, group in groupby(members, key=lambda member: member.group):
        # The best filed copy leads, so that the group is in all the feeds that it belongs in.
        ranked = sorted(group, key=lambda member: (member.withheld & ~_REPOST, -len(member.feeds()), member.id))
        leader = ranked[0]
        for member in ranked:
            withheld = member.withheld & ~_REPOST | (0 if member is leader else _REPOST)
            if withheld != member.withheld:
                changes.append({"id": member.id, "withheld": withheld, "revision": member.revision + 1})
    return changes
