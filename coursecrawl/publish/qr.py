"""An address as a QR code."""

from io import BytesIO

import segno


def qr_svg(address: str) -> bytes:
    """On white even in a dark theme, and with no size of its own, so that it prints and projects at any."""
    image = BytesIO()
    segno.make_qr(address, error="m").save(image, kind="svg", light="#fff", omitsize=True)
    return image.getvalue()
