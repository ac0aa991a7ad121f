"""Bookkeeping for posts: a commit and its post cannot be atomic, so the log remembers."""

from bot.services.call import Call, Services
from bot.services.encounter import model as fights
from bot.services.encounter.log_entry import Entry
from bot.services.encounter.missed_posts import CANNOT_POST, FORBIDDEN, POSTING_TIME, restart_clocks
from bot.services.play import ending
from bot.services.reply import Receipt, Reply
from bot.services.views import turn_card
from bot.storage import campaigns, drafts, encounters, housekeeping, log, timers
from bot.storage.database import Transaction
from bot.storage.log import LogRow
from bot.storage.timers import Due, Shards

__all__ = ["CANNOT_POST", "FORBIDDEN", "POSTING_TIME", "Due", "Shards"]

MAX_RETRY = 3600
REQUESTS_KEPT = 86400


async def agenda(services: Services, shards: Shards | None) -> tuple[list[Due], list[Due]]:
    """The coming deadlines, and the posts that have not gone out."""

    async def work(tx: Transaction) -> tuple[list[Due], list[Due]]:
        return await timers.deadlines(tx, shards), await timers.posts(tx, shards)

    return await services.database.read(work)


async def hurry(services: Services, shards: Shards | None) -> None:
    """Make every post that has not gone out due now."""
    await services.database.write(0, lambda tx: timers.hurry_posts(tx, shards, services.clock()))


async def claim(call: Call, encounter_id: int) -> Reply | None:
    """The post for whatever is unposted and due. A failure brings it round again."""
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    if row is None:
        return None
    due = await log.unposted(call.tx, row)
    if row.trouble:  # The channel looks open again, so all that was held goes now.
        await encounters.note(call.tx, call.guild_id, row.id, trouble=None)
    else:
        due = [each for each in due if (each.post_after or 0) <= call.now]
    if not due:
        return None
    if not call.allows(row.system):
        await hold(call, encounter_id, CANNOT_POST)
        return None
    await _retry_later(call, row.id, due)
    encounter = await fights.load(call, row)
    await restart_clocks(encounter, due)
    return turn_card.announcement(encounter, [*map(Entry.of, due)], [each.version for each in due])


async def defer(call: Call, encounter_id: int) -> None:
    """Try an encounter's posts again later."""
    if row := await encounters.by_id(call.tx, call.guild_id, encounter_id):
        await _retry_later(call, row.id, await log.unposted(call.tx, row))


async def _retry_later(call: Call, encounter_id: int, unposted: list[LogRow]) -> None:
    """The older the post, the longer the wait."""
    if unposted:
        retry = call.now + min(MAX_RETRY, max(POSTING_TIME, call.now - unposted[0].at))
        versions = [each.version for each in unposted]
        await log.schedule_post(call.tx, call.guild_id, encounter_id, versions, retry)
        call.wake(retry)


async def hold(call: Call, encounter_id: int, trouble: str) -> None:
    """Stop trying. The next reply in that channel carries what was missed."""
    await encounters.note(call.tx, call.guild_id, encounter_id, trouble=trouble)


async def retry_held(services: Services, guild_id: int) -> None:
    """Something changed in the server that may let the bot post again."""
    if held := await services.database.read(lambda tx: timers.held_channels(tx, guild_id)):
        now = services.clock()
        await services.database.write(
            guild_id, lambda tx: encounters.make_due(tx, guild_id, now, held)
        )
        services.on_wake(now)


async def mark_posted(services: Services, receipt: Receipt) -> None:
    """Of those that queue together for SQLite's writer, the first marks all in one statement."""
    posted = services.posted if services.database.is_sqlite else []

    async def work(tx: Transaction) -> None:
        rows, posted[:] = posted[:], []
        await log.mark_posted(tx, rows)

    if receipt.versions:
        posted += [(receipt.guild_id, receipt.encounter_id, each) for each in receipt.versions]
        await services.database.write(receipt.guild_id, work)


async def tracker_of(services: Services, receipt: Receipt) -> int | None:
    row = await services.database.read(
        lambda tx: encounters.by_id(tx, receipt.guild_id, receipt.encounter_id)
    )
    return row.tracker_id if row else None


async def set_tracker(services: Services, receipt: Receipt, message_id: int | None) -> None:
    guild_id, encounter_id = receipt.guild_id, receipt.encounter_id
    await services.database.write(
        guild_id, lambda tx: encounters.note(tx, guild_id, encounter_id, tracker_id=message_id)
    )


async def channel_deleted(call: Call) -> None:
    """End the fights of a channel and its threads, which frees their characters."""
    channel_id = call.place.channel_id
    for row in await encounters.open_under(call.tx, call.guild_id, channel_id):
        await ending.close(await fights.load(call, row, leaving=True))
    await campaigns.unlink(call.tx, call.guild_id, channel_id)


async def tidy(services: Services) -> None:
    before = services.clock() - REQUESTS_KEPT
    await services.database.write(0, lambda tx: housekeeping.forget_requests(tx, before))
    await services.database.write(0, lambda tx: drafts.forget_old(tx, services.clock()))
