"""A server's data is purged some days after the bot is removed from it."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.services.call import NO_SERVER, Call, Caller, Place, Services
from bot.storage import erasure, servers
from bot.storage.timers import Shards

log = logging.getLogger(__name__)

DAY = 86400


async def note_presence(services: Services, guild_id: int, present: bool) -> None:
    await services.write(Caller(Place(guild_id, 0, 0)), partial(_note, present=present))


async def _note(call: Call, present: bool) -> None:
    if present != (call.server.removed_at is None):
        call.server.removed_at = None if present else call.now
        await servers.save(call.tx, call.server)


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
            await services.write(Caller(Place(guild_id, 0, 0)), partial(_purge, cutoff=cutoff))


async def _purge(call: Call, cutoff: int) -> None:
    removed_at = call.server.removed_at
    if removed_at is not None and removed_at <= cutoff:  # The bot may have just been added back.
        await erasure.purge_guild(call.tx, call.guild_id)
        log.info("Purged the data of server %d", call.guild_id)
