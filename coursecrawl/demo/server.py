"""Serving the sample sites. Each is a folder with its resources, two page templates and its rule."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from threading import Thread

from jinja2 import Environment

from coursecrawl.home import Home
from coursecrawl.yamlfile import read_yaml

SITES = ("kejian", "hoclieu", "openlessons")
PER_PAGE = 8


@contextmanager
def sample_sites(home: Home) -> Iterator[None]:
    """Serve each site on a free port, with its rule in the home."""
    with ExitStack() as stack:
        for name in SITES:
            address = stack.enter_context(_serving(_files_of(name)))
            rule = (files("coursecrawl") / "demo" / name / "rule.yaml").read_text("utf-8")
            (home.site_rules / f"{name}.yaml").write_text(rule.replace("http://sample.invalid", address), "utf-8")
        yield


def _files_of(name: str) -> dict[str, bytes]:
    folder = files("coursecrawl") / "demo" / name
    site = read_yaml(folder / "site.yaml").data
    listing, item = (
        Environment(autoescape=True).from_string((folder / template).read_text("utf-8"))
        for template in ("listing.html", "item.html")
    )
    resources = [dict(zip(site["columns"], row, strict=True)) for row in site["resources"]]
    pages = {}
    for number, resource in zip(range(100 + len(resources), 100, -1), resources, strict=True):
        resource |= {"path": site["item_path"].format(number), "file": f"/files/{number}.{resource['format']}"}
        pages[resource["path"]] = item.render(resource)
        pages[resource["file"]] = resource["summary"]
    paths = ["/", *(site["listing_path"].format(n) for n in range(2, (len(resources) - 1) // PER_PAGE + 2))]
    for index, path in enumerate(paths):
        shown = resources[index * PER_PAGE : (index + 1) * PER_PAGE]
        pages[path] = listing.render(resources=shown, next_page=(paths[index + 1 :] or [None])[0])
    return {path: text.encode(site["encoding"]) for path, text in pages.items()}


@contextmanager
def _serving(pages: dict[str, bytes]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = pages.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/plain" if self.path.startswith("/files/") else "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args: object) -> None:
            """The crawl reports what it fetched."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
