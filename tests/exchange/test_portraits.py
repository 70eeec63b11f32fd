import io
import struct

import pytest
from PIL import Image

from haversack.exchange.portraits import checked_portrait


def kept(picture, kind, **options):
    saved = io.BytesIO()
    picture.save(saved, kind, **options)
    return Image.open(io.BytesIO(checked_portrait(saved.getvalue())))


def test_sixteen_bit_grey_keeps_its_shade():
    assert kept(Image.new("I;16", (700, 700), 0x4040), "PNG").getpixel((5, 5)) == pytest.approx((64, 64, 64), abs=2)


def test_a_mistyped_tag_does_not_stop_a_photograph_being_turned_upright():
    on_its_side = struct.pack("<HHII", 0x0112, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + on_its_side + resolution_as_text + bytes(4)
    assert kept(Image.new("RGB", (80, 40)), "JPEG", exif=exif).size == (40, 80)


def test_a_fifty_megapixel_photograph_is_taken():
    assert kept(Image.new("L", (8160, 6144), 90), "JPEG").size == (600, 452)
