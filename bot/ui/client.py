"""The Discord client, with what commands need from it."""

import asyncio
from typing import Any

import discord
from discord.ext import commands

from bot.services.call import Services
from bot.ui.names import Names
from bot.ui.presence import Presence
from bot.ui.throttle import Throttle
from bot.ui.trackers import Trackers


class Client(commands.AutoShardedBot):
    """`bot.app` fills these in. Each is given what it needs, and knows nothing of this class."""

    services: Services
    trackers: Trackers
    throttle: Throttle
    names: Names
    presence: Presence
    defer_after: float | None
    answering: set[asyncio.Task[Any]]
    """Commands and buttons under way, which a shutdown waits for."""


Interaction = discord.Interaction[Client]
