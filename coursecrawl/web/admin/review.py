"""The queue of values that no dictionary knows."""

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.review.deciding import ALL_SITES, decide
from coursecrawl.review.findings import gather
from coursecrawl.web.context import _, home, page, sites, wording

pages = Blueprint("review", __name__)

VALUES_SHOWN = 50
MOVES_SHOWN = 10


@pages.get("/review")
def queue() -> Response:
    return _queue_page()


@pages.post("/review")
def decide_value() -> Response:
    form = request.form
    # Only a crawled site's name, since anything else could be taken for a path.
    site = (
        ALL_SITES
        if "for_all" in form
        else form["site"]
        if form["site"] in (s.name for s in sites().values())
        else abort(404)
    )
    try:
        decided = decide(home(), site, form["field"], form["raw"], form.get("choice") or form.get("value", ""))
    except UserError as error:
        flash(str(error), "mistake")
        return redirect(url_for(".queue"))
    heading = _(
        "“{raw}” now means {value}. Resources moved: {count}.",
        raw=form["raw"],
        value=decided.value,
        count=len(decided.moves),
    )
    return _queue_page(heading=heading, moves=decided.moves[:MOVES_SHOWN], notes=decided.notes)


def _queue_page(**decision: object) -> Response:
    return page(
        "admin/review.html", findings=gather(home(), limit=VALUES_SHOWN), names=wording().names, decision=decision
    )
