"""`turnkeeper check` and `turnkeeper invite`. Neither connects to the gateway."""

import base64
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import discord

from bot import discord_internals
from bot.app import create_bot
from bot.config import Settings
from bot.errors import Refusal
from bot.operating import connection, trial_post
from bot.storage import migrate
from bot.storage.database import Database
from bot.text import escape, listing
from bot.ui.permissions import PERMISSION_NAMES, PERMISSIONS, invite_url

_INSTALLATION_PAGE = "on the Installation page of your application in the developer portal"


async def check(settings: Settings, channel_id: int | None = None) -> None:
    discord_internals.silence_voice_warnings()
    async with create_bot(settings) as bot:
        print("Settings: fine.")
        database = bot.services.database
        print(f"Database: {database} {await _state_of(database)}.", flush=True)
    async with _logged_in(settings) as (client, application):
        print(f"Token: Discord accepts it, for the application {application.name}.")
        problems = _install_problems(application)
        if not problems:
            print("Install settings: they work.")
        for advice in _install_advice(application):
            print(f"Note: {advice}", flush=True)
        if channel_id is not None:
            problems += await trial_post.try_channel(client, channel_id)
    if problems:
        raise Refusal("\n".join(problems))


async def invite(settings: Settings) -> None:
    discord_internals.silence_voice_warnings()
    client_id = _id_in(connection.require_token(settings))
    if client_id is None:
        async with _logged_in(settings) as (_, application):
            client_id = application.id
    print(invite_url(client_id))


def _install_problems(application: discord.AppInfo) -> list[str]:
    problems = []
    if application.interactions_endpoint_url:
        problems.append(
            "Discord would send every command elsewhere: clear the Interactions Endpoint URL "
            "on the General Information page of your application in the developer portal."
        )
    if application.bot_require_code_grant:
        problems.append(
            "No link can add the bot to a server: turn off Requires OAuth2 Code Grant "
            "on the Bot page of your application in the developer portal."
        )
    if application.user_integration_config and not application.guild_integration_config:
        problems.append(f"No server can install the bot: tick Guild Install {_INSTALLATION_PAGE}.")
    if (defaults := _default_install(application)) and "bot" not in defaults.scopes:
        problems.append(
            "Add App would install the commands without the bot, so nobody would be reminded: "
            f"add the bot scope to Guild Install's Default Install Settings {_INSTALLATION_PAGE}, "
            "or set Install Link to None."
        )
    return problems


def _install_advice(application: discord.AppInfo) -> list[str]:
    advice = []
    if defaults := _default_install(application):
        lacking = [name for name, held in PERMISSIONS & ~defaults.permissions if held]
        if lacking and not defaults.permissions.administrator:
            advice.append(
                f"Add App does not ask for {listing(PERMISSION_NAMES[name] for name in lacking)}. "
                f"Change Guild Install's Default Install Settings {_INSTALLATION_PAGE}."
            )
    if not application.user_integration_config:
        advice.append(
            f"/roll works only where the bot is a member. For everywhere, tick User Install "
            f"{_INSTALLATION_PAGE}, and restart the bot."
        )
    return advice


def _default_install(application: discord.AppInfo) -> discord.AppInstallParams | None:
    """What the Add App button asks a server for."""
    config = application.guild_integration_config
    return (config and config.oauth2_install_params) or application.install_params


async def _state_of(database: Database) -> str:
    revision = await database.revision()
    if database.is_sqlite:
        _require_writable(database.path)
    if revision is None:
        return "is new, and the first start will create its tables"
    if revision != migrate.revisions()[-1]:
        return "is from an earlier release, and the next start will migrate it"
    return "is up to date"


def _require_writable(path: Path) -> None:
    """SQLite keeps its journal beside the file, so the folder matters too."""
    folder = path.absolute().parent
    if not folder.is_dir():
        raise Refusal(f"The database's folder {escape(str(folder))} does not exist: create it.")
    for each in (folder, path):
        if each.exists() and not os.access(each, os.W_OK):
            raise Refusal(f"This user cannot write to {escape(str(each))}, as the database must.")


def _id_in(token: str) -> int | None:
    """A bot's token begins with its id, in Base64."""
    with suppress(ValueError):
        digits = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
        if digits.isdigit() and 17 <= len(digits) <= 20:
            return int(digits)
    return None


@asynccontextmanager
async def _logged_in(settings: Settings) -> AsyncIterator[tuple[discord.Client, discord.AppInfo]]:
    token = connection.require_token(settings)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        with connection.reaching_discord(settings.discord):
            await client.login(token)
            assert client.application is not None
            yield client, client.application
