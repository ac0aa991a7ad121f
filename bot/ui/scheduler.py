"""The timer: fires deadlines, and posts whatever was committed but never announced."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial

import discord

from bot.errors import Refusal
from bot.services.call import Caller, Place, Services
from bot.services.timers import deadlines, outbox
from bot.services.timers.outbox import Due, Shards
from bot.ui import posting
from bot.ui.permissions import Channel, may_send
from bot.ui.places import place_of
from bot.ui.trackers import Trackers

log = logging.getLogger(__name__)

DAY = 86400
AFTER_FAILURE = 30
NEVER = 2**62
AT_ONCE = 4
"""Encounters handled in parallel. More would come near Discord's 50 requests a second."""


@dataclass
class Scheduler:
    """One alarm, set for the next thing due. Nothing runs in between."""

    client: discord.Client
    services: Services
    trackers: Trackers
    shards: Shards | None
    longest_sleep: int
    tidy: Callable[[], Awaitable[None]]
    """Runs at start-up and then daily."""

    def __post_init__(self) -> None:
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = NEVER
        self._round: asyncio.Task[None] | None = None
        self._serving_since: int | None = None
        self._offline: set[int] = set()
        self._tidied_at = 0

    def start(self) -> None:
        """Also after an outage, since nobody could answer during it."""
        self._serving_since = self.services.clock()
        self.wake(self._serving_since)

    async def disconnected(self, shard_id: int) -> None:
        """discord.py keeps its cache meanwhile, so nothing else shows that no command arrives."""
        self._offline.add(shard_id)

    async def reconnected(self, shard_id: int) -> None:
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
        delay = max(0, self._alarm_at - self.services.clock())
        self._alarm = asyncio.get_running_loop().call_later(delay, self._start_round)

    def _start_round(self) -> None:
        self._alarm_at = NEVER
        self._round = asyncio.create_task(self._run_round())

    async def _run_round(self) -> None:
        try:
            next_due = await self._handle_all_due()
        except Exception:
            log.exception("The timer failed, and will try again")
            next_due = self.services.clock() + AFTER_FAILURE
            # The database is most likely down, so nobody can answer: count it as downtime.
            self._serving_since = self._serving_since and next_due
        self._round = None
        latest = self.services.clock() + self.longest_sleep
        self._alarm_at = min(self._alarm_at, next_due, latest)
        self._set_alarm()

    async def _handle_all_due(self) -> int:
        """Returns when the next round is needed."""
        if self._offline:
            return NEVER
        now = self.services.clock()
        timers, posts = await outbox.agenda(self.services, self.shards)
        due = {each.encounter_id: each for each in posts + timers if each.at <= now}
        waiting = iter(due.values())
        async with asyncio.TaskGroup() as workers:
            for _ in range(AT_ONCE):
                workers.create_task(self._work_through(waiting))
        if now - self._tidied_at >= DAY:
            self._tidied_at = now
            await self.tidy()
        return now if due else min((each.at for each in timers + posts), default=NEVER)

    async def _work_through(self, waiting: Iterator[Due]) -> None:
        for due in waiting:
            if not self._offline:
                await self._handle(due)

    async def _handle(self, due: Due) -> None:
        id, place = due.encounter_id, Place(due.guild_id, due.channel_id, due.channel_id)
        write = partial(self.services.write, Caller(place))
        try:
            if channel := await self._open_channel(place, id):
                await self._fire_and_post(place_of(due.guild_id, due.channel_id, channel), id)
            else:
                await write(lambda call: deadlines.suspend(call, id))
            return
        except Refusal as refusal:
            log.warning("The timer cannot move encounter %d on: %s", id, refusal)
        except Exception:
            log.exception("The timer failed on encounter %d", id)
        # Postponed, so that one stuck encounter cannot keep the timer spinning.
        await write(lambda call: deadlines.postpone(call, id))
        await write(lambda call: outbox.defer(call, id))

    async def _open_channel(self, place: Place, id: int) -> Channel | None:
        """The channel, if a post would get there now. Otherwise its posts are postponed."""
        guild, write = self.client.get_guild(place.guild_id), self.services.write
        if guild is not None and guild.unavailable:
            await write(Caller(place), lambda call: outbox.defer(call, id))
            return None
        try:
            # Never the cached copy: only an answer shows that the network and the access are there.
            channel = guild and await self.client.fetch_channel(place.channel_id)
        except posting.NOT_SENT as error:
            await posting.note_failure(self.services, place, id, error)
            return None
        if isinstance(channel, Channel) and may_send(channel):
            return channel
        await write(Caller(place), lambda call: outbox.hold(call, id, outbox.CANNOT_POST))
        return None

    async def _fire_and_post(self, place: Place, id: int) -> None:
        caller, since = Caller(place), self._serving_since or 0
        await self.services.write(caller, lambda call: deadlines.tick(call, id, since))
        reply = await self.services.write(caller, lambda call: outbox.claim(call, id))
        if reply and await posting.post(self.services, self.client, place, reply):
            await self.trackers.update(reply.receipt)
