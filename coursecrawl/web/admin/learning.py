"""Drafting a new site's rule from its address, and learning again from corrected values."""

from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.web.admin.drafting import drafting_of, start_drafting
from coursecrawl.web.admin.rules import STARTER, RuleForm, editor, typed_address
from coursecrawl.web.context import home, page

pages = Blueprint("learning", __name__)

PAGES_TO_CORRECT = 3
OFFERED_FIELDS = ("title", "published", "grade", "subject", "downloads")


@pages.post("/rules/learn")
def learn() -> Response:
    form = request.form
    typed: list[dict[str, Any]] = [
        {"url": url, "values": _typed_values(number)}
        for number, url in enumerate(form.getlist("page")[:PAGES_TO_CORRECT])
    ]
    kept = {"name": form.get("name", ""), "text": form.get("text", STARTER), "listing": form.get("listing", "")}
    try:
        drafting = start_drafting(home(), typed_address(kept["listing"]), _examples(typed), kept | {"typed": typed})
    except UserError as error:
        return _refused(kept | {"typed": typed}, error)
    return redirect(url_for(".drafted", token=drafting.token), 303)


@pages.get("/rules/learn/<token>")
def drafted(token: str) -> Response:
    if (drafting := drafting_of(token)) is None:
        return redirect(url_for("admin.rules.add"))
    form = drafting.form
    if not drafting.outcome.done():
        progress = page("admin/drafting.html", listing=form["listing"], requests=drafting.requests)
        progress.headers["Refresh"] = "2"
        return progress
    try:
        return _with_draft(form, drafting.outcome.result())
    except UserError as error:
        return _refused(form, error)


def _refused(form: dict[str, Any], error: UserError) -> Response:
    return editor(RuleForm(form["name"], form["text"]), error, listing=form["listing"], samples=form["typed"])


def _with_draft(form: dict[str, Any], learned: dict[str, Any]) -> Response:
    typed, listing = form["typed"], form["listing"]
    shown = {each["url"]: each["values"] for each in learned["pages"]}
    urls = [each["url"] for each in typed] or list(shown)[:PAGES_TO_CORRECT]
    found = [name for url in urls for name in shown.get(url, ())]
    names: dict[str, Any] = dict.fromkeys((*OFFERED_FIELDS, *found), "")
    samples = [{"url": url, "values": names | shown.get(url, {})} for url in urls]
    draft = RuleForm(form.get("name") or learned["name"], learned["rule"], urls[0] if urls else "")
    # A feed's entries and a table's files have no selectors to correct.
    samples = [each for each in samples if [each["url"]] != each["values"]["downloads"]]
    has_pages = learned["listing"] and len(samples) > 1
    about = {key: learned[key] for key in ("notes", "doubts", "outlook")}
    return editor(draft, listing=listing, samples=samples if has_pages else [], **about)


def _typed_values(number: int) -> dict[str, Any]:
    prefix = f"value-{number}-"
    values = {key.removeprefix(prefix): text.strip() for key, text in request.form.items() if key.startswith(prefix)}
    return {name: text.split() if name == "downloads" else text for name, text in values.items()}


def _examples(typed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"page": typed_address(each["url"]), "values": each["values"]} for each in typed]
