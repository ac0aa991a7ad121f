"""`/settings`."""

import discord
from discord.app_commands import Group

from bot.services import settings
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

GROUP = Group(
    name="settings",
    description="Turnkeeper's settings for this server",
    default_permissions=discord.Permissions(manage_guild=True),
)
Slash("show", "Show this server's settings", GROUP).reads(settings.show)
Slash("system", "Turn a game on or off in this server", GROUP).writes(
    settings.switch_system,
    name=Option("The game", completer(settings.suggest_systems)),
    enabled="Whether it can be played",
)
Slash("gm-role", "Name a role whose members may start campaigns", GROUP).writes(
    settings.set_gm_role,
    role_id=Option("Leave it out to have none", name="role", type=discord.Role | None),
)
