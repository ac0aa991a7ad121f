"""What the bot needs in a server, and the warning to give when it cannot post by itself."""

from contextlib import suppress

import discord

from bot.text import listing

PERMISSION_NAMES = {
    "read_messages": "View Channels",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "pin_messages": "Pin Messages",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(PERMISSION_NAMES, True))

Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


def invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def bot_is_absent(interaction: discord.Interaction) -> bool:
    """A server can install the commands without the bot user. An outage does not count."""
    return interaction.client.get_guild(interaction.guild_id or 0) is None


def posting_warning(interaction: discord.Interaction) -> str | None:
    """If the bot cannot post in this server channel by itself: why, and how to fix it."""
    problem = _problem(interaction)
    return problem and f"⚠️ {problem} Deadlines wait for as long as I cannot post."


def _problem(interaction: discord.Interaction) -> str | None:
    channel, held = interaction.channel, interaction.app_permissions
    if bot_is_absent(interaction):
        link = f"[add the bot](<{invite_url(interaction.application_id)}>)"
        return (
            "This server has my commands but not my bot user, so I cannot post reminders or "
            f"trackers. A server manager can {link}, and everything is kept."
        )
    if isinstance(channel, discord.Thread):
        if channel.locked:
            return "This thread is locked, so I cannot post reminders. A moderator can unlock it."
        # Discord lists a private thread only to its members, and no archived thread at all.
        listed = channel.archived or channel.guild.get_thread(channel.id)
        if channel.is_private() and not listed and not held.manage_threads:
            return (
                "I am not in this private thread, so I cannot post reminders. "
                f"Mention {channel.guild.me.mention} in a message here to add me."
            )
    extras = {"Embed Links": held.embed_links, "Attach Files": held.attach_files}
    # Discord counts the extras as denied wherever sending is.
    missing = _missing_to_send(channel, held) or [name for name in extras if not extras[name]]
    if not missing:
        return None
    names = listing(f"**{name}**" for name in missing)
    return f"My reminders need {names} here. A server manager can grant me that permission."


def may_send(channel: Channel) -> bool:
    locked = isinstance(channel, discord.Thread) and channel.locked
    return not locked and not _missing_to_send(channel, permissions_in(channel, channel.guild.me))


def permissions_in(channel: Channel, user: discord.User | discord.Member) -> discord.Permissions:
    if isinstance(user, discord.Member):
        with suppress(discord.ClientException):  # A thread whose parent is unknown.
            return channel.permissions_for(user)
    return discord.Permissions.none()


def _missing_to_send(channel: object, held: discord.Permissions) -> list[str]:
    if not held.view_channel:
        return ["View Channel"]
    if isinstance(channel, discord.Thread):
        return [] if held.send_messages_in_threads else ["Send Messages in Threads"]
    return [] if held.send_messages else ["Send Messages"]
