from io import BytesIO

import pytest
from class_pages import Page, picture_file
from PIL import ExifTags, Image

from coursecrawl.store.class_pages import Picture


@pytest.fixture
def page(signed_in):
    return Page(signed_in("wang"))


def stored(page, upload):
    return page.owner.get(f"{page.editor}pictures/{page.upload(upload).json['name']}").data


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_photograph_is_upright_smaller_and_without_its_location(form, page):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"my street"}
    photo, file = Image.new("RGB", (2400, 1800), "white"), BytesIO()
    photo.paste("black", (0, 0, 200, 200))
    photo.save(file, form, exif=exif, comment="my street", xmp=b"my street")
    assert b"my street" in file.getvalue()
    jpeg = stored(page, file.getvalue() + b"my street")
    picture = Image.open(BytesIO(jpeg))
    assert b"my street" not in jpeg and not picture.getexif()
    assert picture.size == (1600, 2133)
    assert picture.getpixel((1590, 10)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("form", "mode", "colour", "grey"),
    [
        ("PNG", "RGBA", (0, 0, 0, 0), 255),
        ("PNG", "I;16", 0x8000, 128),
        ("PNG", "1", 0, 0),
        ("GIF", "L", 90, 90),
        ("JPEG", "CMYK", (0, 0, 0, 255), 0),
    ],
)
def test_a_picture_keeps_its_look(form, mode, colour, grey, page):
    picture = Image.open(BytesIO(stored(page, picture_file(form=form, mode=mode, colour=colour))))
    assert picture.getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=2)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "damaged"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
        (lambda: picture_file(form="TIFF"), "not a JPEG"),
        (lambda: picture_file((900, 900))[:2000], "damaged"),
        (lambda: picture_file((8000, 7000), "PNG", "1", 0), "megapixels at most"),
        (lambda: picture_file() + bytes(15 * 2**20), "15 MB"),
    ],
)
def test_what_is_no_fit_picture_is_refused(make, reason, page):
    assert reason in page.upload(make()).json["error"]
    assert not Picture.select().exists()
