"""Reaching Discord, and saying plainly why that failed."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.config import DiscordSettings, Settings
from bot.errors import Refusal
from bot.operating.pacing import Allowance

log = logging.getLogger(__name__)

FAREWELL = 5
"""Seconds that commands under way get to finish when the bot is asked to stop."""

_COMMAND_TASKS = ("CommandTree-invoker", "discord-ui-dynamic-item")
_BAD_TOKEN = (
    "Discord rejected the token: copy a new one from the Bot page of your application "
    "in the developer portal."
)
_BAD_INTENTS = (
    "Discord does not allow this bot the intents it asks for (close code 4014): "
    "check the Bot page of your application in the developer portal."
)
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4014: _BAD_INTENTS,
    4010: "Discord rejected the shards (close code 4010): correct discord.shard_count and "
    "discord.shard_ids, or leave both out.",
    4011: "Discord requires more shards (close code 4011): raise discord.shard_count, or leave "
    "it out to get the recommended number.",
}
_NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.GatewayNotFound, discord.HTTPException)


class Unreachable(ConnectionError):
    """Trying again later may work, which is not so for a `Refusal`."""

    def __init__(self, address: str | yarl.URL, cause: BaseException | None) -> None:
        status = getattr(getattr(cause, "__cause__", None) or cause, "status", None)
        answer = f" (it answered with status {status})" if status else ""
        super().__init__(
            f"Cannot reach Discord at {yarl.URL(address).origin()}{answer}: "
            "check the network and try again."
        )


def require_token(settings: Settings) -> str:
    if settings.discord.token is None:
        raise Refusal(
            "There is no token: set DISCORD_TOKEN, or token under [discord] in config.toml."
        )
    token = settings.discord.token.get_secret_value()
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Refusal("The token holds a space or a stray character: copy it again, by itself.")
    return token


@contextmanager
def reaching_discord(settings: DiscordSettings) -> Iterator[None]:
    Route.BASE = settings.api_url or Route.BASE
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise Refusal(_BAD_INTENTS) from None
    except discord.ConnectionClosed as closed:
        unknown = f"Discord closed the connection for good, with code {closed.code}."
        raise Refusal(_CLOSE_CODES.get(closed.code, unknown)) from None
    except (Unreachable, discord.app_commands.CommandSyncFailure):
        raise  # The text of each says it all.
    except _NETWORK_ERRORS as error:
        raise Unreachable(Route.BASE, error) from None


async def find_gateway(
    bot: discord.AutoShardedClient, settings: DiscordSettings
) -> Allowance | None:
    """discord.py would ignore our address whenever it asks Discord how many shards to run."""
    count, url, allowance = settings.shard_count, settings.gateway_url, None
    try:
        recommended, offered, limit = await bot.http.get_bot_gateway()
        allowance = Allowance(limit["remaining"], limit["total"], limit["reset_after"] / 1000)
    except discord.GatewayNotFound as error:
        if url is None or not (count or isinstance(error.__cause__, discord.NotFound)):
            raise
        recommended, offered = 1, url  # A stand-in need not know this route.
    bot.shard_count = count or recommended
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url or offered)
    return allowance


async def stay_connected(bot: discord.AutoShardedClient) -> None:
    """discord.py retries for ever, which is right only once the gateway has answered at all."""
    failure: asyncio.Future[BaseException | None] = asyncio.get_running_loop().create_future()

    def catch_first_failure(record: logging.LogRecord) -> bool:
        if bot.shards or not record.exc_info or failure.done():
            return True
        failure.set_result(record.exc_info[1])
        return False

    async def announce() -> None:
        await bot.wait_until_ready()
        log.info("Connected as %s. Servers: %d.", bot.user, len(bot.guilds))

    logging.getLogger("discord.shard").addFilter(catch_first_failure)
    connection, announcing = asyncio.create_task(bot.connect()), asyncio.create_task(announce())
    try:
        outcomes: list[asyncio.Future[Any]] = [connection, failure]
        await asyncio.wait(outcomes, return_when=asyncio.FIRST_COMPLETED)
        if connection.done():
            return connection.result()
        if isinstance(cause := failure.result(), discord.ConnectionClosed):
            raise cause
        raise Unreachable(DiscordWebSocket.DEFAULT_GATEWAY, cause)
    finally:
        connection.cancel()
        announcing.cancel()


async def take_leave(bot: discord.AutoShardedClient) -> None:
    """Take no more commands, and let those under way be answered."""
    await asyncio.gather(*(shard.disconnect() for shard in bot.shards.values()))
    busy = [task for task in asyncio.all_tasks() if task.get_name().startswith(_COMMAND_TASKS)]
    if busy:
        await asyncio.wait(busy, timeout=FAREWELL)
