"""Teachers' class pages: a draft, the copy of it that was last published, and pictures."""

import secrets
import time
from hashlib import sha256
from typing import Any

from peewee import BigIntegerField, BlobField, ForeignKeyField, IntegerField, TextField

from coursecrawl.store.connection import writing
from coursecrawl.store.models import JsonField, Table

Block = dict[str, Any]
Content = dict[str, Any]
"""A `title` and `blocks`, as web.class_pages.content describes them."""

# An address gets copied from a blackboard, so it has no characters that look alike.
_KEY_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_KEY_LENGTH = 8
_UNUSED_PICTURE_SECONDS = 24 * 3600


class ClassPage(Table):
    key = TextField(unique=True)
    """Its part of the public address: random, and never changed."""
    owner_id = IntegerField()
    language = TextField()
    version = IntegerField(default=1)
    """Raised by every change of the draft, so that a tab can tell that it is behind."""
    edited = BigIntegerField()
    published_at = BigIntegerField(null=True)
    draft = JsonField()
    published = JsonField(null=True)


class Picture(Table):
    """In the database, so that backups, copies and machines without a shared disk have it."""

    page = ForeignKeyField(ClassPage, index=False)
    name = TextField()
    width = IntegerField()
    height = IntegerField()
    uploaded = BigIntegerField()
    content = BlobField()


def create_page(owner_id: int, language: str) -> ClassPage:
    key = "".join(secrets.choice(_KEY_CHARACTERS) for _ in range(_KEY_LENGTH))
    page: ClassPage = ClassPage.create(
        key=key, owner_id=owner_id, language=language, edited=int(time.time()), draft={"title": "", "blocks": []}
    )
    return page


def save_draft(page: ClassPage, draft: Content, version: int) -> bool:
    """False, with nothing saved, if the draft has changed since `version`."""
    # A save whose answer was lost is sent again, and is no conflict.
    if draft != page.draft:
        change = ClassPage.update(draft=draft, version=version + 1, edited=int(time.time()))
        if version != page.version or not change.where(ClassPage.id == page.id, ClassPage.version == version).execute():
            return False
        page.draft, page.version = draft, version + 1
    return True


def publish_draft(page: ClassPage) -> None:
    with writing():
        ClassPage.update(published=page.draft, published_at=int(time.time())).where(ClassPage.id == page.id).execute()
        drop_unused_pictures(page)


def unpublish(page: ClassPage) -> None:
    ClassPage.update(published=None, published_at=None).where(ClassPage.id == page.id).execute()


def pictures_in(content: Content | None) -> set[str]:
    return {block["name"] for block in content["blocks"] if block["type"] == "picture"} if content else set()


def add_picture(page: ClassPage, jpeg: bytes, width: int, height: int) -> str:
    name = f"{sha256(jpeg).hexdigest()[:20]}.jpg"
    with writing():
        Picture.delete().where(Picture.page == page.id, Picture.name == name).execute()
        Picture.create(page=page.id, name=name, width=width, height=height, uploaded=int(time.time()), content=jpeg)
    return name


def picture_sizes(page: ClassPage) -> dict[str, tuple[int, int]]:
    rows = Picture.select(Picture.name, Picture.width, Picture.height).where(Picture.page == page.id)
    return {name: (width, height) for name, width, height in rows.tuples()}


def read_picture(page: ClassPage, name: str) -> bytes:
    """Empty if the page has no such picture."""
    return bytes(Picture.select(Picture.content).where(Picture.page == page.id, Picture.name == name).scalar() or b"")


def drop_unused_pictures(page: ClassPage) -> None:
    """A recent one stays: an open tab may not have saved its block yet."""
    with writing():
        now = ClassPage.get_or_none(ClassPage.id == page.id) or page
        Picture.delete().where(
            Picture.page == page.id,
            Picture.name.not_in(list(pictures_in(now.draft) | pictures_in(now.published))),
            Picture.uploaded < int(time.time()) - _UNUSED_PICTURE_SECONDS,
        ).execute()
