"""Accounts: adding and removing them, roles and passwords."""

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.store.accounts import Account, add_account, remove_account, set_password, set_role
from coursecrawl.web.context import _, page

pages = Blueprint("users", __name__)


@pages.get("/users")
def accounts() -> Response:
    return page("admin/users.html", accounts=list(Account.select().order_by(Account.name)))


@pages.post("/users")
def add() -> Response:
    account = add_account(request.form["name"], request.form["password"], "is_admin" in request.form, _)
    return _done(_("Added {name}.", name=account.name))


@pages.post("/users/<int(max=2000000000):number>/<any(role, password, remove):change>")
def change_account(number: int, change: str) -> Response:
    account = Account.get_or_none(Account.id == number) or abort(404)
    if change == "remove":
        remove_account(account, _)
        return _done(_("Removed {name}.", name=account.name))
    if change == "role":
        set_role(account, request.form.get("is_admin") == "1", _)
    else:
        set_password(account, request.form["password"], _)
    return _done(_("Saved."))


@pages.errorhandler(UserError)
def _refused(error: UserError) -> Response:
    return _done(str(error), "mistake")


def _done(message: str, category: str = "message") -> Response:
    flash(message, category)
    return redirect(url_for("admin.users.accounts"))
