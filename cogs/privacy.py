"""`/privacy`."""

from functools import partial

from discord.app_commands import Group

from bot.services.privacy import deleting, exporting
from bot.ui.client import Interaction
from bot.ui.files import run_in_worker
from bot.ui.responding import handle, run_write
from cogs.slash import Slash, anywhere


async def _export(interaction: Interaction) -> None:
    await run_in_worker(interaction, exporting.export, room=exporting.MAX_BYTES)


async def _delete(interaction: Interaction, confirm: bool = False) -> None:
    if confirm:
        await handle(interaction, partial(deleting.erase, interaction.client.services))
    else:
        await run_write(interaction, deleting.ask)


# Whoever can store anything, through any kind of install, must be able to erase it.
GROUP = anywhere(Group(name="privacy", description="Your data, in every server"))
Slash("export", "Get all that Turnkeeper stores about you, as a file", GROUP).calls(_export)
Slash("delete", "Erase all that Turnkeeper stores about you, in every server", GROUP).calls(
    _delete, confirm="Erase at once, without asking again. It cannot be undone"
)
