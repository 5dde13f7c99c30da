"""Compressing copies. A site's pages are mostly alike, so each is stored as its difference from a template."""

import sys
from functools import lru_cache
from importlib import import_module
from typing import Any

from coursecrawl.items import PackedCopy
from coursecrawl.store.copies import save_templates, template_content
from coursecrawl.store.models import Site
from coursecrawl.text import key_of

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

COPIES_PER_TEMPLATE = 200
"""So an unusual page, or a design that the site has left, makes only a few copies larger."""
MAX_TEMPLATE_BYTES = 256 * 1024


class CopyPacker:
    """A run's first copy is the template of those that follow it."""

    def __init__(self, site: Site, run_id: int) -> None:
        self._site = site
        self._run_id = run_id
        self._packed = self._template = 0
        self._compressor: Any = None
        self._unsaved: dict[int, bytes] = {}

    def pack(self, content: bytes) -> PackedCopy:
        if self._packed % COPIES_PER_TEMPLATE == 0:
            template = content[:MAX_TEMPLATE_BYTES]
            self._template = key_of(f"{self._run_id} {self._packed}")
            self._unsaved[self._template] = zstd.compress(template)
            self._compressor = zstd.ZstdCompressor(zstd_dict=zstd.ZstdDict(template, is_raw=True).as_digested_dict)
        self._packed += 1
        return PackedCopy(self._template, self._compressor.compress(content, zstd.ZstdCompressor.FLUSH_FRAME))

    def save(self) -> None:
        """Call in the transaction that stores the copies."""
        save_templates(self._site, self._unsaved)
        self._unsaved.clear()


class CopyUnpacker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._dictionary = lru_cache(maxsize=32)(self._load_dictionary)

    def unpack(self, packed: PackedCopy) -> bytes | None:
        """None for a damaged copy."""
        try:
            return bytes(zstd.decompress(packed.content, zstd_dict=self._dictionary(packed.template)))
        except (zstd.ZstdError, ValueError):
            return None

    def _load_dictionary(self, template: int) -> Any:
        return zstd.ZstdDict(zstd.decompress(template_content(self._site, template)), is_raw=True)
