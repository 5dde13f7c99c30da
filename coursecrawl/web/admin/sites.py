"""Sites: their health and runs, and crawling, pausing, accepting and rejecting."""

import subprocess
import time
from collections import Counter
from threading import Thread
from typing import Any, NamedTuple

from flask import Blueprint, abort, current_app, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.crawling.report import problem_lines
from coursecrawl.errors import UserError
from coursecrawl.processes import start_command
from coursecrawl.publish.publisher import publish
from coursecrawl.rules.finding import rules_in
from coursecrawl.rules.loading import load_rule
from coursecrawl.sites.accept_reject import accept_run, reject_run
from coursecrawl.sites.checkup import STALLED, Checkup, check_up
from coursecrawl.sites.registry import rule_source
from coursecrawl.sites.status import SiteStatus, fill_rates, held_samples, resource_counts
from coursecrawl.sites.trouble import Trouble
from coursecrawl.store.crawl_models import Run
from coursecrawl.store.models import Site
from coursecrawl.times import moment
from coursecrawl.web.context import _, home, page

pages = Blueprint("sites", __name__)

CHART_DAYS = 30
RUNS_SHOWN = 10


class SiteRow(NamedTuple):
    name: str
    status: SiteStatus | None
    """None until its first crawl has begun."""
    state: str
    is_running: bool
    troubles: list[Trouble]
    resources: int
    finds: list[int]
    """New resources on each of the last days."""


@pages.record
def _keep_crawls(setup: Any) -> None:
    setup.app.extensions["crawls"] = {}


@pages.get("/")
def overview() -> Response:
    checkup = check_up(home())
    helpers = {"states": _state_names(), "when": _when}
    return page("admin/sites.html", rows=list(_rows(checkup).values()), troubles=checkup.troubles_of(None), **helpers)


@pages.get("/sites/<name>")
def site(name: str) -> Response:
    checkup = check_up(home())
    row = _rows(checkup).get(name) or abort(404)
    stored = row.status and row.status.site
    runs = list(Run.select().where(Run.site == stored).order_by(Run.id.desc()).limit(RUNS_SHOWN)) if stored else []
    helpers = {"states": _state_names(), "when": _when, "fill_rates": fill_rates, "problem_lines": problem_lines}
    held = held_samples(stored) if stored else []
    return page("admin/site.html", row=row, runs=runs, held=held, troubles=checkup.troubles_of(None), **helpers)


@pages.post("/sites/<name>/crawl")
def crawl(name: str) -> Response:
    row = _rows(check_up(home())).get(name) or abort(404)
    source = (row.status and rule_source(row.status.site, home())) or name
    try:
        load_rule(source, home())
    except UserError as error:
        flash(str(error), "mistake")
    else:
        if not row.is_running:
            options = ["--full"] if "full" in request.form else []
            process = start_command(home(), "crawl", *options, "--", source, stderr=subprocess.PIPE)
            current_app.extensions["crawls"][name] = waiter = _Waiter(process)
            waiter.start()
    return redirect(url_for(".site", name=name))


@pages.post("/sites/<name>/pause")
def pause(name: str) -> Response:
    Site.update(paused=request.form.get("paused") == "1").where(Site.name == name).execute()
    return redirect(url_for(".site", name=name))


@pages.post("/sites/<name>/<any(accept, reject):verdict>")
def decide(name: str, verdict: str) -> Response:
    stored = Site.get_or_none(Site.name == name) or abort(404)
    finds, changes = (accept_run if verdict == "accept" else reject_run)(home(), stored)
    publish(home())
    if verdict == "accept":
        flash(_("Accepted. New: {finds}. Changed: {changes}.", finds=finds, changes=changes))
    else:
        flash(_("Rejected. New: {finds}. Changed: {changes}.", finds=finds, changes=changes))
    return redirect(url_for(".site", name=name))


class _Waiter(Thread):
    """Waits for a crawl that was started here, and keeps its last words."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(daemon=True)
        self.process = process
        self.started = int(time.time())
        self.words = ""

    def run(self) -> None:
        self.words = self.process.communicate()[1][-2000:].decode("utf-8", "replace")


def _rows(checkup: Checkup) -> dict[str, SiteRow]:
    statuses, resources = checkup.sites, resource_counts()
    now = int(time.time())
    finds: Counter[tuple[int, int]] = Counter()
    for site_id, started, counts in (
        Run.select(Run.site, Run.started, Run.counts).where(Run.started > now - CHART_DAYS * 86_400).tuples()
    ):
        finds[site_id, (now - started) // 86_400] += counts.get("new", 0)
    rows = {}
    for name in sorted({*statuses, *rules_in(home().site_rules)}):
        status = statuses.get(name)
        is_running = _is_starting(name, status) or bool(status and status.is_running)
        state = checkup.state(name)
        site_id = status.site.id if status else 0
        rows[name] = SiteRow(
            name,
            status,
            "running" if is_running and state != STALLED else state,
            is_running,
            checkup.troubles_of(name),
            resources.get(site_id, 0),
            [finds[site_id, ago] for ago in reversed(range(CHART_DAYS))],
        )
    return rows


def _is_starting(name: str, status: SiteStatus | None) -> bool:
    """Whether a crawl that was started here is still on. One that ended without recording a run says why, once."""
    crawls = current_app.extensions["crawls"]
    waiter = crawls.get(name)
    if waiter is None or waiter.is_alive():
        return waiter is not None
    if (
        crawls.pop(name, None)
        and waiter.process.returncode
        and not (status and status.last and status.last.started >= waiter.started)
    ):
        flash(waiter.words, "mistake")
    return False


def _when(seconds: int) -> str:
    """In the server's own zone, so that the sites' runs can be compared."""
    return moment(seconds).astimezone().strftime("%Y-%m-%d %H:%M")


def _state_names() -> dict[str, str]:
    return {
        "new": _("Not crawled yet"),
        "running": _("Crawling"),
        "healthy": _("Healthy"),
        "incomplete": _("Not finished"),
        "interrupted": _("Interrupted"),
        STALLED: _("Stalled"),
        "failed": _("Failed"),
        "held": _("Held back"),
    }
