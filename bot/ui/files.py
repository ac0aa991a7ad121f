"""Commands that take a file or give one. A worker reads or writes it."""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.errors import Refusal
from bot.parsing import Limits
from bot.services import in_worker
from bot.services.call import Caller
from bot.services.characters import portraits
from bot.services.files import campaigns as campaign_files
from bot.services.play import maps
from bot.services.reply import Reply
from bot.ui import readable
from bot.ui.client import Interaction
from bot.ui.posting import NOT_SENT
from bot.ui.responding import handle, run_write

ADULT = "For a game that is for adults: confirm that its characters are adults"
MAX_UPLOAD = 25 << 20
"""Whatever a boosted server allows, since a file passes through the bot's memory."""


def upload_limit(interaction: Interaction) -> int:
    return min(interaction.filesize_limit, MAX_UPLOAD)


async def run_in_worker(
    interaction: Interaction, use_case: Callable[..., Awaitable[Reply]], **options: object
) -> None:
    """Run a use case that only reads, in a worker."""
    services, job = interaction.client.services, partial(use_case, **options)
    await _handle(interaction, lambda caller: in_worker.read(services, caller, job))


async def receive(
    importer: Callable[..., Awaitable[Reply]],
    limits: Limits,
    interaction: Interaction,
    file: discord.Attachment,
    **options: object,
) -> None:
    async def work(caller: Caller) -> Reply:
        try:
            limits.require_size(file.size)
            data = await _download(file)
            return await importer(interaction.client.services, caller, data, **options)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n-# {limits.refused}") from None

    await _handle(interaction, work)


async def portrait(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    name: str | None = None,
    remove: bool = False,
) -> None:
    if file is None or remove:
        await run_write(interaction, portraits.show, name, remove)
        return
    services, download = interaction.client.services, partial(_download, file)
    await _handle(interaction, lambda c: portraits.upload(services, c, name, file.size, download))


async def set_map(
    interaction: Interaction,
    size: str,
    image: discord.Attachment | None = None,
    enforce: bool | None = None,
    remove_image: bool = False,
) -> None:
    if image is None:
        await run_write(interaction, maps.set_up, size, enforce, remove_image)
        return
    services, file = interaction.client.services, (image.size, partial(_download, image))
    await _handle(interaction, lambda caller: maps.upload(services, caller, size, enforce, *file))


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except NOT_SENT:
        raise Refusal("Discord did not hand me that file. Attach it again.") from None


async def export_campaign(interaction: Interaction) -> None:
    async def work(caller: Caller) -> Reply:
        services, room = interaction.client.services, upload_limit(interaction)
        ids = await services.read(caller, campaign_files.played_in)
        channels = await readable.among(interaction, ids)
        audiences = {
            id: await readable.audience(interaction, id) for id in ids if channels[id] is not False
        }
        export = partial(
            campaign_files.export_campaign, readable=channels, room=room, audiences=audiences
        )
        return await in_worker.read(services, caller, export)

    await _handle(interaction, work)


async def _handle(interaction: Interaction, work: Callable[[Caller], Awaitable[Reply]]) -> None:
    async def with_worker_reserved(caller: Caller) -> Reply:
        with interaction.client.services.workers.place_for(interaction.user.id):
            return await work(caller)

    await handle(interaction, with_worker_reserved)
