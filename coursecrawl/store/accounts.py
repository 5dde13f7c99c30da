"""The web app's accounts. Messages are in the language that `_` gives."""

import re
import secrets
import unicodedata
from collections.abc import Callable
from functools import cache

from peewee import BooleanField, IntegrityError, TextField
from werkzeug.security import check_password_hash, generate_password_hash

from coursecrawl.errors import UserError
from coursecrawl.store.class_pages import ClassPage
from coursecrawl.store.connection import writing
from coursecrawl.store.models import Table

MIN_PASSWORD = 8
MAX_PASSWORD = 200
_NAME = re.compile(r"\w[\w.@-]{0,59}")

Gettext = Callable[..., str]


class Account(Table):
    name = TextField(unique=True)
    is_admin = BooleanField(default=False)
    password_hash = TextField()
    session_key = TextField(unique=True)
    """What a session's cookie holds. A new one ends all of the account's sessions."""


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_account(name: str) -> Account | None:
    name = plain_name(name)
    account: Account | None = Account.get_or_none(Account.name == name) if _NAME.fullmatch(name) else None
    return account


def authenticate(name: str, password: str) -> Account | None:
    account = find_account(name)
    # An unknown name takes as long as a wrong password.
    matches = check_password_hash(account.password_hash if account else _decoy_hash(), password[: MAX_PASSWORD + 1])
    return account if matches else None


def add_account(name: str, password: str, is_admin: bool, _: Gettext) -> Account:
    account = Account(name=plain_name(name), is_admin=is_admin)
    if not _NAME.fullmatch(account.name):
        raise UserError(_("A name has up to 60 letters, digits, dots and dashes, and no space."))
    try:
        set_password(account, password, _)
    except IntegrityError:
        raise UserError(_("There is already an account named {name}.", name=account.name)) from None
    return account


def set_password(account: Account, password: str, _: Gettext) -> None:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise UserError(_("A password has {least} to {most} characters.", least=MIN_PASSWORD, most=MAX_PASSWORD))
    account.password_hash = generate_password_hash(password)
    end_sessions(account)


def end_sessions(account: Account) -> None:
    account.session_key = secrets.token_urlsafe(24)
    account.save(only=account.dirty_fields if account.id else None)


def set_role(account: Account, is_admin: bool, _: Gettext) -> None:
    with writing():
        Account.update(is_admin=is_admin).where(Account.id == account.id).execute()
        _keep_an_administrator(account, _)


def remove_account(account: Account, _: Gettext) -> None:
    with writing():
        # Their addresses may be printed and handed out, so someone has to decide what becomes of them.
        if ClassPage.select().where(ClassPage.owner_id == account.id).exists():
            raise UserError(_("{name} still has class pages. Transfer or delete them first.", name=account.name))
        account.delete_instance()
        _keep_an_administrator(account, _)


def _keep_an_administrator(changed: Account, _: Gettext) -> None:
    if changed.is_admin and not Account.select().where(Account.is_admin).exists():
        raise UserError(_("This is the last administrator. Make another one first."))


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())
