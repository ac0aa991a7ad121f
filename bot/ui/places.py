"""Reads who is calling, and from where, off Discord's objects."""

from dataclasses import replace

import discord

from bot.discord_internals import sent_fields
from bot.services.call import NO_SERVER, Caller, Place
from bot.ui.permissions import Channel, posting_warning

REDACTED = "___hidden___"
"""The cached name of a channel that the bot cannot view. Its other fields mean nothing."""


def guild_of(interaction: discord.Interaction) -> int:
    users_own = interaction.is_user_integration() and not interaction.is_guild_integration()
    return NO_SERVER if users_own else interaction.guild_id or NO_SERVER


def caller_of(interaction: discord.Interaction) -> Caller:
    guild_id, permissions = guild_of(interaction), interaction.permissions
    place = place_of(guild_id, interaction.channel_id or 0, interaction.channel)
    who = interaction.user.id, interaction.user.display_name, interaction.id
    if guild_id == NO_SERVER:
        return Caller(place, *who)
    # The cache may be redacted or, with no bot user, empty. The interaction's own copy is whole.
    restricted, roles = sent_fields(interaction)
    if restricted is not None and not isinstance(interaction.channel, discord.Thread):
        place = replace(place, adult=restricted)
    return Caller(
        place,
        *who,
        manages_server=permissions.manage_guild or permissions.administrator,
        manages_channels=permissions.manage_channels,
        role_ids=[guild_id, *map(int, roles)],  # The first is @everyone's.
        posting_warning=posting_warning(interaction),
        message_id=interaction.message.id if interaction.message else None,
    )


def place_of(guild_id: int, channel_id: int, channel: object) -> Place:
    root_id = channel.parent_id if isinstance(channel, discord.Thread) else channel_id
    adult = guild_id != NO_SERVER and age_restricted(channel) is True
    return Place(guild_id, channel_id, root_id, adult)


def age_restricted(channel: object) -> bool | None:
    """None if unknown: the channel, or the thread's parent, is redacted or not cached."""
    root = channel.parent if isinstance(channel, discord.Thread) else channel
    if isinstance(root, Channel | discord.ForumChannel) and root.name != REDACTED:
        return root.is_nsfw()
    return None


async def find_channel(client: discord.Client, channel_id: int) -> Channel | None:
    """Archived threads are not cached, so a miss means asking Discord."""
    channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
    return channel if isinstance(channel, Channel) else None
