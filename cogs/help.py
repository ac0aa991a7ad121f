"""`/help`."""

from discord import app_commands
from discord.ext import commands

from bot.services import help
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read


class Help(commands.Cog):
    @app_commands.command(name="help", description="How to use Turnkeeper")
    @app_commands.describe(topic="A game, or a part of the bot")
    @app_commands.autocomplete(topic=completer(help.suggest_topics))
    async def show(self, interaction: Interaction, topic: str | None = None) -> None:
        await run_read(interaction, help.show, topic)
