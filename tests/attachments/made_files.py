"""Small files of each format, made on the spot."""

import io
import struct
import zipfile

import office_oxide

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)


def pdf(*lines):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    stream = f"BT /F 12 Tf 14 TL 50 700 Td {shown} ET"
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(stream)}>> stream
{stream}
endstream endobj
trailer <</Root 1 0 R>>""".encode()


def ooxml(folder, format_, text):
    path = folder / f"made.{format_}"
    office_oxide.create_from_markdown(f"# Heading\n\n{text}", format_, str(path))
    return path.read_bytes()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ole(streams):
    """A compound file whose streams take eight sectors each."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, right, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", encoded, len(encoded), kind, 1, free, right, child, start, size)

    table, directory = [0xFFFFFFFD, end], entry("Root Entry", 5, free, 1, end, 0)
    for number, name in enumerate(streams, 1):
        directory += entry(name, 2, number + 1 if number < len(streams) else free, free, len(table), 4096)
        table += [*range(len(table) + 1, len(table) + 8), end]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = [header.ljust(512, b"\xff"), struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff")]
    return b"".join([*sectors, directory.ljust(512, b"\0"), *(data.ljust(4096, b"\0") for data in streams.values())])


def doc(text):
    header = bytearray(1024)
    struct.pack_into("<HH", header, 0, 0xA5EC, 0xC1)
    for offset, value in ((0x20, 14), (0x3E, 22), (0x98, 93)):
        struct.pack_into("<H", header, offset, value)
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, len(header), 0)
    struct.pack_into("<I", header, 0x4C, len(text))
    struct.pack_into("<II", header, 0x1A2, 0, len(pieces))
    return ole({"0Table": pieces, "WordDocument": bytes(header) + text.encode("utf-16-le")})


def ppt(text):
    def record(version, kind, body):
        return struct.pack("<HHI", version, kind, len(body)) + body

    slide = record(0, 1011, bytes(20)) + record(0, 3999, bytes(4)) + record(0, 4000, text.encode("utf-16-le"))
    return ole({"PowerPoint Document": record(15, 1000, record(15, 4080, slide))})
