"""Use cases that only read but may take long. A worker runs them, on a connection of its own."""

import asyncio
from collections.abc import Collection
from functools import partial
from typing import TypeVar

from bot.dice.source import SystemDice
from bot.engine import AnySystem
from bot.errors import Refusal
from bot.services.call import Caller, Services, UseCase
from bot.storage.database import Database
from bot.storage.outages import Outage

T = TypeVar("T")


async def read(services: Services, caller: Caller, use_case: UseCase[T]) -> T:
    """`Services.read` in a worker. The use case and its result must pickle."""
    url = services.database.url.render_as_string(hide_password=False)
    games = list(services.systems.values())
    job = partial(
        _read_in_worker, url, games, services.disabled, services.any_game, services.clock()
    )
    result: T = await services.workers.run(job, caller, use_case)
    return result


def _read_in_worker(
    url: str,
    games: list[AnySystem],
    disabled: Collection[str],
    any_game: str | None,
    now: int,
    caller: Caller,
    use_case: UseCase[T],
) -> T:
    async def run() -> T:
        async with Database(url) as database:
            services = Services(database, games, SystemDice(), lambda: now, disabled, any_game)
            return await services.read(caller, use_case)

    try:
        return asyncio.run(run())
    except Outage as outage:
        raise Refusal(str(outage)) from None  # Unpickling an Outage would word it twice.
