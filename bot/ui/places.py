"""Reads who is calling, and from where, off Discord's objects."""

import discord

from bot.services.call import NO_SERVER, Caller, Place
from bot.ui.client import Client, Interaction

Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


def caller_of(interaction: Interaction) -> Caller:
    user, permissions = interaction.user, interaction.permissions
    installed = interaction.guild_id is not None and not (
        interaction.is_user_integration() and not interaction.is_guild_integration()
    )
    guild_id = interaction.guild_id if installed and interaction.guild_id else NO_SERVER
    return Caller(
        place_of(guild_id, interaction.channel_id or 0, interaction.channel),
        user_id=user.id,
        name=user.display_name,
        request_id=interaction.id,
        manages_server=installed and (permissions.manage_guild or permissions.administrator),
        manages_channels=installed and permissions.manage_channels,
        role_ids=[role.id for role in user.roles] if isinstance(user, discord.Member) else [],
    )


def place_of(guild_id: int, channel_id: int, channel: object) -> Place:
    """A thread whose parent is unknown counts as not age-restricted."""
    root_id = channel.parent_id if isinstance(channel, discord.Thread) else channel_id
    adult = guild_id != NO_SERVER and isinstance(channel, Channel) and channel.is_nsfw()
    return Place(guild_id, channel_id, root_id, adult)


async def find_channel(client: Client, channel_id: int) -> Channel | None:
    """Archived threads are not cached, so a miss means asking Discord."""
    channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
    return channel if isinstance(channel, Channel) else None


def missing_permission(channel: object) -> str:
    """The permission to name when Discord forbids a post."""
    in_thread = isinstance(channel, discord.Thread)
    sending = "Send Messages in Threads" if in_thread else "Send Messages"
    if not isinstance(channel, Channel):
        return "View Channel"
    try:
        held = channel.permissions_for(channel.guild.me)
    except discord.ClientException:
        return "View Channel"
    needed = {
        "View Channel": held.view_channel,
        sending: held.send_messages_in_threads if in_thread else held.send_messages,
        "Embed Links": held.embed_links,
        "Attach Files": held.attach_files,
    }
    return next((name for name, granted in needed.items() if not granted), sending)


def may_send(channel: Channel) -> bool:
    """Whether the bot can post here, as far as the cache knows."""
    try:
        held = channel.permissions_for(channel.guild.me)
    except discord.ClientException:
        return False
    if not isinstance(channel, discord.Thread):
        return held.view_channel and held.send_messages
    return held.send_messages_in_threads and not channel.locked


def may_post(user: discord.User | discord.Member, channel: discord.abc.GuildChannel) -> bool:
    if not isinstance(user, discord.Member):
        return False
    held = channel.permissions_for(user)
    return held.view_channel and held.send_messages
