"""Commands that take a file or give one. Discord is never waited for inside a transaction."""

from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

import discord

from bot.errors import Refusal
from bot.services import campaign_files
from bot.services.call import Caller, Services
from bot.services.documents import Limits
from bot.services.reply import Reply
from bot.ui import readable
from bot.ui.client import Interaction
from bot.ui.posting import NOT_SENT
from bot.ui.responding import handle

P = ParamSpec("P")

ADULT = "For a game that is for adults: confirm that its characters are adults"


async def receive(
    interaction: Interaction,
    file: discord.Attachment,
    limits: Limits,
    importer: Callable[Concatenate[Services, Caller, bytes, P], Awaitable[Reply]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    async def work(caller: Caller) -> Reply:
        try:
            limits.require_size(file.size)
            data = await _download(file)
            return await importer(interaction.client.services, caller, data, *args, **kwargs)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n-# Nothing was imported. `/help files` has more.") from None

    await handle(interaction, work)


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except NOT_SENT:
        raise Refusal("Discord did not hand me that file. Attach it again.") from None


async def export_campaign(interaction: Interaction) -> None:
    async def work(caller: Caller) -> Reply:
        read, room = interaction.client.services.read, interaction.filesize_limit
        channels = await readable.among(interaction, await read(caller, campaign_files.fought_in))
        return await read(caller, lambda call: campaign_files.export_campaign(call, channels, room))

    await handle(interaction, work)
