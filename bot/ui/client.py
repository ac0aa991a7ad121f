"""The Discord client, with what commands need from it."""

import asyncio
from typing import TYPE_CHECKING, Any

import discord
from discord.ext import commands

from bot.services.call import Services

if TYPE_CHECKING:
    from bot.ui.names import Names
    from bot.ui.presence import Presence
    from bot.ui.scheduler import Scheduler
    from bot.ui.throttle import Throttle
    from bot.ui.trackers import Trackers


class Client(commands.AutoShardedBot):
    """`bot.app` fills these in."""

    services: Services
    scheduler: "Scheduler"
    trackers: "Trackers"
    throttle: "Throttle"
    names: "Names"
    presence: "Presence"
    answering: set[asyncio.Task[Any]]
    """Commands and buttons under way, which a shutdown waits for."""


Interaction = discord.Interaction[Client]
