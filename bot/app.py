"""Puts the bot together. Nothing connects or opens until it is started."""

from typing import Any

import discord
from discord import app_commands

from bot.config import Settings
from bot.dice.source import DiceSource, SystemDice
from bot.discord_internals import close_unconnected, keep_sent_fields
from bot.engine import AnySystem
from bot.errors import Refusal
from bot.services.call import Caller, Place, Services
from bot.services.privacy import retention
from bot.services.rolls import history as roll_history
from bot.services.timers import outbox
from bot.storage.database import Database
from bot.text import escape, hint
from bot.ui import buttons, welcome
from bot.ui.client import Client
from bot.ui.names import Names
from bot.ui.posting import NOT_SENT, code_of
from bot.ui.presence import Presence
from bot.ui.scheduler import DAY, Scheduler
from bot.ui.throttle import Throttle
from bot.ui.trackers import Trackers
from bot.ui.tree import Tree, sync_commands
from cogs.registry import ANY_GAME, GAMES, RULE_FILES, SHARED

DEFER_AFTER = 1.5
"""Seconds. Discord allows 3, but a deferred reply notifies nobody."""
TRACKER_INTERVAL = 5
SHARED_DATABASE_POLL = 60
"""Another process may have set a deadline that this one has not heard of."""
NOT_A_MEMBER = (10004, 50001)
"""Unknown guild, and missing access."""
ACCESS_EVENTS = (
    "on_guild_join",
    "on_guild_available",
    "on_guild_channel_update",
    "on_guild_role_update",
    "on_member_update",
    "on_thread_join",
    "on_thread_update",
)
"""Each may mean that the bot can post again. Its first argument is a guild, or belongs to one."""


class Turnkeeper(Client):
    def __init__(self, settings: Settings, dice: DiceSource, sandbox: bool) -> None:
        count, ids = settings.discord.shard_count, settings.discord.shard_ids
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            tree_cls=Tree,
            max_messages=None,
            shard_count=count,
            shard_ids=ids,  # type: ignore[arg-type]
        )
        keep_sent_fields(self)
        self._sandbox = sandbox
        self.answering = set()
        self.defer_after = None if sandbox else DEFER_AFTER
        database = Database(settings.database.url)
        self.services = Services(database, _systems(), dice, _now, _disabled(settings), ANY_GAME)
        limits = settings.limits
        self.throttle = Throttle(limits.command_burst, limits.commands_per_minute, not sandbox)
        self.trackers = Trackers(self, self.services, 0 if sandbox else TRACKER_INTERVAL)
        self.names = Names(self)
        self.presence = Presence(self.services)
        self._served = outbox.Shards(count, ids) if count and ids else None
        self._purge_after_days = settings.privacy.purge_after_days
        sleep = DAY if database.is_sqlite or sandbox else SHARED_DATABASE_POLL
        self.scheduler = Scheduler(
            self, self.services, self.trackers, self._served, sleep, self._tidy
        )
        self.services.on_wake = self.scheduler.wake
        self.add_listener(buttons.receive, "on_interaction")
        self.add_listener(self.presence.note_use, "on_interaction")
        self.add_listener(self.scheduler.disconnected, "on_shard_disconnect")
        self.add_listener(self.scheduler.reconnected, "on_shard_resumed")
        self.add_listener(self.scheduler.reconnected, "on_shard_ready")
        for event in ACCESS_EVENTS:
            self.add_listener(self._access_changed, event)

    async def setup_hook(self) -> None:
        await self.services.database.prepare()
        # Before connecting no reply is under way, so every unposted row is due at once.
        await outbox.hurry(self.services, self._served)
        for command in SHARED:
            self.tree.add_command(command)
        for game in GAMES:
            if game.system.name not in self.services.disabled:
                await self.add_cog(game())
        await sync_commands(self, always=self._sandbox)

    async def on_ready(self) -> None:
        self.scheduler.start()

    async def _access_changed(self, subject: Any, *_: object) -> None:
        if self.is_ready():  # Before that, every guild becomes available.
            guild = subject if isinstance(subject, discord.Guild) else subject.guild
            await outbox.retry_held(self.services, guild.id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.presence.note_membership(guild.id, present=True)
        await welcome.greet(self.services, self, guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is another event, and leaves the guild listed."""
        await self.presence.note_membership(guild.id, present=False)

    async def _tidy(self) -> None:
        await outbox.tidy(self.services)
        await roll_history.forget_old(self.services)
        self.names.forget()
        if not self._sandbox:  # A simulated Discord knows nothing of a real database's servers.
            await self.review_servers()
            await self.services.database.tidy()

    async def review_servers(self) -> None:
        def is_listed(guild_id: int) -> bool:
            return self.get_guild(guild_id) is not None

        days = self._purge_after_days
        await retention.review(self.services, self._served, days, is_listed, self._is_gone_from)

    async def _is_gone_from(self, guild_id: int) -> bool:
        try:
            await self.fetch_guild(guild_id, with_counts=False)
        except NOT_SENT as error:
            return code_of(error) in NOT_A_MEMBER
        return False

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        place = Place(channel.guild.id, channel.id, channel.id)
        await self.services.write(Caller(place), outbox.channel_deleted)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        place = Place(event.guild_id, event.thread_id, event.parent_id)
        await self.services.write(Caller(place), outbox.channel_deleted)

    async def close(self) -> None:
        await self.scheduler.close()
        await self.trackers.close()
        if self.user is not None:
            await super().close()
        else:
            await close_unconnected(self)
        await self.services.close()


def create_bot(
    settings: Settings, *, dice: DiceSource | None = None, sandbox: bool = False
) -> Turnkeeper:
    """A `sandbox` always syncs its commands, throttles and purges nothing, and edits at once."""
    return Turnkeeper(settings, dice or SystemDice(), sandbox)


def _now() -> int:
    return int(discord.utils.utcnow().timestamp())


def _systems() -> list[AnySystem]:
    return [*(game.system for game in GAMES), *RULE_FILES]


def _disabled(settings: Settings) -> list[str]:
    known = [system.name for system in _systems()]
    for name in settings.systems.disabled:
        if name not in known:
            raise Refusal(f"systems.disabled names no game “{escape(name)}”.{hint(name, known)}")
    return settings.systems.disabled
