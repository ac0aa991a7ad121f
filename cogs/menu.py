"""`/menu`."""

from bot.services.panels import menu
from cogs.slash import Slash

COMMAND = Slash("menu", "All that you can do here now, by tapping").reads(menu.show)
