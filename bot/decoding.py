"""A text file as any common editor saves it."""

import math

from charset_normalizer import from_bytes

from bot.errors import Refusal
from bot.text import escape


def decode_text(data: bytes, name: str) -> str:
    """Reads UTF-8, UTF-16, UTF-32 and Windows-1252, and makes the line ends uniform."""
    # Left to choose among these, the library misreads short texts without an error.
    if b"\0" in data[:2]:
        unmarked = "utf_16_be" if data[0] == 0 else "utf_16_le"
    else:  # One whole UTF-8 sequence shows that a stray byte is damage, not Windows-1252.
        unmarked = "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf_8"
    # No threshold, because dice notation looks like noise.
    text = from_bytes(data, cp_isolation=["utf_16", "utf_32", unmarked], threshold=math.inf).best()
    if text is None:
        line = data.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        raise Refusal(f"Line {line} of {escape(name)} is not UTF-8; save it as UTF-8.")
    return str(text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
