"""`/roll`."""

from discord import app_commands
from discord.ext import commands

from bot.services import rolling
from bot.ui.client import Interaction
from bot.ui.responding import consult
from cogs.game import takes_as


class Dice(commands.Cog):
    @app_commands.command(description="Roll dice")
    @app_commands.describe(dice="Such as 1d20+5, 4d6kh3 or 3d6 vs Agi. /help dice has more")
    @takes_as()
    async def roll(self, interaction: Interaction, dice: str, as_: str | None = None) -> None:
        await consult(interaction, rolling.roll, dice, as_)
