"""Adding and editing a site's rule, with a preview. The YAML file stays the only copy."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.files import write_atomically
from coursecrawl.processes import start_command
from coursecrawl.publish.publisher import publish
from coursecrawl.rules.finding import available_rules, editable_path, find_rule
from coursecrawl.rules.loading import check_site_name, validate_rule
from coursecrawl.rules.sources import web_address
from coursecrawl.sites.normalizer import SiteNormalizer
from coursecrawl.sites.registry import normalizer_for_site, rule_source
from coursecrawl.sites.renormalize import renormalize
from coursecrawl.sites.snapshots import renew_snapshot
from coursecrawl.store.locks import exclusive
from coursecrawl.store.models import Site
from coursecrawl.web.context import _, home, page, wording
from coursecrawl.yamlfile import parse_yaml

pages = Blueprint("rules", __name__)

COMMAND_SECONDS = 120
RESOURCES_SHOWN = 20
STARTER = """\
name: My site
start_urls: [https://kejian.example/]
language: zh
links:
  item: '/soft/(?P<id>\\d+)\\.html'
  older: '/list_\\d+\\.html'
fields:
  title: h1
  grade: {label: 适用年级}
  subject: {label: 所属科目}
"""


@dataclass
class RuleForm:
    name: str
    text: str
    url: str = ""
    opened: str | None = None
    """The digest of the file when the form was opened; None for a new site."""


@pages.route("/rules/new", methods=["GET", "POST"])
def add() -> Response:
    return (
        _submitted(request.form.get("name", "").strip(), None)
        if request.method == "POST"
        else editor(RuleForm("", STARTER))
    )


@pages.route("/sites/<name>/rule", methods=["GET", "POST"])
def edit(name: str) -> Response:
    if request.method == "POST":
        return _submitted(name, request.form.get("opened", ""))
    content = find_rule(_source(name), home()).read_bytes()
    return editor(RuleForm(name, content.decode("utf-8-sig", "replace"), opened=sha256(content).hexdigest()))


def editor(
    draft: RuleForm, error: UserError | None = None, previews: list[dict[str, Any]] | None = None, **more: Any
) -> Response:
    mistakes = [_placed(line, draft) for line in str(error).splitlines()] if error else []
    context = {
        "draft": draft,
        "mistakes": mistakes,
        "previews": previews,
        "names": wording().names,
        "notes": [],
        "doubts": [],
        "outlook": None,
        "listing": "",
        "samples": [],
    }
    return page("admin/rule.html", 400 if error else 200, **context | more)


def run_command(*arguments: str) -> tuple[str, str]:
    """What one of our commands prints. Fetching needs a process of its own."""
    process = start_command(home(), *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        out, err = (text.decode("utf-8", "replace") for text in process.communicate(timeout=COMMAND_SECONDS))
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()
        raise UserError(_("The site took too long to answer.")) from None
    if process.returncode and not out:
        raise UserError(err.strip().removeprefix("Error: "))
    return out, err


def typed_address(text: str) -> str:
    """Only ever a web address: to a command, anything else would be a local file."""
    try:
        return web_address(text)
    except ValueError:
        raise UserError(_("Give a page's whole address, starting with http:// or https://.")) from None


def preview(draft: RuleForm) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{draft.name}.yaml")
        file.write_text(draft.text, "utf-8")
        out, _messages = run_command("check", "--json", "--", str(file), typed_address(draft.url))
    return [json.loads(line) for line in out.split("\n")[:RESOURCES_SHOWN] if line]


def _submitted(name: str, opened: str | None) -> Response:
    draft = RuleForm(
        name,
        request.form.get("text", "").replace("\r\n", "\n"),
        request.form.get("try") or request.form.get("url", "").strip(),
        opened,
    )
    try:
        check_site_name(name)
        rule_file = validate_rule(name, parse_yaml(draft.text, f"{name}.yaml"), home())
        SiteNormalizer(rule_file, home())
        if "save" not in request.form:
            draft.url = draft.url or rule_file.rule.starts[0].url
            return editor(draft, previews=preview(draft))
        _save(draft)
    except UserError as error:
        return editor(draft, error)
    # Its dictionary or topic may have changed.
    if (site := Site.get_or_none(Site.name == name)) and list(renormalize(site, normalizer_for_site(site, home()))):
        publish(home())
    flash(_("The rule is saved."))
    return redirect(url_for("admin.sites.site", name=name))


def _save(draft: RuleForm) -> None:
    with exclusive(home(), "dictionaries"):
        if draft.opened is None:
            if draft.name.lower() in map(str.lower, available_rules(home())):
                raise UserError(_("There is already a site named {name}.", name=draft.name))
            path = home().site_rules / f"{draft.name}.yaml"
        else:
            file = find_rule(_source(draft.name), home())
            path, present = editable_path(file, home()), sha256(file.read_bytes()).hexdigest()
            if present != draft.opened:
                draft.opened = present
                raise UserError(_("The file has changed since you opened it. Saving again overwrites that change."))
        write_atomically(path.resolve(), draft.text.encode())
    renew_snapshot(home())


def _source(name: str) -> str:
    site = Site.get_or_none(Site.name == name)
    return (site and rule_source(site, home())) or (name if name in available_rules(home()) else abort(404))


def _placed(message: str, draft: RuleForm) -> tuple[int | None, str, str]:
    """A message's line number, that line's text, and the rest of the message."""
    placed = re.match(rf"{re.escape(draft.name)}\.yaml:(\d+): (.*)", message)
    if not placed:
        return None, "", message
    number = int(placed[1])
    return number, "".join(draft.text.split("\n")[number - 1 : number]), placed[2]
