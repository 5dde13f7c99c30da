"""One alert when a trouble begins, and one when it ends. An alert that reached nobody is sent again."""

from collections.abc import Collection
from contextlib import suppress

from peewee import PeeweeException

from coursecrawl.alerts import MAX_BODY, alert
from coursecrawl.home import Home
from coursecrawl.sites.checkup import Checkup, check_up
from coursecrawl.sites.notes import Notes, note_name
from coursecrawl.sites.trouble import Trouble, TroubleKind
from coursecrawl.store.models import Site
from coursecrawl.text import shorten

MAX_TITLE = 120
_RECOVERIES = {
    TroubleKind.STORAGE: "the home folder and the database work again",
    TroubleKind.RESTORE: "the restore has finished",
    TroubleKind.CLOCK: "the clock and the recorded runs agree again",
    TroubleKind.DICTIONARY: "the dictionaries work again",
    TroubleKind.SAVED_QUERIES: "the saved queries work again",
    TroubleKind.PUBLISHING: "the feeds are written again",
    TroubleKind.DIGESTS: "digests no longer fail",
}
_UNWELL = "unwell"
"""Stands for a site's trouble that ended while it had another. Its recovery is still to be told."""


def watch(home: Home, kinds: Collection[str] = (*TroubleKind, _UNWELL)) -> Checkup:
    """Check the home, and alert about the troubles of these kinds that have begun or ended."""
    if not home.alert_urls:
        return check_up(home)
    if home.snapshot:
        # The machine that hands out the jobs watches all that the nodes share.
        kinds = {TroubleKind.STORAGE} & set(kinds)
    alerted = Notes(home, "alerted")
    with alerted.locked():
        checkup = check_up(home)
        _take_over_alerted_sites(checkup, alerted)
        told = {key for key in alerted.names() if key.partition(".")[0] in kinds}
        news = [each for each in checkup.troubles if each.kind in kinds and each.key not in told and not each.is_quiet]
        # A site that could not be crawled is overdue at the moment that it is put right.
        unwell = {key.partition(".")[2] for key in told}
        news = [each for each in news if each.kind != TroubleKind.OVERDUE or each.key.partition(".")[2] not in unwell]
        if checkup.is_stopped:
            # Nothing else can be judged until that is over.
            _tell_beginnings(home, [trouble for trouble in news if trouble.stops_all], alerted)
        else:
            _tell_endings(home, told - {trouble.key for trouble in checkup.troubles}, checkup, alerted)
            _tell_beginnings(home, news, alerted)
    return checkup


def _tell_beginnings(home: Home, troubles: list[Trouble], alerted: Notes) -> None:
    """Troubles that begin together share one alert."""
    if not (troubles := list({trouble.key: trouble for trouble in troubles}.values())):
        return
    room = max(MAX_BODY // len(troubles), MAX_TITLE)
    texts = (f"{each.title}: {each.message}" for each in troubles)
    title = shorten("; ".join(trouble.title for trouble in troubles), MAX_TITLE)
    if alert(home, title, "\n\n".join(shorten(text, room) for text in texts)):
        for trouble in troubles:
            alerted.write(trouble.key, site=trouble.site)


def _tell_endings(home: Home, keys: set[str], checkup: Checkup, alerted: Notes) -> None:
    troubled = {trouble.key.partition(".")[2] for trouble in checkup.troubles}
    recoveries = {}
    for key in sorted(keys):
        kind, _, site_key = key.partition(".")
        site = (alerted.read(key) or {}).get("site") or "a site"
        if not site_key:
            recoveries[key] = _RECOVERIES[TroubleKind(kind)]
        elif site_key not in troubled:
            is_paused = site in checkup.sites and checkup.sites[site].site.paused
            recoveries[key] = f"{site} is paused" if is_paused else f"{site} has recovered"
        elif kind != _UNWELL:
            alerted.write(f"{_UNWELL}.{site_key}", site=site)
            alerted.remove(key)
    lines = list(dict.fromkeys(recoveries.values()))
    if lines and alert(home, shorten("; ".join(lines), MAX_TITLE), "\n".join(f"Solved: {line}." for line in lines)):
        for key in recoveries:
            alerted.remove(key)


def _take_over_alerted_sites(checkup: Checkup, alerted: Notes) -> None:
    for site in (status.site for status in checkup.sites.values() if status.site.alerted):
        alerted.write(note_name(site.alerted, site.id_seed), site=site.name)
        with suppress(PeeweeException):
            Site.update(alerted="").where(Site.id == site.id).execute()
