"""Drafting a new site's rule from its address, and learning again from corrected values."""

import json
import tempfile
from pathlib import Path
from typing import Any

from flask import Blueprint, request
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.web.admin.rules import STARTER, RuleForm, editor, run_command, typed_address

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
    try:
        listing = typed_address(form.get("listing", ""))
        learned = _from_examples(listing, typed) if typed else _run(listing)
    except UserError as error:
        return editor(
            RuleForm(form.get("name", ""), form.get("text", STARTER)),
            error,
            listing=form.get("listing", ""),
            samples=typed,
        )
    shown = {each["url"]: each["values"] for each in learned["pages"]}
    urls = [each["url"] for each in typed] or list(shown)[:PAGES_TO_CORRECT]
    found = [name for url in urls for name in shown.get(url, ())]
    names: dict[str, Any] = dict.fromkeys((*OFFERED_FIELDS, *found), "")
    samples = [{"url": url, "values": names | shown.get(url, {})} for url in urls]
    draft = RuleForm(form.get("name") or learned["name"], learned["rule"], urls[0] if urls else "")
    # A feed's entries have no selectors to correct.
    return editor(draft, listing=listing, samples=samples if learned["listing"] else [], notes=learned["notes"])


def _typed_values(number: int) -> dict[str, Any]:
    prefix = f"value-{number}-"
    values = {key.removeprefix(prefix): text.strip() for key, text in request.form.items() if key.startswith(prefix)}
    return {name: text.split() if name == "downloads" else text for name, text in values.items()}


def _from_examples(listing: str, typed: list[dict[str, Any]]) -> dict[str, Any]:
    wanted = {name for each in typed for name, value in each["values"].items() if value}
    examples = [
        {
            "page": typed_address(each["url"]),
            "values": {name: value or "" for name, value in each["values"].items() if name in wanted},
        }
        for each in typed
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "examples.yaml")
        file.write_text(json.dumps(examples, ensure_ascii=False), "utf-8")
        return _run(str(file), "--listing", listing)


def _run(source: str, *options: str) -> dict[str, Any]:
    out, _messages = run_command("learn", "--json", *options, "--", source)
    learned: dict[str, Any] = json.loads(out)
    return learned
