"""Every cog the bot loads. A new game is registered here and nowhere else."""

from discord.ext import commands

from cogs import (
    campaign,
    dice,
    efe,
    encounter,
    enferia,
    enneazatton,
    freeform,
    help,
    orders,
    privacy,
    settings,
    sheet,
    tactile,
)
from cogs.game import GameCog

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
GAMES: tuple[type[GameCog], ...] = (
    enneazatton.Commands,
    enferia.Commands,
    efe.Commands,
    tactile.Commands,
    freeform.Commands,
)
