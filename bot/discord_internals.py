"""What discord.py has no public way to do. pyproject.toml pins its minor version for this."""

from dataclasses import dataclass
from typing import Any, cast

import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route

_SENT = "turnkeeper_sent"


@dataclass(frozen=True)
class Allowance:
    """Of identifies, which Discord limits by the day."""

    remaining: int
    total: int
    renews_in: float


def uploaded(interaction: discord.Interaction[Any]) -> discord.Attachment:
    """The one file of a submitted form. discord.py resolves it only for a form kept in memory."""
    [sent] = cast("Any", interaction.data)["resolved"]["attachments"].values()
    return discord.Attachment(data=sent, state=interaction._state)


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


async def close_unconnected(client: discord.Client) -> None:
    """A sharded client's own `close` fails before it has logged in."""
    await client.http.close()


def keep_sent_fields(client: discord.Client) -> None:
    """discord.py swaps an interaction's channel and roles for its cached copies of them."""
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def parse_and_keep(payload: dict[str, Any]) -> None:
        sent = payload.get("channel", {}).get("nsfw"), payload.get("member", {}).get("roles", [])
        parse(payload | {"data": payload.get("data", {}) | {_SENT: sent}})

    parsers["INTERACTION_CREATE"] = parse_and_keep


def sent_fields(interaction: discord.Interaction[Any]) -> tuple[bool | None, list[str]]:
    """The channel's age restriction and the member's role ids, as Discord sent them."""
    return cast("dict[str, tuple[bool | None, list[str]]]", interaction.data)[_SENT]


def completers_of(command: app_commands.Command[Any, ..., Any]) -> dict[str, Any]:
    """Each autocomplete callback, by the name that users see for its option."""
    options = command._params.values()
    return {option.display_name: option.autocomplete for option in options if option.autocomplete}
