"""Receives every press, pick and submitted form, on messages of any age."""

from functools import partial
from typing import Any, cast

from discord import InteractionType

from bot.discord_internals import uploaded
from bot.services import buttons
from bot.services.games import installing
from bot.services.play.simulating import KEY as SIMULATE
from bot.services.views import verbs
from bot.systems.rulefile import LIMITS
from bot.ui import files, recap, simulating
from bot.ui.client import Interaction
from bot.ui.controls import submitted
from bot.ui.responding import handle


async def receive(interaction: Interaction) -> None:
    data, services = cast("dict[str, Any]", interaction.data), interaction.client.services
    if not data.get("custom_id", "").startswith("tk:"):
        return
    _, verb, argument = data["custom_id"].split(":", 2)
    if interaction.type is InteractionType.modal_submit:
        if verb == verbs.INSTALL:
            await files.receive(installing.install, LIMITS, interaction, uploaded(interaction))
            return
        await handle(
            interaction, partial(buttons.submit, services, verb, argument, submitted(data))
        )
        return
    if "values" in data:
        argument += ":" + ",".join(data["values"])
    if verb == verbs.OPEN and argument == f"{verbs.AS_GM}:{SIMULATE}":
        await simulating.run(interaction)  # Unlike the menu's other tools, it draws.
        return
    if verb == verbs.STORY:
        await recap.run(interaction, argument)  # It must ask Discord what the caller can read.
        return
    await handle(interaction, partial(buttons.press, services, verb, argument))
