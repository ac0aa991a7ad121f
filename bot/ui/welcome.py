"""Finds a place for the welcome, and posts it."""

import discord

from bot.services import welcome
from bot.services.call import Caller, Services
from bot.ui import posting
from bot.ui.permissions import may_send
from bot.ui.places import place_of


async def greet(services: Services, client: discord.Client, guild: discord.Guild) -> None:
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    channel = next(filter(may_send, channels), None)
    if channel is None or guild.me.joined_at is None:
        return
    place, joined_at = place_of(guild.id, channel.id, channel), int(guild.me.joined_at.timestamp())
    if reply := await services.write(Caller(place), lambda call: welcome.claim(call, joined_at)):
        await posting.post(services, client, place, reply)
