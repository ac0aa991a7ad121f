"""Servers that use the commands without the bot user: they keep their data, and are told once."""

from discord import Interaction

from bot.services.call import NO_SERVER, Caller, Services
from bot.services.privacy import retention
from bot.services.reply import Reply
from bot.ui.permissions import bot_is_absent
from bot.ui.places import guild_of
from bot.ui.posting import NOT_SENT


class Presence:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._noted_at: dict[int, int] = {}
        self._told: set[int] = set()

    async def note_use(self, interaction: Interaction) -> None:
        guild_id, now = guild_of(interaction), self._services.clock()
        if guild_id == NO_SERVER or not bot_is_absent(interaction):
            return
        if now - self._noted_at.get(guild_id, 0) >= retention.USE_NOTED_EVERY:
            self._noted_at[guild_id] = now
            await retention.note_use(self._services, guild_id)

    async def tell_once(self, interaction: Interaction, caller: Caller, reply: Reply) -> None:
        """Follows the reply with the warning, unless the reply holds it."""
        guild_id = caller.place.guild_id
        if not caller.posting_warning or not bot_is_absent(interaction) or guild_id in self._told:
            return
        self._told.add(guild_id)
        if not await retention.was_told(self._services, guild_id):
            try:
                if caller.posting_warning not in reply.text:
                    await interaction.followup.send(caller.posting_warning)
            except NOT_SENT:
                self._told.discard(guild_id)
            else:
                await retention.note_told(self._services, guild_id)

    async def note_membership(self, guild_id: int, present: bool) -> None:
        self._told.discard(guild_id)
        await retention.note_presence(self._services, guild_id, present)
