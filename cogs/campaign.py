"""`/campaign` and `/setup`."""

from typing import Literal

import discord
from discord import ChannelType, app_commands

from bot.services import campaign_setup, campaigns, suggestions
from bot.services.files import campaigns as campaign_files
from bot.services.files.schemas import CAMPAIGN_LIMITS
from bot.services.party import overview
from bot.ui import files
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_write
from cogs.slash import Option, Slash


class PickedChannel(app_commands.Transformer):
    """A channel or forum as the interaction describes it, since the cached copy may be redacted."""

    type = discord.AppCommandOptionType.channel
    channel_types = [ChannelType.text, ChannelType.news, ChannelType.forum, ChannelType.media]

    async def transform(self, interaction: discord.Interaction, value: object) -> object:
        return value


async def _link(
    interaction: Interaction,
    campaign: str | None = None,
    channel: app_commands.AppCommandChannel | None = None,
) -> None:
    needed = discord.Permissions(view_channel=True, send_messages=True)
    allowed = channel is None or channel.permissions >= needed
    channel_id, adult = (channel.id, channel.nsfw) if channel else (None, False)
    await run_write(interaction, campaigns.link, campaign, channel_id, allowed, adult)


SETUP = Slash("setup", "GM: set up this channel's campaign in one form").reads(
    campaign_setup.open_form
)

GROUP = app_commands.Group(
    name="campaign", description="Channels that share GMs, a game, rules and deadlines"
)
Slash("start", "Start a campaign in this channel and its threads", GROUP).writes(
    campaigns.start,
    name="What to call it",
    system_name=Option("The game it plays", completer(suggestions.systems), "system"),
)
Slash("link", "Add a channel or forum to a campaign that you run", GROUP).calls(
    _link,
    campaign=Option("Which, if you run several", completer(suggestions.own_campaigns)),
    channel=Option("This one by default", type=PickedChannel),
)
Slash("unlink", "GM: take this channel out of its campaign", GROUP).writes(campaigns.unlink)
Slash("gm", "GM: add or remove a GM", GROUP).writes(
    campaigns.set_gm,
    user_id=Option("Who", name="user", type=discord.User),
    remove="Remove them instead",
)
Slash("show", "This campaign's GMs, channels, rules and characters", GROUP).reads(campaigns.show)
Slash("option", "GM: set a rule option for new encounters", GROUP).writes(
    campaigns.set_option,
    name=Option("The option", completer(suggestions.option_names, True)),
    value=Option("Its value", completer(suggestions.option_values, True, using=("name",))),
)
Slash("deadline", "GM: how long a turn or prompt may wait", GROUP).writes(
    campaigns.set_deadline,
    hours="0 for no deadline",
    then=Option(
        "remind tells the GM; pass takes the default; autopilot also plays on after two misses",
        type=Literal["remind", "pass", "autopilot"],
    ),
)
Slash("sheets", "GM: let players read each other's sheets in /party", GROUP).writes(
    overview.share_sheets, shared="False makes them private"
)
Slash("end", "GM: end the campaign; sheets stay with their owners", GROUP).writes(campaigns.end)
Slash("export", "Save this campaign's rules, sheets and story as files", GROUP).calls(
    files.export_campaign
)
Slash("import", "Start a campaign here from an exported file", GROUP).imports(
    campaign_files.import_campaign,
    CAMPAIGN_LIMITS,
    file="The JSON file from /campaign export",
    name="Another name for the campaign",
    adult=files.ADULT,
    rules="If this server has another version of its game: whose to keep",
)
