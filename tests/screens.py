"""Looking at a page as a person would."""

from io import BytesIO

import zxingcpp
from PIL import Image


def scan(element):
    """What a phone would read from the QR code on the screen."""
    (code,) = zxingcpp.read_barcodes(Image.open(BytesIO(element.screenshot())))
    return code.text


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill("a good password")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login" not in url)
