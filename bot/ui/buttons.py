"""Receives every button press, on messages of any age."""

import re
from functools import partial
from typing import Any, Self

import discord

from bot.services import buttons
from bot.services.privacy import deleting
from bot.ui.posting import BUTTON_ID
from bot.ui.responding import handle, run_write


class Press(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=BUTTON_ID):
    def __init__(self, custom_id: str, verb: str, argument: str) -> None:
        super().__init__(discord.ui.Button(custom_id=custom_id))
        self.verb, self.argument = verb, argument

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str]
    ) -> Self:
        return cls(match.string, match["verb"], match["argument"])

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        if self.verb == deleting.ERASE:  # It takes many transactions.
            services = interaction.client.services
            await handle(interaction, partial(deleting.press, services, self.argument))
        else:
            await run_write(interaction, buttons.press, self.verb, self.argument)
