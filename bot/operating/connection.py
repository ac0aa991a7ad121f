"""Reaching Discord, and saying plainly why that failed."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
import yarl

from bot import discord_internals
from bot.config import DiscordSettings, Settings
from bot.discord_internals import Allowance
from bot.errors import Refusal
from bot.text import clip, escape, plain
from bot.ui.client import Client

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 5
"""Seconds that commands under way get to finish when the bot is asked to stop."""
GATEWAY_SECONDS = 30

_TOO_MANY_NEW_COMMANDS = 30034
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
_NETWORK_ERRORS = (OSError, aiohttp.ClientError)


class Unreachable(ConnectionError):
    """Trying again later may work, which is not so for a `Refusal`."""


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
    address = discord_internals.use_api(settings.api_url)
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
        raise  # Their own text explains them.
    except discord.HTTPException as error:
        raise _rejected(address, error) from None
    except _NETWORK_ERRORS as error:
        raise _unreachable(address, error) from None


def answer_in(error: discord.HTTPException) -> str:
    """On one short line, since a proxy may answer with a whole page."""
    code = f", error {error.code}" if error.code else ""
    return f"{escape(clip(' '.join(error.text.split()), 200))} (status {error.status}{code})"


def _rejected(address: str, error: discord.HTTPException) -> Exception:
    url, answer = error.response.url, answer_in(error)
    syncing = str(url).endswith("/commands")
    request = "the command sync" if syncing else f"a request for {escape(yarl.URL(url).path)}"
    said = f"Discord at {yarl.URL(address).origin()} refused {request}: {answer}."
    if error.code == _TOO_MANY_NEW_COMMANDS:
        cure = "The application has created too many commands today: start it again tomorrow."
    elif error.status == 429:
        cure = "The bot or its address is rate limited: wait, and try again."
    elif error.status >= 500:
        cure = "It is having trouble: try again later."
    elif error.status == 401:
        return Refusal(_BAD_TOKEN)
    elif syncing:
        return Refusal(f"{said} Run `turnkeeper check`, which inspects the install settings.")
    else:
        return Refusal(f"{said} Check discord.api_url, and any proxy or firewall on the way.")
    return Unreachable(plain(f"{said} {cure}"))


def _unreachable(address: str, error: BaseException) -> Unreachable:
    cause, cure = str(error) or "no answer in time", "check the network and try again"
    if isinstance(error, aiohttp.ClientSSLError):
        cause = f"TLS failed: {error.__cause__ or error}"
        cure = "check this machine's clock, its CA certificates and any proxy on the way"
    elif isinstance(error, aiohttp.ClientConnectorError):
        cause = str(error.os_error)
    elif isinstance(error, aiohttp.ClientResponseError):
        cause = f"{error.message}, status {error.status}"
    return Unreachable(f"Cannot reach Discord at {yarl.URL(address).origin()} ({cause}): {cure}.")


async def find_gateway(bot: Client, settings: DiscordSettings) -> Allowance | None:
    """discord.py would ignore our address whenever it asks Discord how many shards to run."""
    count, url, allowance = settings.shard_count, settings.gateway_url, None
    try:
        recommended, offered, allowance = await discord_internals.fetch_gateway(bot)
    except discord.GatewayNotFound as error:
        if url is None or not (count or isinstance(error.__cause__, discord.NotFound)):
            raise error.__cause__ or error from None
        recommended, offered = 1, url  # A stand-in need not know this route.
    bot.shard_count = count or recommended
    discord_internals.use_gateway(url or offered)
    await _probe_gateway(url or offered)
    return allowance


async def _probe_gateway(url: str) -> None:
    """discord.py retries for ever, which is right only once the gateway has answered at all."""
    try:
        async with (
            asyncio.timeout(GATEWAY_SECONDS),
            aiohttp.ClientSession() as session,
            session.ws_connect(url, params={"v": 10, "encoding": "json"}) as socket,
        ):
            greeting = await socket.receive()
            if greeting.type is aiohttp.WSMsgType.CLOSE and greeting.data in _CLOSE_CODES:
                raise Refusal(_CLOSE_CODES[greeting.data])
            if greeting.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                raise ConnectionError(f"it closed the connection, with code {socket.close_code}")
    except _NETWORK_ERRORS as error:
        raise _unreachable(url, error) from None


async def stay_connected(bot: Client) -> None:
    async def announce() -> None:
        await bot.wait_until_ready()
        log.info("Connected as %s. Servers: %d.", bot.user, len(bot.guilds))

    announcing = asyncio.create_task(announce())
    try:
        await bot.connect()
    finally:
        announcing.cancel()


async def shutdown(bot: Client) -> None:
    """Take no more commands, and let those under way be answered."""
    await asyncio.gather(*(shard.disconnect() for shard in bot.shards.values()))
    if bot.answering:
        await asyncio.wait(bot.answering, timeout=SHUTDOWN_SECONDS)
