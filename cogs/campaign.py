"""`/campaign`."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.services import campaigns, suggestions
from bot.services.files import campaigns as campaign_files
from bot.services.files.schemas import CAMPAIGN_LIMITS
from bot.ui import files
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write


class PickedChannel(app_commands.Transformer):
    """A channel or forum as the interaction describes it, since the cached copy may be redacted."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.forum, kinds.media]

    async def transform(self, interaction: discord.Interaction, value: object) -> object:
        return value


class Campaigns(commands.Cog):
    campaign = app_commands.Group(
        name="campaign", description="Channels that share GMs, a game, rules and deadlines"
    )

    @campaign.command(description="Start a campaign in this channel and its threads")
    @app_commands.describe(name="What to call it", system="The game it plays")
    @app_commands.autocomplete(system=completer(suggestions.systems))
    async def start(self, interaction: Interaction, name: str, system: str) -> None:
        await run_write(interaction, campaigns.start, name, system)

    @campaign.command(description="Add a channel or forum to a campaign that you run")
    @app_commands.describe(campaign="Which, if you run several", channel="This one by default")
    @app_commands.autocomplete(campaign=completer(suggestions.own_campaigns))
    async def link(
        self,
        interaction: Interaction,
        campaign: str | None = None,
        channel: app_commands.Transform[app_commands.AppCommandChannel, PickedChannel]
        | None = None,
    ) -> None:
        needed = discord.Permissions(view_channel=True, send_messages=True)
        allowed = channel is None or channel.permissions >= needed
        channel_id = channel.id if channel else None
        await run_write(interaction, campaigns.link, campaign, channel_id, allowed)

    @campaign.command(description="GM: take this channel out of its campaign")
    async def unlink(self, interaction: Interaction) -> None:
        await run_write(interaction, campaigns.unlink)

    @campaign.command(description="GM: add or remove a GM")
    @app_commands.describe(user="Who", remove="Remove them instead")
    async def gm(self, interaction: Interaction, user: discord.User, remove: bool = False) -> None:
        await run_write(interaction, campaigns.set_gm, user.id, remove)

    @campaign.command(description="This campaign's GMs, channels, rules and characters")
    async def show(self, interaction: Interaction) -> None:
        await run_read(interaction, campaigns.show)

    @campaign.command(description="GM: set a rule option for new encounters")
    @app_commands.describe(name="The option", value="Its value")
    @app_commands.autocomplete(
        name=completer(suggestions.option_names, True),
        value=completer(suggestions.option_values, True, using=("name",)),
    )
    async def option(self, interaction: Interaction, name: str, value: str) -> None:
        await run_write(interaction, campaigns.set_option, name, value)

    @campaign.command(description="GM: how long a turn or prompt may wait")
    @app_commands.describe(
        hours="0 for no deadline", then="remind tells the GM; pass takes the prompt's default"
    )
    async def deadline(
        self, interaction: Interaction, hours: float, then: Literal["remind", "pass"] = "remind"
    ) -> None:
        await run_write(interaction, campaigns.set_deadline, hours, then)

    @campaign.command(description="GM: end the campaign; sheets stay with their owners")
    async def end(self, interaction: Interaction) -> None:
        await run_write(interaction, campaigns.end)

    @campaign.command(description="Save this campaign's rules, sheets and transcripts as files")
    async def export(self, interaction: Interaction) -> None:
        await files.export_campaign(interaction)

    @campaign.command(name="import", description="Start a campaign here from an exported file")
    @app_commands.describe(
        file="The JSON file from /campaign export",
        name="Another name for the campaign",
        adult=files.ADULT,
    )
    async def import_campaign(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: str | None = None,
        adult: bool = False,
    ) -> None:
        await files.receive(
            interaction, file, CAMPAIGN_LIMITS, campaign_files.import_campaign, name, adult
        )
