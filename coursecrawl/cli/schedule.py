"""`coursecrawl schedule`."""

import logging
import signal
import sys
from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from coursecrawl.home import Home
from coursecrawl.sites.refiling import open_up_to_date

if TYPE_CHECKING:
    from coursecrawl.scheduling.scheduler import Scheduler


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    nodes = "A scrapyd node to crawl on, as http://USER:PASSWORD@HOST:6800. Prefer to set COURSECRAWL_NODES."
    command = click.option("--node", "nodes", multiple=True, envvar="COURSECRAWL_NODES", metavar="URL", help=nodes)(
        command
    )
    return click.option(
        "--jobs",
        type=click.IntRange(1),
        default=8,
        show_default=True,
        help="How many local crawls run at the same time.",
    )(command)


def make_scheduler(home: Home, nodes: tuple[str, ...], jobs: int) -> "Scheduler":
    from coursecrawl.scheduling.scheduler import Scheduler
    from coursecrawl.scheduling.workers import LocalProcesses, ScrapydNodes

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("coursecrawl").setLevel(logging.INFO)
    # A service manager's request to end stops the local crawls too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    return Scheduler(home, ScrapydNodes(home, nodes) if nodes else LocalProcesses(home, jobs))


@click.command()
@click.option("--once", is_flag=True, help="Crawl what is due, wait for it, and end. For cron.")
@worker_options
def schedule(once: bool, nodes: tuple[str, ...], jobs: int) -> None:
    """Crawl each site when its rule's `schedule` says that it is due: daily, unless it says otherwise."""
    from coursecrawl.sites.reporting import alerting_on_error

    home = Home.named()
    with alerting_on_error(home):
        open_up_to_date(home)
        scheduler = make_scheduler(home, nodes, jobs)
        if not once:
            scheduler.run(Event())
        elif not scheduler.run_once():
            sys.exit(1)
