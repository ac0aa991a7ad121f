"""What answering an interaction needs from discord.py, and its public interface does not give."""

from typing import Any, cast

import discord
from discord import app_commands

_PAYLOAD = "turnkeeper_payload"


def keep_payloads(client: discord.Client) -> None:
    """discord.py swaps an interaction's channel and roles for its cached copies of them."""
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def parse_and_keep(payload: dict[str, Any]) -> None:
        parse(payload | {"data": payload.get("data", {}) | {_PAYLOAD: payload}})

    parsers["INTERACTION_CREATE"] = parse_and_keep


def payload_of(interaction: discord.Interaction[Any]) -> dict[str, Any]:
    """The interaction as Discord sent it."""
    return cast("dict[str, dict[str, Any]]", interaction.data)[_PAYLOAD]


def completers_of(command: app_commands.Command[Any, ..., Any]) -> dict[str, Any]:
    """Each autocomplete callback, by the name that users see for its option."""
    options = command._params.values()
    return {option.display_name: option.autocomplete for option in options if option.autocomplete}
