"""Keeps a crash loop from using up the day's identifies, which would make Discord reset the token.

Two guards: our own count of failed starts, and Discord's count of what is left.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.discord_internals import Allowance
from bot.errors import Refusal
from bot.services import startup
from bot.ui.client import Client

log = logging.getLogger(__name__)

FREE_FAILURES = 2
FIRST_WAIT = 5
LONGEST_WAIT = 900
PROVEN_AFTER = 120
"""Seconds of running, after which a start counts as good even if no command has come."""
RESERVE = 20
"""Identifies left for reconnecting, and for a start after the fault is fixed."""


def wait_after(failures: int) -> int:
    if failures <= FREE_FAILURES:
        return 0
    return min(LONGEST_WAIT, FIRST_WAIT << (failures - FREE_FAILURES - 1))


def wait_within(allowance: Allowance | None, shards: int) -> float:
    """Once half are gone, the rest are spread over the time until they are renewed."""
    if allowance is None or allowance.remaining * 2 > allowance.total:
        return 0
    return allowance.renews_in / max(1, (allowance.remaining - RESERVE) // shards)


@asynccontextmanager
async def paced_start(bot: Client, allowance: Allowance | None) -> AsyncIterator[None]:
    """A start counts as failed until it gets a command, lasts a while, or is asked to stop."""
    services, shards = bot.services, bot.shard_ids or range(bot.shard_count or 1)
    name = f"failed starts of shard {min(shards)}"
    failures, last = await startup.failed_starts(services, name)
    if (wait := wait_after(failures) - max(0, services.clock() - last)) > 0:
        log.warning("The last %d starts failed. Waiting %d s before connecting.", failures, wait)
        await asyncio.sleep(wait)
    if spread := wait_within(allowance, len(shards)):
        log.warning("Discord's daily identifies run low. Waiting %d s before connecting.", spread)
        await asyncio.sleep(spread)
    await startup.note_failed_starts(services, name, failures + 1)

    async def reset_failures() -> None:
        with suppress(Refusal):  # An outage, which has been logged.
            await startup.note_failed_starts(services, name, 0)

    async def reset_once_proven() -> None:
        with suppress(TimeoutError):
            await bot.wait_for("interaction", timeout=PROVEN_AFTER)
        await reset_failures()

    proving = asyncio.create_task(reset_once_proven())
    try:
        yield
    except asyncio.CancelledError:
        if not proving.done():
            await reset_failures()
        raise
    finally:
        proving.cancel()
