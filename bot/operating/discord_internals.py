"""What discord.py has no public way to do. pyproject.toml pins its minor version for this."""

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.operating.pacing import Allowance


def use_api(url: str | None) -> str:
    """Gives the address now in use, which None leaves as it is."""
    Route.BASE = url or Route.BASE
    return Route.BASE


def use_gateway(url: str) -> None:
    """discord.py goes by it only when the client has a shard count."""
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


async def fetch_gateway(client: discord.Client) -> tuple[int, str, Allowance]:
    """The recommended number of shards, the gateway's address, and the identifies left."""
    shards, url, limit = await client.http.get_bot_gateway()
    return shards, url, Allowance(limit["remaining"], limit["total"], limit["reset_after"] / 1000)


def silence_voice_warnings() -> None:
    """The bot has no use for voice, so the lack of its libraries is not worth a warning."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
