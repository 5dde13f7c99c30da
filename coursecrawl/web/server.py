"""Running the web app on waitress."""

import logging
from contextlib import suppress
from itertools import product
from threading import Event, Thread
from typing import Any
from urllib.parse import quote

import click
from peewee import PeeweeException
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.publish.publisher import publish
from coursecrawl.scheduling.follower import Follower
from coursecrawl.scheduling.lookout import LOOK_EVERY, Lookout
from coursecrawl.scheduling.scheduler import Scheduler
from coursecrawl.sites.refiling import open_up_to_date
from coursecrawl.sites.reporting import WORK_ERRORS, explained
from coursecrawl.store.accounts import Account
from coursecrawl.store.locks import renew_lost_connection
from coursecrawl.store.models import database
from coursecrawl.store.query import Query
from coursecrawl.store.search.backends import FIELDS
from coursecrawl.store.search.phrase_cache import commonest_phrases, holders
from coursecrawl.store.search.results import search
from coursecrawl.web.app import MAX_REQUEST_BYTES, create_app

THREADS = 8
FOLLOW_EVERY = 2
RETRY_AFTER = 60


class _UnescapedAddressParser(HTTPRequestParser):
    """curl and some feed readers send ?grade=三年级 as it was typed, which waitress refuses."""

    def parse_header(self, header_plus: bytes) -> None:
        first_line, end, rest = header_plus.partition(b"\r\n")
        super().parse_header(quote(first_line, safe=bytes(range(128))).encode() + end + rest)


def make_server(home: Home, host: str, port: int, proxy: str = "127.0.0.1") -> Any:
    open_up_to_date(home)
    publish(home)
    # The first search reads how every resource is filed.
    search(Query())
    # A queue of waiting readers is no fault.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    HTTPChannel.parser_class = _UnescapedAddressParser
    limits = {"threads": THREADS, "connection_limit": 500, "max_request_body_size": MAX_REQUEST_BYTES}
    try:
        # The app itself decides whose forwarding headers count, since waitress does not know X-Forwarded-Prefix.
        return create_server(
            create_app(home, proxy),
            host=host,
            port=port,
            clear_untrusted_proxy_headers=False,
            ident="coursecrawl",
            **limits,
        )
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from None


def run_server(home: Home, host: str, port: int, proxy: str = "127.0.0.1", scheduler: Scheduler | None = None) -> None:
    server = make_server(home, host, port, proxy)
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    click.echo(f"Serving {home.path} at http://{host}:{port}/ (Ctrl-C ends it)", err=True)
    if not Account.select().where(Account.is_admin).exists():
        click.echo("/admin/ is closed until you run: coursecrawl user NAME --admin", err=True)
    stop = Event()
    threads = [
        Thread(target=_work_in_background, args=(home, scheduler, stop)),
        Thread(target=_keep_watch, args=(home, scheduler is not None, stop)),
        Thread(target=_read_common_words, args=(stop,)),
    ]
    for thread in threads:
        thread.start()
    try:
        server.run()
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _read_common_words(stop: Event) -> None:
    """So that the first visitor who types one does not wait for it. A failure costs only that."""
    with suppress(PeeweeException), database.connection_context():
        for phrase, field in product(commonest_phrases(), FIELDS):
            if not stop.is_set():
                holders(field, phrase)


def _keep_watch(home: Home, has_schedule: bool, stop: Event) -> None:
    """In a thread of its own, so that it also notices a schedule that hangs."""
    lookout = Lookout(home)
    # A schedule that has just started looks for itself, once it has begun with the overdue sites.
    if not has_schedule:
        lookout.look()
    while not stop.wait(LOOK_EVERY):
        lookout.look()


def _work_in_background(home: Home, scheduler: Scheduler | None, stop: Event) -> None:
    """Run the schedule; or, where other machines may crawl, publish what they find."""
    follower = Follower(home)
    while (scheduler or home.database_url) and not stop.is_set():
        try:
            if scheduler:
                scheduler.run(stop)
            else:
                renew_lost_connection()
                follower.catch_up()
        except WORK_ERRORS as error:
            click.echo(explained(error), err=True)
            stop.wait(RETRY_AFTER)
        stop.wait(FOLLOW_EVERY)
