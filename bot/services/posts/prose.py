"""An author's own Markdown: checking it, finding its spoilers, and quoting it in a log."""

import re

from bot.errors import Refusal
from bot.text import SPOILER, bold, one_line, size, without_pings

MAX_TEXT = 4000

_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# These could reach past the end of a quotation: code, HTML in a transcript, a stray spoiler.
_REACHING = re.compile(r"(\\[^|])|[`|]|<(?!a?:\w+:\d+>|https?://[^\s<>]+>)")


def checked(typed: str) -> str:
    text = _UNSAFE.sub("", "\n".join(typed.splitlines())).strip()
    if not one_line(text).strip("\u200c\u200d "):
        raise Refusal("The text is empty. Type at least one visible character.")
    if size(text) > MAX_TEXT:
        raise Refusal(f"The text has {size(text):,} characters; the limit is {MAX_TEXT:,}.")
    return text


def is_spoiled(text: str, start: int, end: int) -> bool:
    return any(found.start() < end and start < found.end() for found in SPOILER.finditer(text))


def quotation(speaker: str, text: str) -> str:
    """Every line is quoted, so none can pass for the bot's, and each closes its own spoilers."""
    parts = [_REACHING.sub(lambda m: m[1] or f"\\{m[0]}", each) for each in SPOILER.split(text)]
    for index in range(1, len(parts), 2):
        lines = parts[index].split("\n")
        parts[index] = "\n".join(f"||{line}||" if line.strip() else "" for line in lines)
    lines = f"{bold(speaker)}: {without_pings(''.join(parts))}".split("\n")
    return "\n".join(f"> {line}" for line in lines if line.strip())
