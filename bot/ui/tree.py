"""The command tree: what runs before a command and after an error, and syncing it with Discord."""

import asyncio
import hashlib
import json
import logging

import discord
from discord import app_commands

from bot.errors import Refusal
from bot.services import startup
from bot.services.call import Registered
from bot.services.reply import private
from bot.ui.client import Client, Interaction
from bot.ui.labels import replace_labels
from bot.ui.posting import tell_privately
from bot.ui.responding import apology

log = logging.getLogger(__name__)

SYNC_SECONDS = 60

_LAST_SYNC = "commands"
_OUT_OF_DATE = (app_commands.CommandNotFound, app_commands.CommandSignatureMismatch)


class Tree(app_commands.CommandTree[Client]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        try:
            await replace_labels(interaction)
        except Exception:
            log.exception("Looking up a label failed, so the command gets it as typed")
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        if isinstance(error, _OUT_OF_DATE):
            reply = private("⛔ That command has changed. Reload Discord, and type it again.")
        elif isinstance(error, app_commands.TransformerError):
            reply = private("⛔ One of those options is not something this command can use.")
        else:
            reply = apology(error)
        if interaction.type is not discord.InteractionType.autocomplete:
            await tell_privately(interaction, reply)


async def sync_commands(client: Client, always: bool) -> None:
    """Discord limits syncs, so a restart with the same commands makes none."""
    tree = client.tree
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    # Commands reach user installs only through a sync made while the application allows those.
    user_installs = bool(client.application and client.application.user_integration_config)
    described = json.dumps([client.application_id, user_installs, commands], sort_keys=True)
    digest = hashlib.sha256(described.encode()).hexdigest()

    async def sync() -> dict[str, int]:
        try:
            async with asyncio.timeout(SYNC_SECONDS):  # discord.py would wait out a limit of hours.
                synced = await tree.sync()
        except TimeoutError:
            raise Refusal(
                f"Discord did not take the commands within {SYNC_SECONDS} seconds. It limits "
                "syncs, and new commands by the day (error 30034): start the bot again later."
            ) from None
        log.info("Synced %d commands", len(commands))
        return {c.name: c.id for c in synced if c.type is discord.AppCommandType.chat_input}

    services = client.services
    ids = await (sync() if always else startup.once_per_change(services, _LAST_SYNC, digest, sync))
    for command in tree.walk_commands():
        root = command.root_parent or command
        if isinstance(command, app_commands.Command) and root.name in ids:
            services.commands[command.qualified_name] = Registered(ids[root.name], root.nsfw)


async def forget_last_sync(client: Client) -> None:
    await startup.forget(client.services, _LAST_SYNC)
