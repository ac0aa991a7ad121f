"""An uploaded picture to a portrait or a map's background. Make either only in a worker."""

import io
import warnings
from contextlib import suppress

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from bot.errors import Refusal

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 17
MAX_JPEG_MEGAPIXELS = 110
"""A JPEG can be decoded at an eighth of its width."""
SIDE = 256
MAX_STORED = 12 * 1024
"""So that a campaign's file can hold one for every sheet."""
BACKGROUND_SIDE = 1280
MAX_BACKGROUND = 300 * 1024

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_WANTED = "Send a PNG, JPEG, WebP or GIF."
_TOO_LARGE = (
    f"That picture has too many pixels: the limit is {MAX_MEGAPIXELS} million, or "
    f"{MAX_JPEG_MEGAPIXELS} million for a JPEG. Crop it, or send a screenshot of it."
)


def require_size(size: int) -> None:
    if size > MAX_MEGABYTES << 20:
        raise Refusal(f"That file is over {MAX_MEGABYTES} MB. Crop it, or send a screenshot of it.")


def shrink(data: bytes) -> bytes:
    """A portrait, as a WebP."""
    return _encode(_read(data, SIDE), "WEBP", MAX_STORED)


def background(data: bytes) -> bytes:
    """As a JPEG, which is the quickest to decode for each drawing."""
    image = _read(data, BACKGROUND_SIDE)
    flat = Image.new("RGB", image.size, "grey")  # Both black and white lines show on it.
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return _encode(flat, "JPEG", MAX_BACKGROUND)


def _read(data: bytes, side: int) -> Image.Image:
    """Its first frame, upright, with nothing but the pixels."""
    require_size(len(data))
    try:
        with warnings.catch_warnings(action="ignore"):
            return _decode(data, side)
    except Refusal:
        raise
    except (Image.DecompressionBombError, MemoryError):
        raise Refusal(_TOO_LARGE) from None
    except UnidentifiedImageError:
        if data[4:8] == b"ftyp":
            kind = "That is a HEIC or AVIF picture, or a video."
            raise Refusal(f"{kind} {_WANTED} A screenshot of it will do.") from None
        raise Refusal(f"That file is not a picture that I can read. {_WANTED}") from None
    except Exception:  # Pillow's decoders raise many kinds.
        raise Refusal("That picture is damaged or cut short. Save it again.") from None


def _encode(image: Image.Image, format: str, most: int) -> bytes:
    quality = 85
    while True:
        stored = io.BytesIO()
        image.save(stored, format, quality=quality)
        if stored.tell() <= most:
            return stored.getvalue()
        if quality > 45:
            quality -= 20
        else:
            image.thumbnail((max(image.size) * 3 // 4,) * 2)


def _decode(data: bytes, side: int) -> Image.Image:
    image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    most = MAX_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
    if image.width * image.height > most * 1_000_000:
        raise Refusal(_TOO_LARGE)
    image.draft(None, (max(side, 2 * SIDE),) * 2)
    image.load()
    profile = image.info.get("icc_profile")
    with suppress(Exception):  # Damaged metadata does no harm to the pixels.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # Converting 16 bits would clip them to white.
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    if profile:  # Phones save wide colours, which look dull once their profile is dropped.
        with suppress(ImageCms.PyCMSError):
            standard = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(image, io.BytesIO(profile), standard, inPlace=True)
    return Image.frombytes(image.mode, image.size, image.tobytes())
