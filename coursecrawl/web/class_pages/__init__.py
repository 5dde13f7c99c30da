"""Class pages: making, previewing and sharing them. The one guard here covers every route under /my-pages/."""

from flask import Blueprint
from flask_login import current_user
from werkzeug import Response

from coursecrawl.web.accounts import ask_to_sign_in
from coursecrawl.web.class_pages import editing, managing

pages = Blueprint("class_pages", __name__, url_prefix="/my-pages")
for _module in (managing, editing):
    pages.register_blueprint(_module.pages)


@pages.before_request
def _signed_in_only() -> Response | None:
    return None if current_user.is_authenticated else ask_to_sign_in()


@pages.after_request
def _keep_out_of_caches(response: Response) -> Response:
    response.cache_control.no_store = True
    return response
