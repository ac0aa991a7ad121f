"""The yardstick: a discord.py bot that echoes and stores nothing. `throughput` starts it."""

import os

import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route


class Echo(discord.Client):
    async def setup_hook(self) -> None:
        tree = app_commands.CommandTree(self)

        @tree.command(description="Say it back")
        async def echo(interaction: discord.Interaction, text: str) -> None:
            await interaction.response.send_message(text)

        await tree.sync()


if __name__ == "__main__":
    # No defaults: it must never reach Discord itself.
    Route.BASE = os.environ["TURNKEEPER_DISCORD__API_URL"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["TURNKEEPER_DISCORD__GATEWAY_URL"])
    client = Echo(intents=discord.Intents(guilds=True), max_messages=None)
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
