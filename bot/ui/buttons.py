"""Receives every button press, on messages of any age."""

import re
from functools import partial
from typing import Any, Self

import discord

from bot.services import buttons
from bot.services.privacy import deleting
from bot.ui.responding import handle, run_write


class Press(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=r"tk:[a-z]+:.*"):
    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str]
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match.string))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        _, verb, argument = self.custom_id.split(":", 2)
        if verb == deleting.ERASE:  # It takes many transactions.
            services = interaction.client.services
            await handle(interaction, partial(deleting.press, services, argument))
        else:
            await run_write(interaction, buttons.press, verb, argument)
