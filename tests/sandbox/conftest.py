"""A small bot that does on request what the real one avoids, to test the sandbox itself."""

import asyncio
import logging
from types import SimpleNamespace

import discord
import pytest
from discord import app_commands
from discord.ext import commands, tasks

from tests.kit.discord_table import open_table

MODES = [app_commands.Choice(name="Heavy blow", value="heavy")]


class Pressable(discord.ui.DynamicItem[discord.ui.Button], template="press:(?P<key>.+)"):
    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(item)

    async def callback(self, interaction):
        await interaction.response.edit_message(view=None)
        await interaction.followup.send(self.item.custom_id)


class Probe(commands.Cog):
    def __init__(self, bot, dice):
        self.bot, self.dice, self.wakes = bot, dice, []
        self.menu = app_commands.ContextMenu(name="Quote it", callback=self.quote)

    async def cog_load(self):
        self.bot.tree.add_command(self.menu)
        self.timer.start()

    async def cog_unload(self):
        self.timer.cancel()

    @tasks.loop(hours=12)
    async def timer(self):
        self.wakes.append(discord.utils.utcnow())

    async def quote(self, interaction, message: discord.Message):
        await interaction.response.send_message(message.content)

    @app_commands.command()
    @app_commands.choices(mode=MODES)
    async def echo(
        self,
        interaction,
        text: str,
        count: app_commands.Range[int, -5, 5] | None = None,
        secret: bool | None = None,
        mode: str | None = None,
        who: discord.Member | None = None,
        role: discord.Role | None = None,
        where: discord.TextChannel | None = None,
        file: discord.Attachment | None = None,
    ):
        given = [text, count, secret, mode, who, role, where]
        await interaction.response.send_message(
            "|".join(str(value) for value in given if value is not None),
            ephemeral=bool(secret),
            files=[await file.to_file()] if file else [],
        )

    @echo.autocomplete("text")
    async def suggest(self, interaction, typed):
        return [app_commands.Choice(name=f"{typed}{interaction.namespace.count}", value="x")]

    @app_commands.command()
    async def post(self, interaction, text: str, how: str):
        reply = interaction.response.send_message
        if how == "embed":
            await reply(embed=discord.Embed(title="Title").add_field(name="Field", value=text))
        elif how == "muted":
            await reply(text, allowed_mentions=discord.AllowedMentions.none())
        elif how == "silent":
            await reply(text, silent=True)
        elif how == "edit":
            await reply("…")
            await interaction.edit_original_response(content=text)
        elif how == "defer":
            await interaction.response.defer()
            await interaction.followup.send(text)
        elif how == "direct":
            await reply("Sent.")
            await interaction.user.send(text)
        elif how == "logged":
            logging.getLogger("cogs.probe").error("Failed", exc_info=ValueError(text))
            await reply("Sorry.")
        elif how == "raise":
            raise ValueError(text)

    @app_commands.command()
    async def offer(self, interaction, labels: str, secret: bool = False):
        view = discord.ui.View(timeout=None)
        for label in labels.split(","):
            key = f"press:{label} for {interaction.user}"
            view.add_item(Pressable(discord.ui.Button(label=label, custom_id=key)))
        await interaction.response.send_message("Choose.", view=view, ephemeral=secret)

    @app_commands.command(nsfw=True)
    @app_commands.default_permissions(manage_guild=True)
    async def facts(self, interaction):
        facts = [interaction.channel.is_nsfw(), interaction.permissions.manage_channels]
        await interaction.response.send_message(f"{facts} d20={self.dice.roll(20)}")


class ProbeBot(commands.AutoShardedBot):
    def __init__(self, settings, *, dice, sandbox):
        super().__init__(commands.when_mentioned, intents=discord.Intents(guilds=True))
        self.services = SimpleNamespace(database=SimpleNamespace(prepare=lambda: asyncio.sleep(0)))
        self.probe = Probe(self, dice)

    async def setup_hook(self):
        self.add_dynamic_items(Pressable)
        await self.add_cog(self.probe)
        await self.tree.sync()


@pytest.fixture
def open_probe(monkeypatch, tmp_path):
    monkeypatch.setattr("bot.sandbox.session.create_bot", ProbeBot)
    return lambda: open_table(tmp_path / "probe.db")


@pytest.fixture
async def probe(open_probe):
    async with open_probe() as table:
        yield table
