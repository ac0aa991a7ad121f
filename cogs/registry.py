"""Every cog the bot loads. Adding a game is one line here."""

import importlib
import logging

from discord.ext import commands

from cogs import campaign, dice, encounter, help, orders, privacy, settings, sheet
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
GAMES: list[type[GameCog]] = []
for _name in ("enneazatton", "enferia", "efe", "tactile", "freeform"):
    try:
        GAMES.append(importlib.import_module(f"cogs.{_name}").Commands)
    except Exception as error:
        if getattr(error, "name", None) != f"cogs.{_name}":
            logging.getLogger("registry").warning("%s does not load", _name, exc_info=True)
