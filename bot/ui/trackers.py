"""The pinned status of each encounter. A convenience: no failure here affects the fight."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.services.call import Services
from bot.services.reply import Receipt
from bot.services.timers import outbox
from bot.ui import maps
from bot.ui.layout import card_embeds, upload_of
from bot.ui.permissions import Channel, may_send
from bot.ui.places import find_channel
from bot.ui.posting import NOT_SENT

log = logging.getLogger(__name__)

UNKNOWN_MESSAGE = 10008
TOO_MANY_EDITS = 30046
HEADING = "📌 Tracker, kept up to date"


class Trackers:
    """Edits a tracker at most once every `interval` seconds, with the latest state."""

    def __init__(self, client: discord.Client, services: Services, interval: float) -> None:
        self._client = client
        self._services = services
        self._interval = interval
        self._pending: dict[int, Receipt] = {}
        self._editors: dict[int, asyncio.Task[None]] = {}
        self._pictures: dict[int, str] = {}
        """By encounter, the name of the picture last seen in its tracker."""

    async def update(self, receipt: Receipt | None) -> None:
        if not (receipt and receipt.tracker and self._client.get_guild(receipt.guild_id)):
            return
        if not self._interval:
            await self._apply(receipt)
            return
        key = receipt.encounter_id
        waiting = self._pending.get(key)
        if waiting is None or not receipt.versions or receipt.versions[-1:] > waiting.versions[-1:]:
            self._pending[key] = receipt
        if key not in self._editors:
            self._editors[key] = asyncio.create_task(self._edit_until_current(key))

    async def close(self) -> None:
        for editor in self._editors.values():
            editor.cancel()
        await asyncio.gather(*self._editors.values(), return_exceptions=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(3):
                await asyncio.gather(*map(self._apply, self._pending.values()))

    async def _edit_until_current(self, key: int) -> None:
        try:
            while receipt := self._pending.pop(key, None):
                await self._apply(receipt)
                await asyncio.sleep(self._interval)
        finally:
            del self._editors[key]

    async def _apply(self, receipt: Receipt) -> None:
        try:
            if channel := await find_channel(self._client, receipt.channel_id):
                await self._show(channel, receipt)
        except (*NOT_SENT, discord.ClientException) as error:
            log.info("The tracker in channel %d was not updated: %s", receipt.channel_id, error)
        except Exception:
            log.exception("The tracker in channel %d failed", receipt.channel_id)

    async def _show(self, channel: Channel, receipt: Receipt) -> None:
        assert receipt.tracker is not None
        services, embeds = self._services, card_embeds(receipt.tracker)
        held = channel.permissions_for(channel.guild.me)
        may_pin = held.pin_messages and held.embed_links and may_send(channel)
        picture = (
            await maps.load(services, receipt.map) if receipt.map and held.attach_files else None
        )
        message_id = receipt.tracker_id
        if message_id is None and may_pin:
            message_id = await outbox.tracker_of(services, receipt)
        if message_id is not None:
            message = channel.get_partial_message(message_id)
            try:
                await self._edit(message, embeds, picture, receipt)
            except discord.HTTPException as error:
                if error.code not in (UNKNOWN_MESSAGE, TOO_MANY_EDITS):
                    raise
                if (newer := await outbox.tracker_of(services, receipt)) != message_id:
                    await self._show(channel, replace(receipt, tracker_id=newer))
                    return
                with suppress(discord.HTTPException):
                    await message.delete()
                await outbox.set_tracker(services, receipt, None)
            else:
                if receipt.final:
                    await outbox.set_tracker(services, receipt, None)
                    await message.unpin()
                return
        if may_pin and not receipt.final:
            posted = await channel.send(HEADING, embeds=embeds, silent=True)
            await outbox.set_tracker(services, receipt, posted.id)
            await posted.pin()
            if picture:
                await self._edit(posted, embeds, picture, receipt)

    async def _edit(
        self,
        message: discord.PartialMessage,
        embeds: list[discord.Embed],
        picture: maps.Picture | None,
        receipt: Receipt,
    ) -> None:
        """Uploads only a picture that differs. After a restart, the message says which it has."""
        wanted = picture.name if picture else ""
        shown = self._pictures.pop(receipt.encounter_id, wanted)
        if shown == wanted:
            edited = await message.edit(embeds=embeds)
            shown = "".join(each.filename for each in edited.attachments)
        if shown != wanted:
            file = await picture.draw(receipt.guild_id) if picture else None
            try:
                await message.edit(embeds=embeds, attachments=[upload_of(file)] if file else [])
            except discord.Forbidden:  # A server can bar uploads in ways that no permission shows.
                await message.edit(embeds=embeds, attachments=[])
        if wanted:
            self._pictures[receipt.encounter_id] = wanted
