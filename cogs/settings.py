"""`/settings`."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.services import settings
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write


class Settings(commands.Cog):
    group = app_commands.Group(
        name="settings",
        description="Turnkeeper's settings for this server",
        default_permissions=discord.Permissions(manage_guild=True),
    )

    @group.command(description="Show this server's settings")
    async def show(self, interaction: Interaction) -> None:
        await run_read(interaction, settings.show)

    @group.command(description="Turn a game on or off in this server")
    @app_commands.describe(name="The game", enabled="Whether it can be played")
    @app_commands.autocomplete(name=completer(settings.suggest_systems))
    async def system(self, interaction: Interaction, name: str, enabled: bool) -> None:
        await run_write(interaction, settings.switch_system, name, enabled)

    @group.command(name="gm-role", description="Name a role whose members may start campaigns")
    @app_commands.describe(role="Leave it out to have none")
    async def gm_role(self, interaction: Interaction, role: discord.Role | None = None) -> None:
        await run_write(interaction, settings.set_gm_role, role.id if role else None)
