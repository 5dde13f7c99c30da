"""Signing in and out, and changing one's own password."""

from typing import Any

from flask import Blueprint, current_app, flash, redirect, request, session, url_for
from flask_login import LoginManager, UserMixin, current_user, login_required, login_user, logout_user
from limits import parse, storage, strategies
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.store.accounts import Account, authenticate, plain_name, set_password
from coursecrawl.web.context import _, page

pages = Blueprint("accounts", __name__)
logins = LoginManager()

# The first stops guessing; the wider two stop it from being spread, yet let no stranger lock a user out at once.
_PER_NAME_AND_ADDRESS, _PER_ADDRESS, _PER_NAME = map(
    parse, ("5 per 15 minutes", "50 per 15 minutes", "30 per 15 minutes")
)


class TooManyAttempts(UserError):
    pass


class SignedIn(UserMixin):
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.session_key


def signed_in() -> Account:
    account: Account = current_user.account
    return account


def next_address() -> str | None:
    """Where the request asks to go afterwards, if that is on this site."""
    wanted = request.args.get("next", "")
    return wanted if wanted.startswith("/") and wanted[1:2] not in ("/", "\\") and wanted.isprintable() else None


@logins.user_loader
def _load(session_key: str) -> SignedIn | None:
    account = Account.get_or_none(Account.session_key == session_key)
    return SignedIn(account) if account else None


@logins.unauthorized_handler
def ask_to_sign_in() -> Response:
    wanted = request.script_root + request.full_path.rstrip("?") if request.method == "GET" else None
    return redirect(url_for("accounts.login", next=wanted))


@pages.record
def _count_attempts(setup: Any) -> None:
    setup.app.extensions["attempts"] = strategies.MovingWindowRateLimiter(storage.MemoryStorage())


@pages.route("/login", methods=["GET", "POST"])
def login() -> Response:
    name, mistake, status = request.form.get("name", ""), None, 200
    if request.method == "POST":
        try:
            account = _check_password(name, request.form.get("password", ""))
        except UserError as error:
            mistake, status = str(error), 429 if isinstance(error, TooManyAttempts) else 401
        else:
            session.clear()
            login_user(SignedIn(account))
            return redirect(next_address() or url_for("admin.sites.overview" if account.is_admin else "browse.front"))
    return page("login.html", status, name=name, mistake=mistake, is_closed=not Account.select().exists())


@pages.post("/logout")
def logout() -> Response:
    logout_user()
    session.clear()
    return redirect(url_for("browse.front"))


@pages.route("/account", methods=["GET", "POST"])
@login_required
def own_account() -> Response:
    if request.method == "GET":
        return page("account.html", mistake=None)
    try:
        account = _check_password(signed_in().name, request.form.get("current", ""))
        if request.form.get("password") != request.form.get("again"):
            raise UserError(_("The two new passwords differ."))
        set_password(account, request.form.get("password", ""), _)
    except UserError as error:
        return page("account.html", 400, mistake=str(error))
    login_user(SignedIn(account))
    flash(_("Your password is changed, and your other sessions have ended."))
    return redirect(url_for("accounts.own_account"))


def _check_password(name: str, password: str) -> Account:
    attempts, name, address = current_app.extensions["attempts"], plain_name(name)[:100], request.remote_addr or ""
    # Counted before the check, so that guesses sent all at once count too.
    if not (
        attempts.hit(_PER_NAME_AND_ADDRESS, name, address)
        and attempts.test(_PER_ADDRESS, address)
        and attempts.test(_PER_NAME, name)
    ):
        raise TooManyAttempts(_("Too many attempts. Try again in 15 minutes."))
    account = authenticate(name, password)
    if account is None:
        attempts.hit(_PER_ADDRESS, address)
        attempts.hit(_PER_NAME, name)
        raise UserError(_("The name or the password is wrong."))
    attempts.clear(_PER_NAME_AND_ADDRESS, name, address)
    return account
