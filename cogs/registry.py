"""Every command the bot offers. A new game is registered here and nowhere else."""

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

SHARED = (
    *dice.COMMANDS,
    sheet.GROUP,
    encounter.GROUP,
    campaign.GROUP,
    *orders.COMMANDS,
    settings.GROUP,
    privacy.GROUP,
    help.COMMAND,
)
GAMES: tuple[type[GameCog], ...] = (
    enneazatton.Commands,
    enferia.Commands,
    efe.Commands,
    tactile.Commands,
    freeform.Commands,
)
