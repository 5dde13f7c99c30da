"""Who may do what with a page. To everyone else it does not exist."""

from flask import abort

from coursecrawl.store.class_pages import ClassPage
from coursecrawl.web.accounts import signed_in


def own_page(key: str) -> ClassPage:
    """For reading or changing the draft, which not even an administrator may."""
    page = managed_page(key)
    return page if page.owner_id == signed_in().id else abort(404)


def managed_page(key: str) -> ClassPage:
    page: ClassPage = ClassPage.get_or_none(ClassPage.key == key) or abort(404)
    return page if page.owner_id == signed_in().id or signed_in().is_admin else abort(404)
