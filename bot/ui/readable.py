"""The channels whose history the caller may be shown in the current channel."""

from collections.abc import Hashable, Iterable
from contextlib import suppress

import discord

from bot.ui.permissions import Channel, permissions_in
from bot.ui.places import age_restricted, caller_of, find_channel
from bot.ui.posting import NOT_SENT, UNKNOWN_CHANNEL, code_of


def in_cache(interaction: discord.Interaction) -> set[int]:
    """Costs no request, so it leaves out archived threads and private ones but the current."""
    guild, adult = interaction.guild, caller_of(interaction).place.adult
    known = [*guild.channels, *guild.threads] if guild else []
    found = {
        channel.id
        for channel in known
        if isinstance(channel, Channel)
        and _may_read(interaction, channel, adult)
        and not _needs_membership(interaction, channel)
    }
    if interaction.channel_id and interaction.permissions.read_message_history:
        found.add(interaction.channel_id)
    return found


async def among(interaction: discord.Interaction, ids: Iterable[int]) -> dict[int, bool | None]:
    """Asks Discord about the rest. None stands for a channel that has been deleted."""
    cached = in_cache(interaction)
    return {id: id in cached or await _ask(interaction, id) for id in ids}


async def audience(interaction: discord.Interaction, channel_id: int) -> Hashable:
    """Equal for channels that the same people can see, and None where nobody is shut out."""
    channel: object = None
    with suppress(*NOT_SENT):
        channel = await find_channel(interaction.client, channel_id)
    if isinstance(channel, discord.Thread):
        channel = None if channel.is_private() else channel.parent
    if not isinstance(channel, discord.abc.GuildChannel):
        return channel_id
    rules = {(who.id, rule.view_channel) for who, rule in channel.overwrites.items()}
    shuts, everyone = any(may is False for _, may in rules), channel.guild.default_role
    if not shuts and everyone and everyone.permissions.view_channel:
        return None
    return frozenset(rule for rule in rules if rule[1] is not None)


async def _ask(interaction: discord.Interaction, channel_id: int) -> bool | None:
    try:
        channel = await find_channel(interaction.client, channel_id)
    except NOT_SENT as error:
        return None if code_of(error) == UNKNOWN_CHANNEL else False
    if channel is None or not _may_read(interaction, channel, caller_of(interaction).place.adult):
        return False
    if isinstance(channel, discord.Thread) and _needs_membership(interaction, channel):
        with suppress(*NOT_SENT):
            return await channel.fetch_member(interaction.user.id) is not None
        return False
    return True


def _may_read(interaction: discord.Interaction, channel: Channel, adult_here: bool) -> bool:
    held = permissions_in(channel, interaction.user)
    fits_here = adult_here or age_restricted(channel) is False
    return held.view_channel and held.read_message_history and fits_here


def _needs_membership(interaction: discord.Interaction, channel: Channel) -> bool:
    private = isinstance(channel, discord.Thread) and channel.is_private()
    return private and not permissions_in(channel, interaction.user).manage_threads
