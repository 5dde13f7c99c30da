"""The files of public/, each checked against its digest before it is served; and the app's own assets."""

from hashlib import sha256
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, request
from markupsafe import escape

from coursecrawl.home import DEFAULT_BASE_URL
from coursecrawl.publish.folder import read_intact
from coursecrawl.publish.rendering import packaged
from coursecrawl.publish.tampering import report
from coursecrawl.publish.verifying import restore
from coursecrawl.web.context import home

pages = Blueprint("files", __name__)

# application/rss+xml would make some browsers download a feed that a teacher only wanted to look at.
_TYPES = {
    ".html": "text/html",
    ".xml": "application/xml",
    ".opml": "text/x-opml",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".png": "image/png",
}


@pages.get("/assets/<name>")
def asset(name: str) -> Response:
    return sent(packaged("web/assets").get(name) or abort(404), name)


# Flask adds the last slash for someone who typed a class page's address without it.
@pages.get("/pages/<key>/")
def class_page(key: str) -> Response:
    return published(f"pages/{key}/")


@pages.get("/<path:path>")
def published(path: str) -> Response:
    path += "index.html" if path.endswith("/") else ""
    try:
        content = read_intact(home(), path)
        if content is None:
            events, aside = restore(home(), only=path)
            report(home(), events, f"restored; the file that was there is in {aside}" if aside else "restored")
            content = read_intact(home(), path) or abort(503)
    except KeyError:
        abort(404)
    if home().base_url is None and path.endswith((".html", ".xml", ".opml")):
        content = content.replace(DEFAULT_BASE_URL.encode(), escape(request.url_root).encode())
    return sent(content, path)


def sent(content: bytes, name: str) -> Response:
    response = Response(content, mimetype=_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"))
    response.set_etag(sha256(content).hexdigest()[:32])
    response.cache_control.max_age = 86_400 if "v" in request.args else 0
    response.make_conditional(request)
    return response
