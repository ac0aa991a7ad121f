"""The story as one web page, which runs nothing and fetches nothing."""

import math
import time
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from html import escape
from importlib.resources import files

from bot.services.story.markdown import to_html
from bot.storage import story
from bot.storage.story import Passage

MAX_BYTES = 8 << 20
_FRAME = 2000
"""Bytes for all but the style and the passages."""
_TRIMMINGS = 250
"""Bytes for a passage's date and its portrait's place."""

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<h1 dir="auto">{title}</h1>
<p class="note">{note}</p>
{contents}
<main>
{body}
</main>
</body>
</html>
"""


@dataclass
class Page:
    data: bytes
    is_cut: bool
    """The oldest passages, or the oldest fights' transcripts, are left out."""


class _Allowance:
    def __init__(self, room: int, until: float) -> None:
        self.room, self.until = room, until

    @property
    def has_time(self) -> bool:
        return time.process_time() < self.until

    def take(self, html: str, more: int = 0) -> bool:
        size = len(html.encode()) + more
        fits = size <= self.room and self.has_time
        self.room -= size if fits else 0
        return fits


def build(
    title: str,
    told: list[Passage],
    transcripts: Mapping[int, list[str]],
    portraits: Mapping[int, bytes],
    room: int,
    is_cut: bool = False,
    until: float = math.inf,
) -> Page:
    """Transcripts are by the id of a fight's summary, and portraits are WebPs by character id.

    The room goes to the passages, then to portraits, then to transcripts, the newest first.
    So does the processor's time, up to `until`.
    """
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    left = _Allowance(min(room, MAX_BYTES) - len(style) - _FRAME, until)
    kept: list[tuple[Passage, str]] = []
    for passage in reversed(told):
        html = _content(passage)
        if not left.take(html * (2 if passage.kind == story.SCENE else 1), _TRIMMINGS):
            is_cut = True
            break
        kept.append((passage, html))
    drawn = set()
    for id in dict.fromkeys(passage.data.get("character") for passage, _ in kept):
        if id is not None and id in portraits:
            url = f"data:image/webp;base64,{b64encode(portraits[id]).decode()}"
            if left.take(rule := f".p{id}{{background-image:url({url})}}\n"):
                style += rule
                drawn.add(id)
    folds = {}
    for passage, _ in kept:
        if passage.kind == story.FIGHT and not passage.imported:
            folds[passage.id] = _fold(transcripts.get(passage.id), left)
    note = "Dates are in UTC."
    if is_cut:
        note += " The story is too long for one page, so its beginning is left out."
    contents, body = _lay_out(kept[::-1], drawn, folds)
    digest = b64encode(sha256(style.encode()).digest()).decode()
    parts = {"title": escape(title), "note": note, "contents": contents, "body": body}
    html = _PAGE.format(digest=digest, style=style, **parts)
    return Page(html.encode(), is_cut or None in folds.values())


def _content(passage: Passage) -> str:
    if passage.kind == story.SCENE:
        return escape(passage.text)
    if passage.kind != story.POST:
        return to_html(passage.text)
    rolls = "".join(map(to_html, passage.rolls))
    note = f'<div class="note">{to_html(passage.note)}</div>' if passage.note else ""
    return (
        f"<bdi>{escape(passage.speaker or 'Someone')}</bdi></header>\n{note}"
        f'<div class="words">{to_html(passage.shown)}</div>'
    ) + (f'<div class="record">{rolls}</div>' if rolls else "")


def _fold(steps: list[str] | None, left: _Allowance) -> str | None:
    """None if it does not fit."""
    if steps is None or sum(map(len, steps)) > left.room:
        return None
    parts = "".join(to_html(step) for step in steps if left.has_time)
    html = f"<details><summary>The whole fight</summary>\n{parts}</details>" if steps else ""
    return html if left.take(html) else None


def _lay_out(
    kept: list[tuple[Passage, str]], drawn: set[int], folds: Mapping[int, str | None]
) -> tuple[str, str]:
    """The list of contents, and the story."""
    scenes: list[str] = []
    parts, last_day = [], None
    for passage, html in kept:
        day = datetime.fromtimestamp(passage.at, UTC).date()
        dated = [f'<p class="day">{day.day} {day:%B %Y}</p>'] if day != last_day else []
        last_day = day
        notes = ["🔒 Secret"] * (passage.readers is not None)
        notes += ["Imported, not verified"] * passage.imported
        note = f'<p class="note">{" · ".join(notes)}</p>' if notes else ""
        if passage.kind == story.SCENE:
            anchor = f"scene-{len(scenes) + 1}"
            scenes.append(f'<li><a href="#{anchor}">{html}</a></li>')
            parts += [f'<h2 id="{anchor}" dir="auto">{html}</h2>{note}', *dated]
            continue
        if passage.kind == story.POST:
            id = passage.data.get("character")
            face = f'<span class="portrait p{id}"></span>' if id in drawn else ""
            html = f"<header>{face}{html}"
        else:
            is_fight = passage.kind == story.FIGHT and not passage.imported
            fold = folds[passage.id] if is_fight else ""
            fold = '<p class="note">Its transcript did not fit.</p>' if fold is None else fold
            html = f'<div class="record">{html}{fold}</div>'
        opening = '<article class="imported">' if passage.imported else "<article>"
        parts += [*dated, f"{opening}{note}{html}</article>"]
    contents = f'<nav aria-label="Scenes"><ol>{"".join(scenes)}</ol></nav>' if scenes else ""
    return contents, "\n".join(parts) or "<p>Nothing has been told yet.</p>"
