"""`turnkeeper run`: start the bot, say plainly why it cannot start, and stop it cleanly."""

import asyncio
import logging
import signal
import sys
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.app import create_bot
from bot.config import DiscordSettings, Settings
from bot.errors import Refusal

log = logging.getLogger(__name__)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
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


class _Unreachable(Exception):
    """Trying again later may work, which is not so for a `Refusal`."""

    def __init__(self, address: str | yarl.URL, cause: BaseException | None) -> None:
        status = getattr(getattr(cause, "__cause__", None) or cause, "status", None)
        answer = f" (it answered with status {status})" if status else ""
        super().__init__(
            f"Cannot reach Discord at {yarl.URL(address).origin()}{answer}: "
            "check the network and try again."
        )


class _Redacting(logging.Formatter):
    def __init__(self, secret: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._secret, "[token]")


def run_bot(settings: Settings) -> int:
    """Run until a signal asks to stop, and give the exit status."""
    token = require_token(settings)
    _start_logging(token)
    try:
        asyncio.run(_run_until_stopped(settings, token))
    except _Unreachable as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def require_token(settings: Settings) -> str:
    if settings.discord.token is None:
        raise Refusal(
            "There is no token: set DISCORD_TOKEN, or token under [discord] in config.toml."
        )
    token = settings.discord.token.get_secret_value()
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Refusal("The token holds a space or a stray character: copy it again, by itself.")
    return token


def _start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(logging.INFO)
    # The bot has no use for voice, so the lack of its libraries is not worth a warning.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def _run_until_stopped(settings: Settings, token: str) -> None:
    loop = asyncio.get_running_loop()
    async with create_bot(settings) as bot:

        async def serve() -> None:
            await bot.services.database.prepare()
            await _connect(bot, settings.discord, token)

        def stop(*_: object) -> None:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)  # A second signal ends it at once.
            loop.call_soon_threadsafe(serving.cancel)

        serving = asyncio.create_task(serve())
        for number in _STOP_SIGNALS:
            signal.signal(number, stop)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()
    log.info("Stopped.")


async def _connect(bot: discord.AutoShardedClient, settings: DiscordSettings, token: str) -> None:
    Route.BASE = settings.api_url or Route.BASE
    try:
        await bot.login(token)
        await _find_gateway(bot, settings)
        await _stay_connected(bot)
    except discord.LoginFailure:
        raise Refusal(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise Refusal(_BAD_INTENTS) from None
    except discord.ConnectionClosed as closed:
        unknown = f"Discord closed the connection for good, with code {closed.code}."
        raise Refusal(_CLOSE_CODES.get(closed.code, unknown)) from None
    except discord.app_commands.CommandSyncFailure:
        raise  # A fault in a command's definition, and its text says which.
    except _NETWORK_ERRORS as error:
        raise _Unreachable(Route.BASE, error) from None


async def _find_gateway(bot: discord.AutoShardedClient, settings: DiscordSettings) -> None:
    """discord.py would ignore our address whenever it asks Discord how many shards to run."""
    count, url = settings.shard_count, settings.gateway_url
    if count is None or url is None:
        try:
            recommended, offered, _ = await bot.http.get_bot_gateway()
        except discord.GatewayNotFound as error:
            if url is None or not isinstance(error.__cause__, discord.NotFound):
                raise
            recommended, offered = 1, url  # A stand-in need not know this route.
        count, url = count or recommended, url or offered
    bot.shard_count = count
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


async def _stay_connected(bot: discord.AutoShardedClient) -> None:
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
        raise _Unreachable(DiscordWebSocket.DEFAULT_GATEWAY, cause)
    finally:
        connection.cancel()
        announcing.cancel()
