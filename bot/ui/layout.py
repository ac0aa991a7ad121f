"""Fits a Reply into one Discord message. Whatever has to be cut comes along whole, as a file."""

import io
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.services.reply import Card, File, Reply, mention
from bot.text import clip, escape, plain

CONTENT = 2000
DESCRIPTION = 4096
EMBEDS = 5500  # Discord allows 6,000 with titles and footers.
COLOUR = discord.Colour(0x5B7FDE)

_CUT = "-# Shortened to fit. The attached file has it all."


@dataclass
class Layout:
    content: str = ""
    embeds: list[discord.Embed] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    pings: list[int] = field(default_factory=list)

    def arguments(self) -> dict[str, Any]:
        """Fresh for each attempt, since sending uses a file up."""
        users = [discord.Object(user) for user in self.pings]
        mentions = discord.AllowedMentions(everyone=False, roles=False, users=users)
        return {
            "content": self.content or None,
            "embeds": self.embeds,
            "allowed_mentions": mentions,
            "files": [
                discord.File(io.BytesIO(file.data), file.name, description=file.alt_text)
                for file in self.files
            ],
        }


def size(text: str) -> int:
    """In UTF-16 units, the stricter way to count."""
    return len(text.encode("utf-16", "replace")) // 2 - 1  # Less its byte order mark.


def lay_out(reply: Reply) -> Layout:
    layout = Layout(files=list(reply.files), pings=reply.pings)
    layout.content = "\n\n".join(filter(None, [reply.text, reply.closing]))
    card_lines = reply.card.lines if reply.card else []
    story: list[str] = []
    if size(layout.content) > CONTENT:
        layout.content, story = reply.closing, reply.text.split("\n")
    if size(layout.content) > CONTENT:
        layout.content = " ".join(map(mention, reply.pings))
        story += reply.closing.split("\n")
    card_room = max(EMBEDS // 2, EMBEDS - _total(story))
    shown_card = _squeeze(card_lines, card_room)
    shown_story = _latest(story, EMBEDS - _total(shown_card))
    layout.embeds = _embeds(shown_story)
    if reply.card is not None:
        layout.embeds += _card_embeds(reply.card, shown_card)
    overlong = any(size(line) > DESCRIPTION for line in [*story, *card_lines])
    if overlong or (shown_card, shown_story) != (card_lines, story):
        whole = plain("\n".join([*story, "", *card_lines]).strip())
        layout.files.append(File("in-full.txt", whole.encode()))
    return layout


def card_embeds(card: Card) -> list[discord.Embed]:
    return _card_embeds(card, _squeeze(card.lines, EMBEDS))


def _card_embeds(card: Card, lines: list[str]) -> list[discord.Embed]:
    embeds = _embeds(lines) or [discord.Embed(colour=COLOUR)]
    embeds[0].title = clip(escape(card.title), 200)
    if card.footer:
        embeds[-1].set_footer(text=clip(card.footer, 150))
    return embeds


def _embeds(lines: list[str]) -> list[discord.Embed]:
    pages: list[str] = []
    for line in "\n".join(lines).split("\n") if lines else []:
        if pages and size(pages[-1]) + size(line) < DESCRIPTION:
            pages[-1] += "\n" + line
        else:
            pages.append(_shorten(line, DESCRIPTION))
    return [discord.Embed(description=page, colour=COLOUR) for page in pages if page.strip()]


def _total(lines: list[str]) -> int:
    return sum(size(line) + 1 for line in lines)


def _shorten(line: str, room: int) -> str:
    while size(line) > room:
        line = clip(line, max(1, len(line) - max(1, (size(line) - room) // 2)))
    return line


def _squeeze(lines: list[str], room: int) -> list[str]:
    """Shortens the longest lines first, so that every seat keeps a place."""
    if _total(lines) <= room:
        return lines
    lines = lines[: room // 40]
    width, left = room, room
    for index, length in enumerate(sorted(map(size, lines))):
        width = left // (len(lines) - index) - 1
        if length > width:
            break
        left -= length + 1
    return [_shorten(line, width) for line in lines]


def _latest(lines: list[str], room: int) -> list[str]:
    if _total(lines) <= room:
        return lines
    kept: list[str] = []
    room -= size(_CUT) + 1
    for line in reversed(lines):
        if size(line) >= room:
            return [_CUT, *(reversed(kept) if kept else [_shorten(line, room - 1)])]
        kept.append(line)
        room -= size(line) + 1
    return lines
