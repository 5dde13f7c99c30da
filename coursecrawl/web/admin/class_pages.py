"""Everyone's class pages, and handing one to another account."""

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.store.accounts import Account, find_account
from coursecrawl.store.class_pages import ClassPage
from coursecrawl.web.context import _, page

pages = Blueprint("class_pages", __name__)


@pages.get("/pages")
def everyones() -> Response:
    names = dict(Account.select(Account.id, Account.name).order_by(Account.name).tuples())
    # Drafts are left in the database: only their owners see them.
    found = ClassPage.select(ClassPage.key, ClassPage.owner_id, ClassPage.published).order_by(ClassPage.edited.desc())
    return page("admin/class_pages.html", pages=list(found), names=names)


@pages.post("/pages/<key>/owner")
def hand_over(key: str) -> Response:
    owner = find_account(request.form["name"]) or abort(404)
    if not ClassPage.update(owner_id=owner.id).where(ClassPage.key == key).execute():
        abort(404)
    flash(_("The page now belongs to {name}.", name=owner.name))
    return redirect(url_for(".everyones"))
