"""A text file as any common editor saves it."""

import codecs

from bot.errors import Refusal
from bot.text import escape

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)


def decode_text(data: bytes, name: str) -> str:
    """Reads UTF-8, UTF-16, UTF-32 and Windows-1252, and makes the line ends uniform."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} of {escape(name)} is not UTF-8; save it as UTF-8.") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    if marked := next((code for marks, code in _MARKS if data.startswith(marks)), None):
        return marked
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    # One whole UTF-8 sequence shows that any stray byte beside it is damage, not Windows-1252.
    return "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
