"""The timer: fires deadlines, and posts whatever was committed but never announced."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator

from bot.errors import Refusal
from bot.services.call import Caller, Place
from bot.services.timers import deadlines, outbox
from bot.services.timers.outbox import Due, Shards
from bot.ui import posting
from bot.ui.client import Client
from bot.ui.permissions import Channel, may_send
from bot.ui.places import place_of

log = logging.getLogger(__name__)

DAY = 86400
AFTER_FAILURE = 30
FOR_EVER = 2**62
AT_ONCE = 4
"""Encounters attended together. More would press on Discord's 50 requests a second."""


class Scheduler:
    """One alarm, set for the next thing due. Nothing runs in between."""

    def __init__(self, client: Client, shards: Shards | None, longest_sleep: int) -> None:
        self._client = client
        self._services = client.services
        self._shards = shards
        self._longest_sleep = longest_sleep
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = FOR_EVER
        self._round: asyncio.Task[None] | None = None
        self._serving_since: int | None = None
        self._offline: set[int] = set()
        self._tidied_at = 0
        self.chores: list[Callable[[], Awaitable[None]]] = [lambda: outbox.tidy(self._services)]
        """Run at start-up and then daily."""

    async def catch_up(self) -> None:
        """Before connecting no reply is under way, so no post needs time to get through."""
        await outbox.hurry(self._services, self._shards)

    def start(self) -> None:
        """Also after an outage, since nobody could answer during it."""
        self._serving_since = self._services.clock()
        self.wake(self._serving_since)

    def disconnected(self, shard_id: int) -> None:
        """discord.py keeps its cache meanwhile, so nothing else shows that no command arrives."""
        self._offline.add(shard_id)

    def reconnected(self, shard_id: int) -> None:
        self._offline.discard(shard_id)
        if self._serving_since is not None:
            self.start()

    def wake(self, at: int) -> None:
        if at >= self._alarm_at or self._serving_since is None:
            return
        if self._alarm is not None:
            self._alarm.cancel()
        self._alarm_at = at
        if self._round is None:
            self._set_alarm()

    async def close(self) -> None:
        self._serving_since = None
        if self._alarm is not None:
            self._alarm.cancel()
        if self._round is not None:
            self._round.cancel()
            await asyncio.gather(self._round, return_exceptions=True)

    def _set_alarm(self) -> None:
        delay = max(0, self._alarm_at - self._services.clock())
        self._alarm = asyncio.get_running_loop().call_later(delay, self._ring)

    def _ring(self) -> None:
        self._alarm_at = FOR_EVER
        self._round = asyncio.create_task(self._make_round())

    async def _make_round(self) -> None:
        try:
            next_due = await self._serve()
        except Exception:
            log.exception("The timer failed, and will try again")
            next_due = self._services.clock() + AFTER_FAILURE
            # The database is most likely down, so nobody can answer: count it as downtime.
            self._serving_since = self._serving_since and next_due
        self._round = None
        latest = self._services.clock() + self._longest_sleep
        self._alarm_at = min(self._alarm_at, next_due, latest)
        self._set_alarm()

    async def _serve(self) -> int:
        """Returns when to come round again."""
        if self._offline:
            return FOR_EVER
        now = self._services.clock()
        timers, posts = await outbox.agenda(self._services, self._shards)
        due = {each.encounter_id: each for each in posts + timers if each.at <= now}
        waiting = iter(due.values())
        async with asyncio.TaskGroup() as workers:
            for _ in range(AT_ONCE):
                workers.create_task(self._visit_all(waiting))
        if now - self._tidied_at >= DAY:
            self._tidied_at = now
            for chore in self.chores:
                await chore()
        return now if due else min((each.at for each in timers + posts), default=FOR_EVER)

    async def _visit_all(self, waiting: Iterator[Due]) -> None:
        for due in waiting:
            if not self._offline:
                await self._visit(due)

    async def _visit(self, due: Due) -> None:
        unknown, write = Place(due.guild_id, due.channel_id, due.channel_id), self._services.write
        try:
            if channel := await self._reach(due, unknown):
                await self._attend(due, channel)
            else:
                await write(Caller(unknown), lambda call: deadlines.suspend(call, due.encounter_id))
            return
        except Refusal as refusal:
            log.warning("The timer cannot move encounter %d on: %s", due.encounter_id, refusal)
        except Exception:
            log.exception("The timer failed on encounter %d", due.encounter_id)
        # Put off, so that one stuck encounter cannot keep the timer spinning.
        await write(Caller(unknown), lambda call: deadlines.postpone(call, due.encounter_id))
        await write(Caller(unknown), lambda call: outbox.defer(call, due.encounter_id))

    async def _reach(self, due: Due, unknown: Place) -> Channel | None:
        """The channel, if a post would get there now. Otherwise its posts are put off."""
        client, id = self._client, due.encounter_id
        guild, write = client.get_guild(due.guild_id), self._services.write
        if guild is not None and guild.unavailable:
            await write(Caller(unknown), lambda call: outbox.defer(call, id))
            return None
        try:
            # Never the cached copy: only an answer shows that the network and the access are there.
            channel = guild and await client.fetch_channel(due.channel_id)
        except posting.NOT_SENT as error:
            await posting.note_failure(client, unknown, id, error)
            return None
        if isinstance(channel, Channel) and may_send(channel):
            return channel
        await write(Caller(unknown), lambda call: outbox.hold(call, id, outbox.CANNOT_POST))
        return None

    async def _attend(self, due: Due, channel: Channel) -> None:
        place = place_of(due.guild_id, due.channel_id, channel)
        caller, id, since = Caller(place), due.encounter_id, self._serving_since or 0
        await self._services.write(caller, lambda call: deadlines.tick(call, id, since))
        reply = await self._services.write(caller, lambda call: outbox.claim(call, id))
        if reply and await posting.post(self._client, place, reply) and reply.receipt:
            await self._client.trackers.update(reply.receipt)
