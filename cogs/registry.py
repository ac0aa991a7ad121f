"""Every command the bot offers. A new game is registered here and nowhere else."""

from discord.app_commands import ContextMenu, Group

from bot.systems import efe, enferia, enneazatton, freeform, rulefile, tactile
from cogs import (
    ask,
    bestiary,
    campaign,
    clock,
    dice,
    encounter,
    help,
    maps,
    menu,
    move,
    orders,
    party,
    practice,
    privacy,
    rule_files,
    ruled,
    settings,
    sheet,
    story,
)
from cogs.declared import game_cog
from cogs.slash import AppCommand

SHARED: tuple[AppCommand | Group | ContextMenu, ...] = (
    *dice.COMMANDS,
    sheet.GROUP,
    encounter.GROUP,
    maps.GROUP,
    campaign.GROUP,
    campaign.SETUP,
    bestiary.GROUP,
    clock.GROUP,
    *orders.COMMANDS,
    *story.COMMANDS,
    *party.COMMANDS,
    *ruled.COMMANDS,
    rule_files.GROUP,
    settings.GROUP,
    privacy.GROUP,
    ask.COMMAND,
    menu.COMMAND,
    move.COMMAND,
    practice.COMMAND,
    help.COMMAND,
)
GAMES = tuple(game_cog(game.SYSTEM) for game in (enneazatton, enferia, efe, tactile, freeform))
RULE_FILES = rulefile.BUILT_IN
ANY_GAME = freeform.SYSTEM.name
