"""A user's list of pages; adding to a page from a search; publishing, sharing and deleting."""

from urllib.parse import urlsplit

from flask import Blueprint, abort, flash, redirect, request, url_for
from werkzeug import Response

from coursecrawl.errors import UserError
from coursecrawl.publish.class_pages import folder_of
from coursecrawl.publish.publisher import publish
from coursecrawl.store.class_pages import Block, ClassPage, create_page, publish_draft, save_draft, unpublish
from coursecrawl.store.connection import writing
from coursecrawl.web.accounts import next_address, signed_in
from coursecrawl.web.browse import visible_resource
from coursecrawl.web.class_pages.access import managed_page, own_page
from coursecrawl.web.class_pages.content import checked, list_block, resource_block
from coursecrawl.web.context import _, home, language, page, public_address
from coursecrawl.web.languages import requested_list

pages = Blueprint("managing", __name__)

MAX_PAGES = 200


@pages.get("/")
def mine() -> Response:
    return page("class_pages/mine.html", pages=_own_pages())


@pages.post("/")
def create() -> Response:
    return _to_editor(_new_page())


@pages.get("/add")
def choose_page() -> Response:
    title, block = _offered()
    return page("class_pages/add.html", pages=_own_pages(), what=title, is_list=block["type"] == "list")


@pages.post("/add")
def add() -> Response:
    _title, block = _offered()
    with writing():
        own = own_page(key) if (key := request.form.get("key")) else _new_page()
        if block not in own.draft["blocks"]:
            draft = checked(own.draft | {"blocks": [*own.draft["blocks"], block]})
            if not save_draft(own, draft, own.version):
                abort(409)
    flash(_("Added to “{title}”.", title=own.draft["title"] or _("Untitled page")), "toast")
    back = next_address()
    return redirect(back) if back else _to_editor(own)


@pages.post("/<key>/publish")
def publish_page(key: str) -> Response:
    own = own_page(key)
    if request.form.get("version") != str(own.version):
        flash(_("The page was changed in another tab. Check it, then publish."), "mistake")
        return _to_editor(own)
    if not own.draft["title"]:
        flash(_("Give the page a title, then publish."), "mistake")
        return _to_editor(own)
    publish_draft(own)
    publish(home())
    return redirect(url_for(".share", key=key))


@pages.get("/<key>/share")
def share(key: str) -> Response:
    shared = own_page(key)
    if shared.published is None:
        return _to_editor(shared)
    address = public_address(folder_of(shared))
    is_local = urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")
    return page("class_pages/share.html", own=shared, folder=folder_of(shared), address=address, is_local=is_local)


@pages.post("/<key>/<any(unpublish, delete):change>")
def take_down(key: str, change: str) -> Response:
    managed = managed_page(key)
    if change == "delete":
        managed.delete_instance()
    else:
        unpublish(managed)
    if managed.published is not None:
        publish(home())
    flash(_("The page is deleted.") if change == "delete" else _("The page is a draft again."))
    return redirect(next_address() or url_for(".mine"))


def _own_pages() -> list[ClassPage]:
    own = ClassPage.select().where(ClassPage.owner_id == signed_in().id)
    return list(own.order_by(ClassPage.edited.desc(), ClassPage.id.desc()))


def _new_page() -> ClassPage:
    if ClassPage.select().where(ClassPage.owner_id == signed_in().id).count() >= MAX_PAGES:
        raise UserError(_("You have {most} pages. Delete one first.", most=MAX_PAGES))
    return create_page(signed_in().id, language())


def _offered() -> tuple[str, Block]:
    """The resource or the search that the address names, with its title."""
    if uid := request.args.get("resource"):
        return visible_resource(uid).title, resource_block(uid)
    block = list_block(requested_list())
    return block["text"], block


def _to_editor(own: ClassPage) -> Response:
    return redirect(url_for("class_pages.editing.editor", key=own.key))
