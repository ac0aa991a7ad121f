"""The one pool of processes for heavy work, so that no member can stall the rest."""

import asyncio
import multiprocessing
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from pebble import ProcessPool

P = ParamSpec("P")
T = TypeVar("T")

SECONDS = 15.0


class Workers:
    def __init__(self) -> None:
        self._pool = ProcessPool(max_workers=1, context=multiprocessing.get_context("spawn"))

    async def run(self, user_id: int, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        future = self._pool.schedule(partial(job, *args, **kwargs), timeout=SECONDS)
        return await asyncio.wrap_future(future)

    async def close(self) -> None:
        self._pool.stop()
        await asyncio.to_thread(self._pool.join)
