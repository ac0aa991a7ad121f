"""`/privacy`."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.services.privacy import deleting, exporting
from bot.ui import files
from bot.ui.client import Interaction
from bot.ui.responding import handle, run_write


class Privacy(commands.Cog):
    privacy = app_commands.Group(
        name="privacy",
        description="Your data, in every server",
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        ),
        # Whoever can store anything, through any kind of install, must be able to erase it.
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
    )

    @privacy.command(description="Get all that Turnkeeper stores about you, as a file")
    async def export(self, interaction: Interaction) -> None:
        await files.produce(interaction, exporting.export, room=exporting.MAX_BYTES)

    @privacy.command(description="Erase all that Turnkeeper stores about you, in every server")
    @app_commands.describe(confirm="Erase at once, without asking again. It cannot be undone")
    async def delete(self, interaction: Interaction, confirm: bool = False) -> None:
        if confirm:
            await handle(interaction, partial(deleting.erase, interaction.client.services))
        else:
            await run_write(interaction, deleting.ask)
