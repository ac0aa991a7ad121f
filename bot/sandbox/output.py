"""The two forms in which `play` reports what the bot posted."""

import json
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bot.sandbox.posts import Post
from bot.terminal import for_terminal
from bot.text import plural

_TIMESTAMP = re.compile(r"<t:(\d{1,11})(?::(\w))?>")
_UNITS = (("day", 86400, 2), ("hour", 3600, 1), ("minute", 60, 1))


def as_json(line: int, posts: list[Post]) -> str:
    messages = [
        {
            "private": post.private,
            "text": post.text,
            "pings": post.pings,
            "buttons": post.buttons,
            "files": _save_files(post),
            "offers": post.offers,
            "form": post.form,
        }
        | ({"alt_texts": post.alt_texts} if post.files else {})
        for post in posts
    ]
    return json.dumps({"line": line, "messages": messages})


def as_text(post: Post, here: str, now: datetime, colour: bool) -> str:
    notes = [f"in {post.place}"] if post.place != here else []
    if post.private:
        notes.append(f"only {post.reader} sees this")
    if post.pings:
        notes.append(f"pings {', '.join(post.pings)}")
    lines = [f"({'; '.join(notes)})"] if notes else []
    if post.message:  # Times are relative to its posting, which may be in the middle of a wait.
        now = datetime.fromisoformat(post.message.timestamp)
    text = _TIMESTAMP.sub(lambda found: _time(found, now), post.text)
    lines += for_terminal(text, colour).splitlines()
    lines += [_row_text(row) for row in post.message.components] if post.message else []
    lines += [f"{label}: ____" for label in post.form]
    lines += [f"File: {path}" for path in _save_files(post)]
    lines += [f"Alt text: {text}" for text in post.alt_texts if text]
    return "\n".join(f"  │ {line}".rstrip() for line in lines) + "\n"


def _row_text(row: dict[str, Any]) -> str:
    parts = []
    for part in row.get("components", []):
        if options := part.get("options"):
            parts += [f"▾ {part.get('placeholder', '')}:", *(f"[{o['label']}]" for o in options)]
        else:
            parts.append(part["label"] if part.get("disabled") else f"[{part['label']}]")
    return " ".join(parts)


def _time(found: re.Match[str], now: datetime) -> str:
    moment = datetime.fromtimestamp(int(found[1]), UTC)
    if found[2] != "R":
        return f"{moment:%Y-%m-%d %H:%M} UTC"
    seconds = (moment - now).total_seconds()
    for unit, length, least in _UNITS:
        if abs(seconds) + 1 >= length * least:
            span = plural(round(abs(seconds) / length), unit)
            return f"in {span}" if seconds > 0 else f"{span} ago"
    return "just now"


def _save_files(post: Post) -> list[str]:
    paths = []
    for name, data in post.files:
        path = Path(tempfile.mkdtemp(prefix="turnkeeper-")) / Path(name).name
        path.write_bytes(data)
        paths.append(str(path.resolve()))
    return paths
