"""Work that several processes starting together must do only once."""

from collections.abc import Awaitable, Callable

from bot.services.call import NO_SERVER, Services
from bot.storage import housekeeping
from bot.storage.database import Transaction


async def once_per_change(
    services: Services, name: str, value: str, action: Callable[[], Awaitable[None]]
) -> None:
    """The write lock is held throughout, so a second process finds the work done."""

    async def work(tx: Transaction) -> None:
        if await housekeeping.recall(tx, name) != value:
            await action()
            await housekeeping.remember(tx, name, value)

    await services.database.write(NO_SERVER, work)
