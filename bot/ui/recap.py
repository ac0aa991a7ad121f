"""`/recap` and its buttons. Discord says which of the story's channels the caller can read."""

from bot.services.call import Caller
from bot.services.reply import Reply
from bot.services.story import recap
from bot.ui import readable
from bot.ui.client import Interaction
from bot.ui.responding import handle


async def run(interaction: Interaction, argument: str = "") -> None:
    async def work(caller: Caller) -> Reply:
        read = interaction.client.services.read
        ids = await read(caller, lambda call: recap.channels(call, argument))
        asked = await readable.among(interaction, ids)
        channels = readable.in_cache(interaction) | {id for id in asked if asked[id]}
        return await read(caller, lambda call: recap.show(call, channels, argument))

    await handle(interaction, work)
