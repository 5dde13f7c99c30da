"""CPU time of publishing and exporting a generated home: python benchmarks/publishing.py [RESOURCES]"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from homes import add_resources, generate_home

from coursecrawl.publish.export import records, write_csv, write_jsonl
from coursecrawl.publish.publisher import publish
from coursecrawl.store.connection import close_database
from coursecrawl.store.query import Query


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{time.process_time() - start:6.2f} s  {what}")


def main(resources: int) -> None:
    with TemporaryDirectory() as folder:
        home = generate_home(Path(folder), resources)
        with timed("first publish"):
            report = publish(home)
        with timed(f"publish of all {report.feeds} feeds"):
            publish(home, force=True)
        with timed("publish with nothing new"):
            publish(home)
        add_resources(30)
        with timed("publish after 30 new resources"):
            publish(home)
        for write in (write_jsonl, write_csv):
            with timed(f"export: {write.__name__}"), Path(os.devnull).open("wb") as nowhere:
                write(records(Query()), nowhere)
        close_database()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000)
