"""Every cog the bot loads. A new game is registered here and nowhere else."""

from discord.ext import commands

from bot.systems import efe, enferia, enneazatton, freeform, tactile
from cogs import campaign, dice, encounter, help, orders, privacy, settings, sheet
from cogs.declared import game_cog

SHARED: tuple[type[commands.Cog], ...] = (
    dice.Dice,
    sheet.Sheets,
    encounter.Encounters,
    campaign.Campaigns,
    orders.Orders,
    settings.Settings,
    privacy.Privacy,
    help.Help,
)
GAMES = tuple(game_cog(game.SYSTEM) for game in (enneazatton, enferia, efe, tactile, freeform))
