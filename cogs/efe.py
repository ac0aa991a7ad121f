from bot.systems.efe import SYSTEM
from cogs.declared import game_cog

Commands = game_cog(SYSTEM)
