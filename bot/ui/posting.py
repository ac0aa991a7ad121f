"""Getting a Reply out, and what to do about each way that can fail."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.services import delivery
from bot.services.call import NO_SERVER, Caller, Place
from bot.services.reply import Button, Receipt, Reply, mention
from bot.text import clip
from bot.ui.client import Client, Interaction
from bot.ui.layout import lay_out
from bot.ui.places import missing_permission

log = logging.getLogger(__name__)

UNKNOWN_CHANNEL = 10003
ALREADY_ANSWERED = 40060
NO_PERMISSION = (50001, 50013)
THREAD_LOCKED = 160005
AUTOMOD = 200000
NOT_SENT = (discord.HTTPException, aiohttp.ClientError, OSError)

MAX_BUTTONS = 25
BUTTON_ID = r"tk:(?P<verb>[a-z]+):(?P<argument>.*)"


def code_of(error: BaseException) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def view_of(buttons: list[Button]) -> discord.ui.View:
    """Only draws the buttons: presses reach `bot.ui.buttons` by their ids, even after a restart."""
    view = discord.ui.View(timeout=None)
    for button in buttons[:MAX_BUTTONS]:
        style = discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary
        custom_id = f"tk:{button.verb}:{button.argument}"
        view.add_item(
            discord.ui.Button(label=clip(button.label, 80), style=style, custom_id=custom_id)
        )
    view.stop()  # Or discord.py would keep one in memory for every message ever sent.
    return view


def arguments_of(reply: Reply) -> dict[str, Any]:
    arguments = lay_out(reply).arguments()
    return arguments | {"view": view_of(reply.buttons)} if reply.buttons else arguments


async def deliver(interaction: Interaction, place: Place, reply: Reply) -> None:
    """Answer a command whose work is committed. Nothing here may run that work again."""
    if reply.private:
        await tell_privately(interaction, reply)
    elif interaction.response.is_done():
        await _deliver_late(interaction, place, reply)
    else:
        try:
            await interaction.response.send_message(**arguments_of(reply))
        except NOT_SENT as error:
            log.warning("A reply failed (%s), so it goes to the channel instead", error)
            blocked = code_of(error) == AUTOMOD
            await _deliver_late(interaction, place, _wordless(reply) if blocked else reply)
        else:
            await _posted(interaction.client, reply.receipt)
    if reply.whisper is not None:
        await tell_privately(interaction, reply.whisper)
    if reply.receipt is not None and not reply.private:
        await interaction.client.trackers.update(reply.receipt)


async def tell_privately(interaction: Interaction, reply: Reply) -> None:
    try:
        if interaction.response.is_done() or not await _answer_privately(interaction, reply):
            await interaction.followup.send(**arguments_of(reply), ephemeral=True)
    except NOT_SENT as error:
        log.warning("A private reply could not be sent: %s", error)


async def _answer_privately(interaction: Interaction, reply: Reply) -> bool:
    """False if an earlier answer, which seemed to fail, had got through."""
    try:
        await interaction.response.send_message(**arguments_of(reply), ephemeral=True)
    except discord.HTTPException as error:
        if error.code != ALREADY_ANSWERED:
            raise
        return False
    return True


async def _deliver_late(interaction: Interaction, place: Place, reply: Reply) -> None:
    """A deferred reply would notify nobody, so the result is a message of its own."""
    client = interaction.client
    if place.guild_id == NO_SERVER:
        # The bot has no place in this channel, and the first follow-up is as private as the defer.
        await tell_privately(interaction, Reply("Done."))
        with suppress(*NOT_SENT):
            await interaction.followup.send(**arguments_of(reply))
        return
    nonce = None if reply.receipt else str(interaction.id)
    if await post(client, place, reply, interaction.channel, nonce):
        await tell_privately(interaction, Reply("Done."))
    else:
        note = "-# It is done, but I could not post it in the channel, so only you see this."
        await tell_privately(interaction, replace(reply, text=f"{reply.text}\n{note}", pings=[]))


async def post(
    client: Client, place: Place, reply: Reply, channel: object, nonce: str | None = None
) -> bool:
    """Send an ordinary message. Sending also reopens an archived thread."""
    receipt = reply.receipt
    if receipt is not None and receipt.versions:
        nonce = f"{receipt.encounter_id}-{receipt.versions[-1]}"
    target = client.get_partial_messageable(place.channel_id)
    try:
        try:
            await target.send(**arguments_of(reply), nonce=nonce)  # type: ignore[arg-type]
        except discord.HTTPException as error:
            if error.code != AUTOMOD:
                raise
            await target.send(**arguments_of(_wordless(reply)))
    except NOT_SENT as error:
        log.warning("A post to channel %d failed: %s", place.channel_id, error)
        if receipt is not None:
            await note_failure(client, place, receipt.encounter_id, error, channel)
        return False
    await _posted(client, receipt)
    return True


async def note_failure(
    client: Client, place: Place, encounter_id: int, error: BaseException, channel: object
) -> None:
    code, write = code_of(error), partial(client.services.write, Caller(place))
    if code == UNKNOWN_CHANNEL:
        await write(delivery.channel_deleted)
    if code in NO_PERMISSION:
        await write(lambda call: delivery.hold(call, encounter_id, missing_permission(channel)))
    elif code in (UNKNOWN_CHANNEL, THREAD_LOCKED, AUTOMOD):
        await write(lambda call: delivery.hold(call, encounter_id, delivery.CANNOT_POST))
    else:
        await write(lambda call: delivery.defer(call, encounter_id))


async def _posted(client: Client, receipt: Receipt | None) -> None:
    if receipt is not None:
        await delivery.mark_posted(client.services, receipt)


def _wordless(reply: Reply) -> Reply:
    """With none of the users' words, one of which AutoMod objected to."""
    text = "AutoMod blocked my message, but the action stands."
    if reply.receipt is not None:
        text += " `/encounter recap` shows what happened."
    awaited = " ".join(map(mention, reply.pings))
    closing = f"⏳ {awaited}: you are awaited." if awaited else ""
    return Reply(text, closing=closing, pings=reply.pings, receipt=reply.receipt)
