"""Reviewing the dictionaries: unknown values, what may be misfiled, and the decisions in force."""

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.review.deciding import ALL_SITES, decide
from coursecrawl.review.entries import decisions
from coursecrawl.review.filing import examine
from coursecrawl.review.findings import gather
from coursecrawl.rules.finding import rules_in
from coursecrawl.sites.registry import normalizer_for_site
from coursecrawl.web.context import _, home, page, sites, wording

pages = Blueprint("review", __name__)

VALUES_SHOWN = 50
ROWS_SHOWN = 15
MAX_ROWS = 500
MOVES_SHOWN = 10


@pages.get("/review")
def queue() -> Response:
    return _page("admin/review.html", findings=gather(home(), limit=VALUES_SHOWN))


@pages.get("/review/filing/<name>")
def filing(name: str) -> Response:
    site = next((site for site in sites().values() if site.name == name), None) or abort(404)
    try:
        parts = examine(site, normalizer_for_site(site, home()))
    except UserError as error:
        flash(str(error), "mistake")
        return redirect(url_for(".queue"))
    everything = "all" in request.args
    shown = {
        part: rows[:MAX_ROWS] if everything else [row for row in rows if not row.obvious][:ROWS_SHOWN]
        for part, rows in parts.items()
    }
    return _page("admin/review_filing.html", site=site, parts=parts, shown=shown, everything=everything)


@pages.get("/review/decisions")
def in_force() -> Response:
    entries, mistakes = decisions(home())
    return _page("admin/review_decisions.html", entries=entries, mistakes=mistakes, all_sites=ALL_SITES)


@pages.post("/review")
def decide_value() -> Response:
    """Decide or undo; with `preview`, only show what that would do."""
    form = request.form
    # Only a known site's name, since anything else could be taken for a path.
    known = {ALL_SITES, *(site.name for site in sites().values()), *rules_in(home().site_rules)}
    site = ALL_SITES if "for_all" in form else form["site"] if form["site"] in known else abort(404)
    value = None if "undo" in form else form.get("choice") or form.get("value", "")
    back = {"filing": url_for(".filing", name=form["site"]), "decisions": url_for(".in_force")}.get(
        form.get("back", ""), url_for(".queue")
    )
    try:
        decided = decide(home(), site, form["field"], form["raw"], value, dry_run="preview" in form)
    except UserError as error:
        flash(str(error), "mistake")
        return redirect(back)
    facts = {"raw": form["raw"], "value": decided.value, "count": len(decided.moves)}
    shown = {"decided": decided, "samples": decided.samples(MOVES_SHOWN)}
    if "preview" in form:
        heading = (
            _("If “{raw}” means {value}, resources that would move: {count}.", **facts)
            if decided.value
            else _("Without the decision about “{raw}”, resources that would move: {count}.", **facts)
        )
        return _page("admin/review_preview.html", heading=heading, back=back, **shown)
    heading = (
        _("“{raw}” now means {value}. Resources moved: {count}.", **facts)
        if decided.value
        else _("The decision about “{raw}” is undone. Resources moved: {count}.", **facts)
    )
    if "back" not in form:
        return _page("admin/review.html", findings=gather(home(), limit=VALUES_SHOWN), heading=heading, **shown)
    for message in (heading, *decided.notes):
        flash(message)
    return redirect(back)


def _page(template: str, **values: object) -> Response:
    return page(template, names=wording().names, crawled=list(sites().values()), **values)
