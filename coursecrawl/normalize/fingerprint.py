"""A name for this package's code and dictionaries, which changes whenever they do."""

import zlib
from functools import cache
from importlib.resources import files


@cache
def fingerprint() -> str:
    package, checksum = files("coursecrawl.normalize"), 0
    for file in sorted((*package.iterdir(), *(package / "dictionaries").iterdir()), key=lambda file: file.name):
        if file.name.endswith((".py", ".yaml")):
            checksum = zlib.crc32(file.read_bytes().replace(b"\r\n", b"\n"), checksum)
    return f"{checksum:08x}"
