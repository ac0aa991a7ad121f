from bot.systems.enferia import SYSTEM
from cogs.declared import game_cog

Commands = game_cog(SYSTEM)
