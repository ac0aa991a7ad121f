"""A server's data is purged some days after the bot has left it and its last use."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.services.call import NO_SERVER, Call, Caller, Place, Services
from bot.storage import erasure, servers
from bot.storage.timers import Shards

log = logging.getLogger(__name__)

DAY = 86400
USE_NOTED_EVERY = 3600


async def note_presence(services: Services, guild_id: int, present: bool) -> None:
    async def note(call: Call) -> None:
        if present != (call.server.removed_at is None):
            call.server.removed_at = None if present else call.now
            await servers.save(call.tx, call.server)
            if present:
                await servers.forget_telling(call.tx, guild_id)

    await services.write(_bot_in(guild_id), note)


async def note_use(services: Services, guild_id: int) -> None:
    """For a server without the bot. The time noted covers all use until the next note."""

    async def note(call: Call) -> None:
        call.server.removed_at = call.now + USE_NOTED_EVERY
        await servers.save(call.tx, call.server)

    await services.write(_bot_in(guild_id), note)


async def was_told(services: Services, guild_id: int) -> bool:
    return await services.database.read(lambda tx: servers.was_told(tx, guild_id))


async def note_told(services: Services, guild_id: int) -> None:
    await services.database.write(guild_id, lambda tx: servers.mark_told(tx, guild_id))


def _bot_in(guild_id: int) -> Caller:
    return Caller(Place(guild_id, 0, 0))


async def review(
    services: Services,
    shards: Shards | None,
    days: int,
    is_listed: Callable[[int], bool],
    is_gone: Callable[[int], Awaitable[bool]],
) -> None:
    """Catch up on removals and returns that went unseen, and purge what is due.

    `is_listed` is the gateway's word, which may be stale, so nothing is purged until `is_gone`
    has had it from Discord afresh.
    """
    stored = await services.database.read(lambda tx: erasure.stored_guilds(tx, shards))
    stored.pop(NO_SERVER, None)
    cutoff = services.clock() - days * DAY
    for guild_id, removed_at in stored.items():
        listed = is_listed(guild_id)
        if listed != (removed_at is None):
            await note_presence(services, guild_id, listed)
        elif removed_at is not None and removed_at <= cutoff and await is_gone(guild_id):
            await services.write(_bot_in(guild_id), partial(_purge, cutoff=cutoff))


async def _purge(call: Call, cutoff: int) -> None:
    removed_at = call.server.removed_at
    if removed_at is None or removed_at > cutoff:
        return  # The bot has just been added back, or used.
    if not await servers.played_since(call.tx, call.guild_id, cutoff):  # Use may have gone unnoted.
        await erasure.purge_guild(call.tx, call.guild_id)
        log.info("Purged the data of server %d", call.guild_id)
