"""`turnkeeper check --channel`: does in one channel what reminders and trackers do."""

import io
from collections.abc import Awaitable
from typing import TypeVar

import discord

from bot.operating.connection import answer_in

T = TypeVar("T")

TEXT = "A trial message from `turnkeeper check`. It is deleted in a moment."

_MISSING_PERMISSIONS = 50013
_CURES = {
    10003: "Copy the channel's id again, with Developer Mode on.",
    30003: "Unpin something: the channel's pins are full.",
    50001: "Add the bot with the link from `turnkeeper invite`, and give it View Channel there. "
    "In a private thread, mention it once.",
    160005: "Unlock the thread.",
    200000: "Exempt the bot from the AutoMod rule that blocked it.",
}


async def try_channel(client: discord.Client, channel_id: int) -> list[str]:
    """Gives a sentence for each thing that failed."""
    problems: list[str] = []

    async def step(what: str, permission: str, request: Awaitable[T]) -> T | None:
        try:
            result = await request
        except discord.HTTPException as error:
            cures = _CURES | {_MISSING_PERMISSIONS: f"Give the bot {permission} there."}
            cure = cures.get(error.code, "")
            problems.append(f"The bot cannot {what}: {answer_in(error)}. {cure}".strip())
            return None
        print(f"Channel: the bot can {what}.", flush=True)
        return result

    channel = await step("see the channel", "View Channel", client.fetch_channel(channel_id))
    if channel is None:
        return problems
    if not isinstance(channel, discord.abc.Messageable):
        return ["That channel takes no messages: name a text channel, a thread or a forum's post."]
    sending = "Send Messages in Threads" if isinstance(channel, discord.Thread) else "Send Messages"
    buttons = discord.ui.View()
    for label in ("Attack", "Pass"):
        buttons.add_item(discord.ui.Button(label=label, disabled=True))
    message = await step("post with buttons", sending, channel.send(TEXT, view=buttons))
    if message is None:
        return problems
    try:
        card = discord.Embed(description="A trial card.")
        edited = await step("edit its message", "Embed Links", message.edit(embed=card))
        if edited is not None and not edited.embeds:
            problems.append("Discord dropped the message's card. Give the bot Embed Links there.")
        file = discord.File(io.BytesIO(b"A trial file.\n"), "trial.txt")
        await step("attach a file", "Attach Files", message.add_files(file))
        await step("pin its message", "Pin Messages", message.pin())
    finally:
        await step("delete its message", "View Channel", message.delete())
    return problems
