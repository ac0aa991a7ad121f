"""SimCord with what it lacks added. Every use of its internals is here, for the pinned version."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, cast

import discord
import simcord
from simcord._runtime import _CallbackRecord
from simcord.backend import serializers
from simcord.backend.models import Channel, Interaction, Message
from simcord.backend.ops import commands as command_store
from simcord.backend.ops.base import BackendBase
from simcord.backend.state import Backend
from simcord.http.routes import commands as command_routes

BOT_NAME = "Turnkeeper"

_TIMEOUT = 60.0  # Real seconds in which the bot must finish what one action began.
_POLL = 0.002
_TICK = 0.001
_LONG_TIMER = 5.0  # Longer timers fire only when the simulated clock is moved.
_ROUNDING = 1e-7  # Lets a timer that is due at the very end of a wait fire within it.
_DAY = 86400


class Discord(Backend):
    """The simulated service: adds age restriction, chosen ids and a record of what was posted."""

    def __init__(self) -> None:
        self.next_id: int | None = None  # If set, the id of the next thing that is made.
        super().__init__()
        self.bot_user.name = BOT_NAME
        self.adult_channels: set[int] = set()
        # Copies made on arrival, since an edit changes whom a message mentions but pings nobody.
        self.posted: list[Message] = []
        self.touched: dict[int, int] = {}  # For an edited panel, an id as of its latest edit.

    def snowflake(self) -> int:
        chosen, self.next_id = self.next_id, None
        return self.reserve_id(chosen) if chosen else super().snowflake()

    def new_interaction(self, *args: Any, **kwargs: Any) -> Interaction:
        self.advance_clock(_TICK)  # So that of two actions, one is always the later.
        return super().new_interaction(*args, **kwargs)

    def commit_message(self, message: Message, *, broadcast: bool = True) -> Message:
        self.posted.append(dataclasses.replace(message))
        return super().commit_message(message, broadcast=broadcast)

    def edit_message(self, channel_id: int, message_id: int, fields: dict[str, Any]) -> Message:
        """A panel that changes under its user's thumb is as good as a new message."""
        message = super().edit_message(channel_id, message_id, fields)
        if message.is_ephemeral:
            self.touched[message.id] = self.snowflake()
            if all(each.id != message.id for each in self.posted):
                self.posted.append(dataclasses.replace(message))
        return message

    def reset_channel(self, channel_id: int, welcome: str, keep: set[int]) -> None:
        """Make `welcome` a channel's first message, followed only by those to keep."""
        self.next_id = discord.utils.time_snowflake(self.clock._epoch, high=True)
        first = self.create_message(channel_id, self.bot_user.id, welcome, broadcast=False)
        kept = {key: message for key, message in self.messages[channel_id].items() if key in keep}
        self.messages[channel_id] = {first.id: first} | kept

    def get_command_permissions(self, guild_id: int, command_id: int) -> list[dict[str, Any]]:
        # A server may show any command to everyone, so only the bot's own checks count.
        everyone = {"id": str(guild_id), "type": 1, "permission": True}
        return super().get_command_permissions(guild_id, command_id) or [everyone]


class Simulator(simcord.Env):
    backend: Discord

    def __init__(self, bot: discord.Client, start: datetime) -> None:
        super().__init__(bot, shard_count=bot.shard_count or 1, settle_timeout=_TIMEOUT)
        self.backend = Discord()
        self.backend.clock._epoch = start

    async def close_bot(self) -> None:
        with self._bot_scope():
            await self.bot.close()

    @contextmanager
    def showing(self, seen: Message) -> Iterator[None]:
        """Let a user press what `seen` showed, as a slow client can after the bot has edited it."""
        stored = self.backend.get_message(seen.channel_id, seen.id)
        current, stored.components = stored.components, seen.components
        stop = self._register_dispatch_observer(lambda _: setattr(stored, "components", current))
        try:
            yield
        finally:
            stop()

    async def skip_time(self, seconds: float) -> None:
        """Move the clock, waking each timer at its own time."""
        end = self._virtual_time + seconds + _ROUNDING
        # A day at a time, since SimCord's timeout covers a whole call.
        while self._virtual_time < end:
            await self.advance_time(min(_DAY, max(_ROUNDING, end - self._virtual_time)))

    def _schedule_timer(self, record: _CallbackRecord, *args: Any, **kwargs: Any) -> None:
        if record.when is not None and record.when - self._virtual_time < _LONG_TIMER:
            super()._schedule_timer(record, *args, **kwargs)

    async def _settle_internal(self, **options: Any) -> None:
        # SimCord allows start-up 5 s, too few on a busy machine, and polls only every 50 ms.
        options.update(timeout=None, idle=_POLL)
        await super()._settle_internal(**options)


def _channel_payload(backend: BackendBase, channel: Channel) -> Any:
    payload = cast("dict[str, Any]", _plain_channel_payload(backend, channel))
    if isinstance(backend, Discord) and channel.guild_id and not channel.is_thread:
        payload["nsfw"] = channel.id in backend.adult_channels
    return payload


_plain_channel_payload = serializers.channel_payload
serializers.channel_payload = _channel_payload
for _module in (command_store, command_routes):
    vars(_module)["COMMAND_FIELDS"] += ("nsfw",)
