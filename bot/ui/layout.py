"""Fits a Reply into one Discord message. Text that is cut is attached in full, as a file."""

import io
from typing import Any, NamedTuple

import discord

from bot.services.reply import Card, File, Frame, Reply, mention
from bot.text import clip, escape, plain, size
from bot.ui.controls import view_of

CONTENT = 2000
DESCRIPTION = 4096
EMBEDS = 5500  # Discord allows 6,000 with titles and footers.
COLOUR = discord.Colour(0x5B7FDE)
FRAME_COLOUR = discord.Colour(0xC9A24B)
PORTRAIT = "portrait.webp"

_CUT = "-# Shortened to fit. The attached file has it all."


class Layout(NamedTuple):
    content: str
    embeds: list[discord.Embed]
    files: list[File]


def arguments_of(reply: Reply) -> dict[str, Any]:
    """For one attempt to send it, since sending uses a file up."""
    content, embeds, files = lay_out(reply)
    users = [discord.Object(user) for user in reply.pings]
    arguments = {
        "content": content or None,
        "embeds": embeds,
        "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=users),
        "files": [*map(upload_of, files)],
    }
    view = view_of(reply)
    return arguments | {"view": view} if view else arguments


def upload_of(file: File) -> discord.File:
    return discord.File(io.BytesIO(file.data), file.name, description=file.alt_text)


def lay_out(reply: Reply) -> Layout:
    content, embeds, files = _fit(reply)
    if reply.frame is not None:
        embeds.insert(0, _frame_embed(reply.frame))
    if reply.portrait is not None and embeds:
        titled = next((each for each in embeds if each.author or each.title), embeds[0])
        titled.set_thumbnail(url=f"attachment://{PORTRAIT}")
        files = [*files, File(PORTRAIT, reply.portrait, "Portrait")]
    return Layout(content, embeds, files)


def _frame_embed(frame: Frame) -> discord.Embed:
    embed = discord.Embed(description=_shorten(frame.text, DESCRIPTION), colour=FRAME_COLOUR)
    embed.set_author(name=frame.name)
    return embed.set_footer(text=frame.footer) if frame.footer else embed


def _fit(reply: Reply) -> Layout:
    content = "\n".join(filter(None, [reply.closing, reply.text]))
    card_lines = reply.card.lines if reply.card else []
    story: list[str] = []
    if size(content) > CONTENT:
        content, story = reply.closing, reply.text.split("\n")
    if size(content) > CONTENT:
        content = " ".join(map(mention, reply.pings))
        story += reply.closing.split("\n")
    card_room = max(EMBEDS // 2, EMBEDS - _total(story))
    shown_card = _squeeze(card_lines, card_room)
    shown_story = _latest(story, EMBEDS - _total(shown_card))
    embeds = _embeds(shown_story)
    if reply.card is not None:
        embeds += _card_embeds(reply.card, shown_card)
    overlong = any(size(line) > DESCRIPTION for line in [*story, *card_lines])
    if overlong or (shown_card, shown_story) != (card_lines, story):
        whole = plain("\n".join([*story, "", *card_lines]).strip())
        return Layout(content, embeds, [*reply.files, File("in-full.txt", whole.encode())])
    return Layout(content, embeds, reply.files)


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
