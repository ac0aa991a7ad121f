"""The bot's messages as a user sees them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import discord
from simcord.backend.models import Message
from simcord.components import component_mentions, walk_components

from bot.sandbox.world import World


@dataclass(frozen=True)
class Post:
    """One message. `text` is its content and embeds in Markdown, with mentions as `@name`."""

    place: str
    text: str
    private: bool = False
    reader: str | None = None
    pings: tuple[str, ...] = ()
    buttons: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    message: Message | None = None
    offers: dict[str, list[str]] = field(default_factory=dict)
    form: tuple[str, ...] = ()
    alt_texts: tuple[str, ...] = ()
    """One for each file, empty where it has none."""


def read_post(world: World, message: Message, arrived: Message | None = None) -> Post:
    """`arrived` is the message as first posted, which alone decides who was notified."""
    reader = _only_reader(world, message)
    parts: list[str | None] = [message.content, component_mentions(message.components)]
    parts += [part for embed in message.embeds for part in _embed_parts(embed)]
    return Post(
        place=world.place_name(message.channel_id),
        text=world.with_names("\n".join(filter(None, parts))),
        private=reader is not None,
        reader=reader,
        pings=_pings(world, arrived) if arrived and not reader else (),
        buttons=tuple(label for label, _, _ in controls(message)),
        files=tuple(
            (file["filename"], world.backend.cdn.get(file["url"]) or b"")
            for file in message.attachments
        ),
        message=replace(message),
        alt_texts=tuple(file.get("description") or "" for file in message.attachments),
    )


def controls(message: Message) -> Iterator[tuple[str, str, str | None]]:
    """The label, custom id and, in a select menu, the value of all that can be pressed."""
    for part in walk_components(message.components):
        if part.get("disabled") or not part.get("custom_id"):
            continue
        if part["type"] == discord.ComponentType.button.value:
            yield part.get("label") or part["emoji"]["name"], part["custom_id"], None
        for option in part.get("options") or []:
            yield option["label"], part["custom_id"], option["value"]


def _embed_parts(embed: dict[str, Any]) -> Iterator[str | None]:
    yield embed.get("author", {}).get("name")
    yield embed.get("title")
    yield embed.get("description")
    for each in embed.get("fields", []):
        yield each["name"].strip("\u200b")
        yield each["value"]
    yield embed.get("footer", {}).get("text")


def _only_reader(world: World, message: Message) -> str | None:
    if message.is_ephemeral and message.interaction_metadata:
        return world.name_of(int(message.interaction_metadata["user"]["id"]))
    recipients = world.backend.channels[message.channel_id].recipient_ids
    return world.name_of(recipients[0]) if recipients else None


def _pings(world: World, message: Message) -> tuple[str, ...]:
    if message.flags & discord.MessageFlags.suppress_notifications.flag:
        return ()
    names = map(world.name_of, [*message.ping_user_ids, *message.ping_role_ids])
    return (*names, "everyone") if message.mention_everyone else tuple(names)
