from bot.systems.enneazatton import SYSTEM
from cogs.declared import game_cog

Commands = game_cog(SYSTEM)
