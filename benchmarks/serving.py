"""Serving a site on loopback from another process, so that its work is not counted as the crawler's."""

import multiprocessing
import socket
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web


def saved_page(path, folder):
    file = Path(folder, unquote(path).lstrip("/"))
    if file.is_dir():
        return (file / "index.html").read_bytes() if (file / "index.html").is_file() else None
    return file.read_bytes() if file.is_file() else None


def _serve(listener, page, argument, requests):
    cached = cache(page)

    async def answer(request):
        requests.value += 1
        body = cached(request.path, argument.value if hasattr(argument, "value") else argument)
        return web.Response(body=body, status=404 if body is None else 200, content_type="text/html")

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    web.run_app(app, sock=listener, print=None, access_log=None)


@contextmanager
def serving(page, argument):
    """Answer each path with `page(path, argument)`. Yields the address, and a counter of requests."""
    listener = socket.create_server(("127.0.0.1", 0), backlog=512)
    requests = multiprocessing.Value("i", 0, lock=False)
    process = multiprocessing.Process(target=_serve, args=(listener, page, argument, requests), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", requests
    finally:
        process.kill()
        listener.close()
