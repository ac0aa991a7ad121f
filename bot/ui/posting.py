"""Sends a Reply, and handles each way in which sending can fail."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

import aiohttp
import discord
from discord import Interaction

from bot.services.call import NO_SERVER, Caller, Place, Services
from bot.services.reply import Dialog, Receipt, Reply, mention
from bot.services.timers import outbox
from bot.ui.controls import modal_of
from bot.ui.layout import PORTRAIT, arguments_of

log = logging.getLogger(__name__)

UNKNOWN_CHANNEL = 10003
ALREADY_ANSWERED = 40060
NO_PERMISSION = (50001, 50013)
THREAD_LOCKED = 160005
AUTOMOD = 200000
NOT_SENT = (discord.HTTPException, aiohttp.ClientError, OSError)

THINKING = "thinking"
"""In an interaction's `extras` while a deferred response waits for its text."""


def code_of(error: BaseException) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


async def deliver(
    services: Services, interaction: Interaction, caller: Caller, reply: Reply
) -> None:
    """Answer a command whose work is committed. Nothing here may run that work again."""
    if not reply.private:
        services.on_reply(reply)
    if reply.dialog is not None:
        await _open_form(interaction, reply.dialog)
    elif reply.private:
        await tell_privately(interaction, reply)
    elif reply.replaces is not None:
        await _edit(interaction, caller.place, reply, reply.replaces)
    elif reply.apart or interaction.response.is_done():
        if not interaction.response.is_done():
            await defer(interaction)
        await _deliver_late(services, interaction, caller, reply)
    else:
        try:
            await _answer(interaction, reply, private=False)
        except NOT_SENT as error:
            log.warning("A reply failed (%s), so it goes to the channel instead", error)
            allowed = _without_user_text(reply) if code_of(error) == AUTOMOD else reply
            await _deliver_late(services, interaction, caller, allowed)
        else:
            await _posted(services, reply.receipt)
    if reply.then is not None:
        services.on_reply(reply.then)
        with suppress(*NOT_SENT):  # The timer posts it instead.
            await interaction.followup.send(**arguments_of(reply.then))
            await _posted(services, reply.then.receipt)
    if reply.whisper is not None:
        await tell_privately(interaction, reply.whisper)


async def _edit(interaction: Interaction, place: Place, reply: Reply, message_id: int) -> None:
    arguments = arguments_of(reply)
    arguments.setdefault("view", None)
    arguments["attachments"] = arguments.pop("files")
    tapped = interaction.message is not None and interaction.message.id == message_id
    try:
        if tapped and not interaction.response.is_done():  # This way needs no permission.
            await interaction.response.edit_message(**arguments)
            return
        if not interaction.response.is_done():
            await defer(interaction)
        channel = interaction.client.get_partial_messageable(place.channel_id)
        await channel.get_partial_message(message_id).edit(**arguments)
        outcome = "Done."
    except NOT_SENT as error:
        log.warning("A post could not be edited: %s", error)
        outcome = "It is stored, but Discord did not let me change the message. Try again."
    await tell_privately(interaction, Reply(outcome))


async def _open_form(interaction: Interaction, dialog: Dialog) -> None:
    if interaction.response.is_done():  # Discord takes a form only as the first response.
        await tell_privately(interaction, Reply("I was too slow to open the form. Try again."))
        return
    with suppress(*NOT_SENT):
        await interaction.response.send_modal(modal_of(dialog))


async def defer(interaction: Interaction, private: bool = True) -> None:
    with suppress(*NOT_SENT):
        await interaction.response.defer(ephemeral=private, thinking=True)
        interaction.extras[THINKING] = True


async def tell_privately(interaction: Interaction, reply: Reply) -> None:
    try:
        await _answer(interaction, reply, private=True)
    except NOT_SENT as error:
        log.warning("A private reply could not be sent: %s", error)


async def _answer(interaction: Interaction, reply: Reply, private: bool) -> None:
    """Send by whichever way the interaction has left: its response, an edit, or a follow-up."""
    arguments = arguments_of(reply)
    # An upload counts towards the 3 seconds. But a public defer would silence pings, and a whisper
    # could end up in it; if such a reply is late, it goes to the channel.
    may_defer = private or not (reply.pings or reply.whisper)
    uploads = any(file.filename != PORTRAIT for file in arguments["files"])  # That one is tiny.
    if uploads and may_defer and not interaction.response.is_done():
        await defer(interaction, private)
    if interaction.extras.get(THINKING):
        arguments["attachments"] = arguments.pop("files")
        await interaction.edit_original_response(**arguments)
        interaction.extras[THINKING] = False
        return
    if not interaction.response.is_done():
        try:
            if reply.panel and interaction.message and interaction.message.flags.ephemeral:
                arguments["attachments"] = arguments.pop("files")
                arguments.setdefault("view", None)
                await interaction.response.edit_message(**arguments)
            else:
                await interaction.response.send_message(**arguments, ephemeral=private)
            return
        except discord.HTTPException as error:
            # Already answered: an earlier response that seemed to fail got through.
            if not private or error.code != ALREADY_ANSWERED:
                raise
    await interaction.followup.send(**arguments_of(reply), ephemeral=private)


async def _deliver_late(
    services: Services, interaction: Interaction, caller: Caller, reply: Reply
) -> None:
    """A deferred reply would notify nobody, so the result is a message of its own."""
    place = caller.place
    if place.guild_id == NO_SERVER or caller.posting_warning:
        # A follow-up needs no place in the channel, but the defer must be resolved before it.
        await tell_privately(interaction, Reply("Done."))
        with suppress(*NOT_SENT):
            await interaction.followup.send(**arguments_of(reply))
            return await _posted(services, reply.receipt)
    if place.guild_id == NO_SERVER:
        return
    nonce = None if reply.receipt else str(interaction.id)
    if await post(services, interaction.client, place, reply, nonce):
        await tell_privately(interaction, Reply("Done."))
    else:
        note = "-# It is done, but I could not post it in the channel, so only you see this."
        await tell_privately(interaction, replace(reply, text=f"{reply.text}\n{note}", pings=[]))


async def post(
    services: Services, client: discord.Client, place: Place, reply: Reply, nonce: str | None = None
) -> bool:
    """Send an ordinary message. Sending also reopens an archived thread."""
    receipt = reply.receipt
    if receipt is not None and receipt.versions:
        nonce = f"{receipt.encounter_id}-{receipt.versions[-1]}"
    services.on_reply(reply)
    target = client.get_partial_messageable(place.channel_id)
    try:
        try:
            await target.send(**arguments_of(reply), nonce=nonce)  # type: ignore[arg-type]
        except discord.HTTPException as error:
            if error.code != AUTOMOD:
                raise
            await target.send(**arguments_of(_without_user_text(reply)))
    except NOT_SENT as error:
        log.warning("A post to channel %d failed: %s", place.channel_id, error)
        if receipt is not None:
            await note_failure(services, place, receipt.encounter_id, error)
        return False
    await _posted(services, receipt)
    return True


async def note_failure(
    services: Services, place: Place, encounter_id: int, error: Exception
) -> None:
    code, write = code_of(error), partial(services.write, Caller(place))
    if code == UNKNOWN_CHANNEL:
        await write(outbox.channel_deleted)
    if code in NO_PERMISSION:
        await write(lambda call: outbox.hold(call, encounter_id, outbox.FORBIDDEN))
    elif code in (UNKNOWN_CHANNEL, THREAD_LOCKED, AUTOMOD):
        await write(lambda call: outbox.hold(call, encounter_id, outbox.CANNOT_POST))
    else:
        await write(lambda call: outbox.defer(call, encounter_id))


async def _posted(services: Services, receipt: Receipt | None) -> None:
    if receipt is not None:
        await outbox.mark_posted(services, receipt)


def _without_user_text(reply: Reply) -> Reply:
    """What is left to post when AutoMod objects to something that a user wrote."""
    text = "AutoMod blocked my message, but the action stands."
    if reply.receipt is not None:
        text += " `/encounter recap` shows what happened."
    awaited = " ".join(map(mention, reply.pings))
    closing = f"⏳ {awaited}: you are awaited." if awaited else ""
    return Reply(text, closing=closing, pings=reply.pings, receipt=reply.receipt)
