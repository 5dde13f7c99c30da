"""What a browser sends for a click on an ASP.NET Web Forms pager."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlencode

from selectolax.lexbor import LexborNode

from coursecrawl.extract.nodes import ancestors
from coursecrawl.extract.page import HtmlPage

_CALL = re.compile(r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*(\\?['"])(.*?)\1\s*,\s*(\\?['"])(.*?)\3""")
_BUTTONS = ("submit", "image", "button", "reset")


class Postback(NamedTuple):
    url: str
    body: str


def postback_of(page: HtmlPage, control: LexborNode) -> Postback | None:
    """None if the link or button posts nothing back."""
    # Sloppy markup may end the form early.
    form = next((node for node in ancestors(control) if node.tag == "form"), None) or page.tree.css_first("form")
    if form is None or "disabled" in control.attrs or not (clicked := _fields_of_click(page, control)):
        return None
    url = page.absolute(form.attrs.get("action") or page.url)
    fields = [(name, value) for name, value in _form_fields(form, page) if name not in clicked]
    body = urlencode([*clicked.items(), *fields], encoding=page.encoding, errors="xmlcharrefreplace")
    return Postback(url, body) if url else None


def _fields_of_click(page: HtmlPage, control: LexborNode) -> dict[str, str]:
    kind, name = _kind_of(control), control.attrs.get("name")
    if name and kind in ("submit", "image") and page.tree.css_first("input[name^=__VIEWSTATE]"):
        return {name: control.attrs.get("value") or ""} if kind == "submit" else {f"{name}.x": "1", f"{name}.y": "1"}
    call = _CALL.search(f"{unquote(control.attrs.get('href') or '')} {control.attrs.get('onclick') or ''}")
    return {"__EVENTTARGET": call[2], "__EVENTARGUMENT": call[4]} if call else {}


def _kind_of(control: LexborNode) -> str:
    return (control.attrs.get("type") or ("submit" if control.tag == "button" else "")).lower()


def _form_fields(form: LexborNode, page: HtmlPage) -> list[tuple[str, str]]:
    holder = form if form.css_first("input[name^=__VIEWSTATE]") or len(page.tree.tags("form")) > 1 else page.root
    fields: list[tuple[str, str]] = []
    for control in holder.css("input[name], select[name], textarea[name]"):
        if "disabled" not in control.attrs and _kind_of(control) not in (*_BUTTONS, "file"):
            fields += [(control.attrs.get("name") or "", value) for value in _values_of(control)]
    return fields


def _values_of(control: LexborNode) -> list[str]:
    if control.tag == "textarea":
        return [control.text()]
    if control.tag == "select":
        chosen = control.css("option[selected]") or ([] if "multiple" in control.attrs else control.css("option")[:1])
        return [(each.attrs.get("value") or "") if "value" in each.attrs else each.text().strip() for each in chosen]
    if _kind_of(control) in ("checkbox", "radio"):
        return [control.attrs.get("value") or "on"] if "checked" in control.attrs else []
    return [control.attrs.get("value") or ""]
