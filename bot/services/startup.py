"""What one start must know of the others, earlier or simultaneous."""

import json
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from bot.services.call import NO_SERVER, Services
from bot.storage import housekeeping
from bot.storage.database import Transaction

T = TypeVar("T")


async def once_per_change(
    services: Services, name: str, value: str, action: Callable[[], Awaitable[T]]
) -> T:
    """Gives the action's result, which is kept as JSON for the starts that skip it.

    The write lock is held throughout, so a second process finds the work done.
    """

    async def work(tx: Transaction) -> T:
        kept = await housekeeping.recall(tx, f"{name} result")
        if kept is None or await housekeeping.recall(tx, name) != value:
            kept = json.dumps(await action())
            await housekeeping.remember(tx, f"{name} result", kept)
            await housekeeping.remember(tx, name, value)
        return cast("T", json.loads(kept))

    return await services.database.write(NO_SERVER, work)


async def forget(services: Services, name: str) -> None:
    """The next `once_per_change` of that name acts, whatever its value."""
    await services.database.write(NO_SERVER, lambda tx: housekeeping.remember(tx, name, ""))


async def failed_starts(services: Services, name: str) -> tuple[int, int]:
    """How many there have been in a row, and when the last was."""
    noted = await services.database.read(lambda tx: housekeeping.recall(tx, name))
    count, at = map(int, (noted or "0 0").split())
    return count, at


async def note_failed_starts(services: Services, name: str, count: int) -> None:
    noted = f"{count} {services.clock()}"
    await services.database.write(NO_SERVER, lambda tx: housekeeping.remember(tx, name, noted))
