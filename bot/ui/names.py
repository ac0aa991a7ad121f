"""A mention that pings nobody may show as a bare id, so the person's name goes beside it."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import discord

from bot.services.reply import Reply
from bot.text import escape
from bot.ui.posting import NOT_SENT

MAX_LOOKUPS = 10
LOOKUP_TIME = 1.0

_MENTION = re.compile(r"<@(\d+)>")


class Names:
    """Held in memory, for a day at most. None is stored."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._known: dict[tuple[int | None, int], str] = {}

    def forget(self) -> None:
        self._known.clear()

    async def added_to(self, reply: Reply, interaction: discord.Interaction) -> Reply:
        guild_id = interaction.guild_id
        for user in (interaction.user, *(value for _, value in interaction.namespace)):
            if isinstance(user, discord.User | discord.Member):
                self._known[guild_id, user.id] = user.display_name
        # Discord's clients can name the caller and those pinged in a text, but nobody in an embed.
        assert self._client.user is not None
        resolved = {interaction.user.id, self._client.user.id, *reply.pings}
        text = await self._named([reply.text], guild_id, resolved)
        card = reply.card and replace(
            reply.card, lines=await self._named(reply.card.lines, guild_id, ())
        )
        return replace(reply, text=text[0], card=card)

    async def _named(
        self, lines: list[str], guild_id: int | None, skipped: Collection[int]
    ) -> list[str]:
        users = [int(id) for id in dict.fromkeys(_MENTION.findall("\n".join(lines)))]
        unknown = [id for id in users if id not in skipped and (guild_id, id) not in self._known]
        if unknown:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOKUP_TIME):
                    await asyncio.gather(
                        *(self._look_up(guild_id, id) for id in unknown[:MAX_LOOKUPS])
                    )

        def with_name(found: re.Match[str]) -> str:
            name = None if int(found[1]) in skipped else self._known.get((guild_id, int(found[1])))
            return f"{found[0]} ({escape(name)})" if name else found[0]

        return [_MENTION.sub(with_name, line) for line in lines]

    async def _look_up(self, guild_id: int | None, user_id: int) -> None:
        """Fetches the user, not the member: either they or the bot may have left the server."""
        with suppress(*NOT_SENT):
            self._known[guild_id, user_id] = (await self._client.fetch_user(user_id)).display_name
