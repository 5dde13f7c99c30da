import zipfile

import pytest
from asking import reading
from hypothesis import given
from hypothesis import strategies as st
from made_files import PNG, doc, members_of, ole, ooxml, pdf, ppt, zipped

from coursecrawl.attachments.pdf import fix
from coursecrawl.text import printable

LESSON = "把一个整体平均分成若干份，表示这样的一份或者几份的数叫做分数。"
TRADITIONAL = "把一個整體平均分成若干份，表示這樣的一份或者幾份的數叫做分數。"
MIXED = f"{LESSON} Phân số lớp ba"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    with reading(tmp_path_factory.mktemp("files")) as read:
        yield read


@pytest.mark.parametrize("format_", ["doc", "ppt", "docx", "pptx"])
def test_office_files_are_read_whatever_their_name(read, tmp_path, format_):
    data = {"doc": doc, "ppt": ppt}[format_](MIXED) if len(format_) == 3 else ooxml(tmp_path, format_, MIXED)
    content = read(data, "lesson.pdf", "text/html")
    assert (content.format, content.problem) == (format_, None)
    assert MIXED in content.text


def test_a_pdf_has_its_broken_words_fixed(read):
    content = read(b"\r\n" + pdf("The vectors are orthog-", "onal to each other."))
    assert content == ("pdf", "The vectors are orthogonal to each other.", None)


def test_a_pdf_without_text_says_so(read):
    assert read(pdf()) == ("pdf", "", "it has no text layer; scans are not read")


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [
        ("增大到原\r\n来的 4 倍，\r\n则 分 子", "增大到原来的4倍，则分子"),
        ("eﬃcient ⼀⽅", "efficient 一方"),
        ("Schr¨odinger, Schro¨dinger", "Schrödinger, Schrödinger"),
        ("time\ufffedependent; dependent on time", "time-dependent; dependent on time"),
        ("Stern\ufffeGerlach 3-\r\ndimensional sub\ufffespace", "Stern-Gerlach 3-dimensional subspace"),
        ("Pha\u0302n so\u0302\u0301\nmột", "Phân số\nmột"),
    ],
)
def test_typesetting_is_undone(typeset, typed):
    assert fix(typeset) == typed


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(LESSON, "gbk"), (TRADITIONAL, "big5"), (MIXED, "utf-16"), (MIXED, "utf-8-sig"), ("BMI 指数的算法", "utf-8")],
)
def test_plain_text_in_any_encoding(read, text, encoding):
    content = read(f"{text}\r\n{text}".encode(encoding), "a.TXT", "text/plain; charset=iso-8859-1")
    assert content == ("txt", f"{text}\n{text}", None)


@pytest.mark.parametrize(
    ("data", "name", "format_"),
    [
        (b"Rar!\x1a\x07\x00" + bytes(30), "a.zip", "rar"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(30), "a", "7z"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(30), "a.ppt", "mp4"),
        (ole({"Workbook": b""}), "a.doc", "xls"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "a.zip", "xlsx"),
        (zipped({"project.json": "{}"}), "cat.sb3", "sb3"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><title>Log in</title>", "a.pdf", "html"),
        ("<script>alert('请先登录')</script>".encode("gbk"), "a.txt", "html"),
        (b"\x01\x02\x03" * 9, "a.pdf", None),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_formats_that_give_no_text(read, data, name, format_):
    assert read(data, name) == (format_, "", None)


def test_a_bare_refusal_is_no_text_file(read):
    assert read(b'{"error": "log in"}', "a.pdf", "application/json").format == "html"


def test_a_web_page_saved_by_word_is_a_document(read):
    page = f'<html xmlns:w="urn:schemas-microsoft-com:office:word"><body><p>{LESSON}</p>'
    assert read(page.encode(), "a.doc") == ("doc", LESSON, None)


def test_an_empty_or_locked_file_has_a_problem(read):
    assert read(b"") == (None, "", "the file is empty")
    assert "password" in read(ole({"EncryptedPackage": b""}), "a.docx").problem


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("三年级数学/分数的意义.txt", "gbk"),
        ("教案.txt", "gbk"),
        ("第1课.txt", "gbk"),
        ("答案.txt", "utf-8"),
        ("三年級數學/分數的意義.txt", "big5"),
    ],
)
def test_unmarked_member_names_are_text(read, encoding, name):
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({stand_in: "Fractions"}).replace(stand_in.encode(), name.encode(encoding))
    assert read(data) == ("zip", f"{name}\nFractions", None)


def test_a_damaged_member_costs_only_its_own_text(read, tmp_path):
    members = {
        "cut.docx": ooxml(tmp_path, "docx", "lost")[:900],
        "flipped.txt": "checksum",
        "cut.pdf": pdf("lost")[:40],
        "photo.png": PNG,
        "inner.zip": zipped({"slides.pptx": ooxml(tmp_path, "pptx", LESSON)}),
        "last.pdf": pdf("Still here"),
    }
    content = read(zipped(members, zipfile.ZIP_STORED).replace(b"checksum", b"CHECKSUM"))
    assert all(text in content.text for text in (LESSON, "Still here", "photo.png", "slides.pptx"))
    assert [problem.split(":")[0] for problem in content.problem.split("; ")] == ["cut.docx", "flipped.txt", "cut.pdf"]


def test_what_is_unpacked_is_limited(tmp_path):
    document = members_of(ooxml(tmp_path, "docx", LESSON))
    with reading(tmp_path, unpacked=200_000, members=5) as read:
        content = read(zipped({"bomb.txt": "a" * 300_000, "good.txt": "Kept"}))
        assert content.text.endswith("Kept")
        assert content.problem.startswith("bomb.txt: the file unpacks to more than")
        bomb = zipped(document | {"word/document.xml": document["word/document.xml"] + b" " * 300_000})
        assert "unpacks to more than" in read(bomb).problem
        assert LESSON in read(zipped(document | {"word/media/film.mp4": bytes(300_000)})).text
        assert read(zipped({f"{n}.txt": "a" for n in range(9)})).problem == "only the first 5 members are read"


def test_nesting_is_limited(read):
    data = b"Level 4"
    for level in (3, 2, 1, 0):
        data = zipped({"note.txt": f"Level {level}", "next": data})
    content = read(data)
    assert "Level 2" in content.text
    assert "Level 3" not in content.text
    assert content.problem == "next/next/next: archives are nested more than 3 deep"


def test_text_is_capped(read):
    content = read(zipped({"a.txt": "a" * 600_000, "b.txt": "b" * 600_000, "c.txt": "c"}))
    assert len(content.text) == 1_000_000
    assert "1,000,000" in content.problem


@given(
    whole=st.sampled_from([pdf("Text"), doc(LESSON), ppt(LESSON), zipped({"a.txt": LESSON}), LESSON.encode()]),
    place=st.floats(0, 1),
    noise=st.binary(max_size=8),
)
def test_any_damage_gives_printable_text_and_leaves_the_reader_working(read, whole, place, noise):
    at = int(place * len(whole))
    content = read(whole[:at] + noise + (whole[at + len(noise) :] if noise else b""))
    assert content.text == printable(content.text)
    assert read(b"Next").text == "Next"
