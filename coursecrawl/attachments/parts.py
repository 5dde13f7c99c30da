"""A file as parts that are read, and may fail, one by one: a document is one part, an archive many."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from coursecrawl.attachments.limits import MEGABYTE, Limits, Unreadable
from coursecrawl.attachments.readers import decode, readers
from coursecrawl.attachments.sniffing import HEAD, is_media, true_format

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_BYTES_TO_GUESS_FROM = 16
# A hint of the country, for names that are shorter. It is never fetched.
_IN_CHINA = "http://example.cn/"


class FilePart(NamedTuple):
    name: str
    """Its path within archives; empty for the file itself."""
    read: Callable[[], str]


class Unpacker:
    """Everything that is unpacked from one file, at any depth, counts against the same limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._bytes_left = limits.unpacked
        self._members_left = limits.members

    def parts(self, file: BinaryIO, format_: str | None, name: str = "", depth: int = 0) -> Iterator[FilePart]:
        if format_ in readers():
            # Unpacked here, not when the part is read, so that an attempt that skips it has the same parts after it.
            data = self._markup_only(file) if format_ in ("docx", "pptx") else self._whole(file)
            yield FilePart(name, lambda: readers()[format_].load()(data))
        elif format_ == "zip":
            yield from self._archive(ZipFile(file), name, depth + 1)
        elif not depth and not file.seek(0, io.SEEK_END):
            raise Unreadable("the file is empty")

    def _archive(self, archive: ZipFile, name: str, depth: int) -> Iterator[FilePart]:
        if depth > self._limits.depth:
            raise Unreadable(f"archives are nested more than {self._limits.depth} deep")
        files = [info for info in archive.infolist() if not info.orig_filename.startswith("__MACOSX/")]
        files = [info for info in files if not info.is_dir()]
        members = files[: self._members_left]
        self._members_left -= len(members)
        names = _names(members)
        yield FilePart(name, lambda: "\n".join(names))
        for info, own_name in zip(members, names, strict=True):
            path = f"{name}/{own_name}" if name else own_name
            try:
                with _open(archive, info) as member:
                    if is_media(member.read(HEAD)):
                        continue
                file = io.BytesIO(self._unpack(archive, info))
                yield from self.parts(file, true_format(file, own_name, ""), path, depth)
            except Exception as error:
                yield FilePart(path, partial(_fail, error))
        if len(members) < len(files):
            yield FilePart(
                name, partial(_fail, Unreadable(f"only the first {self._limits.members:,} members are read"))
            )

    def _whole(self, file: BinaryIO) -> bytes:
        if file.seek(0, io.SEEK_END) > self._limits.unpacked:
            raise Unreadable(f"it is larger than {self._limits.unpacked / MEGABYTE:g} MB")
        file.seek(0)
        return file.read()

    def _unpack(self, archive: ZipFile, info: ZipInfo) -> bytes:
        if info.file_size > self._bytes_left:
            raise Unreadable(f"the file unpacks to more than {self._limits.unpacked / MEGABYTE:g} MB")
        self._bytes_left -= info.file_size
        with _open(archive, info) as member:
            # Asking for the declared size keeps a member that lies about it from being inflated in full.
            return member.read(info.file_size)

    def _markup_only(self, file: BinaryIO) -> bytes:
        """A docx or pptx with nothing left to inflate, and with its pictures and videos emptied."""
        if true_format(file, "", "") is None:
            raise Unreadable("it is protected by a password or damaged")
        plain = io.BytesIO()
        with ZipFile(file) as packed, ZipFile(plain, "w") as copy:
            for info in packed.infolist():
                is_markup = info.filename.lower().endswith((".xml", ".rels"))
                copy.writestr(info.filename, self._unpack(packed, info) if is_markup else b"")
        return plain.getvalue()


def _open(archive: ZipFile, info: ZipInfo) -> io.BufferedIOBase:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable("it is protected by a password")
    # zipfile puts no bound on what the other methods inflate at once.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("it is packed by a method other than Deflate")
    return archive.open(info)  # type: ignore[return-value]


def _names(members: list[ZipInfo]) -> list[str]:
    """Names without the UTF-8 flag are in the packer's own encoding, which is guessed from all of them together."""
    unmarked = [info.orig_filename.replace("\n", " ") for info in members if not info.flag_bits & _UTF8_NAME]
    raw = "\n".join(unmarked).encode("cp437")
    is_short = sum(byte > 127 for byte in raw) < _BYTES_TO_GUESS_FROM
    decoded = iter(decode(raw, _IN_CHINA if is_short else None).split("\n"))
    return [info.filename if info.flag_bits & _UTF8_NAME else next(decoded, "") for info in members]


def _fail(error: Exception) -> str:
    raise error
