"""Portraits: checked before they are decoded, and kept small."""

import io
import warnings

from haversack.rules.values.errors import Refused

MOST_PIXELS = 50_000_000
MOST_BYTES = 30 * 2**20
SIDE = 600


def checked_portrait(data: bytes) -> bytes:
    """A picture fit to store. One that already is comes back unchanged, so a file survives export and import."""
    from PIL import Image, ImageOps

    if len(data) > MOST_BYTES:
        raise Refused(f"The portrait is larger than the limit of {MOST_BYTES // 2**20} MiB.")
    too_large = Refused(f"The portrait has more than the limit of {MOST_PIXELS // 10**6} million pixels.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP"))
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            small = max(picture.size) <= SIDE and len(data) < 2**20 and picture.format in ("PNG", "JPEG")
            if small and picture.mode == "RGB" and not picture.getexif():
                picture.load()
                return data
            picture.thumbnail((SIDE, SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refused("The portrait is broken, or isn't a PNG, JPEG, GIF, BMP or WebP picture.") from None
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    saved = io.BytesIO()
    flat.save(saved, "JPEG", quality=90)
    return saved.getvalue()
