"""`turnkeeper check` and `turnkeeper invite`. Neither connects to the gateway."""

import base64
import os
from contextlib import suppress
from pathlib import Path

import discord

from bot.app import create_bot
from bot.config import Settings
from bot.errors import Refusal
from bot.operating import connection, logs
from bot.storage import migrate
from bot.storage.database import Database
from bot.text import escape

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
)


async def check(settings: Settings) -> None:
    logs.hush_voice()
    async with create_bot(settings) as bot:
        print("Settings: fine.")
        database = bot.services.database
        print(f"Database: {database} {await _state_of(database)}.", flush=True)
    application = await _application(settings)
    if application.interactions_endpoint_url:
        raise Refusal(
            "Discord would send every command elsewhere: clear the Interactions Endpoint URL "
            "on the General Information page of your application in the developer portal."
        )
    print(f"Token: Discord accepts it, for the application {application.name}.")


async def invite(settings: Settings) -> None:
    logs.hush_voice()
    client_id = _id_in(connection.require_token(settings)) or (await _application(settings)).id
    print(discord.utils.oauth_url(client_id, permissions=PERMISSIONS))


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


async def _application(settings: Settings) -> discord.AppInfo:
    token = connection.require_token(settings)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        with connection.reaching_discord(settings.discord):
            await client.login(token)
        assert client.application is not None
        return client.application
