"""100 tables acting at once, on each database, against an echo bot.

Run with `python -m benchmarks.throughput`.
"""

import argparse
import asyncio
import statistics
import time
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.measuring import processor_seconds, scratch, serving
from benchmarks.stand_in import StandIn
from benchmarks.tables import seat_tables
from bot.app import TRACKER_INTERVAL
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.storage.tables import log
from tests.storage.postgres import Cluster, find_programs

TABLES = 100
MOVES, ECHOES, WARM_UP = 16, 80, 2
ECHO_BOT = (str(Path(__file__).with_name("echo_bot.py")),)


@dataclass
class Run:
    exchanges: list
    seconds: float
    bot_seconds: float
    harness_seconds: float

    @property
    def rate(self):
        return len(self.exchanges) / self.seconds

    def __str__(self):
        waits = [exchange.seconds * 1e3 for exchange in self.exchanges]
        cuts = statistics.quantiles(waits, n=100)
        return (
            f"{self.rate:8.0f} {cuts[49]:7.0f} {cuts[98]:7.0f} {max(waits):7.0f} "
            f"{self.bot_seconds / len(waits) * 1e3:7.2f} {self.bot_seconds / self.seconds:8.0%} "
            f"{self.harness_seconds / self.seconds:12.0%}"
        )


async def load(bot, actors, times):
    """Each actor goes again the moment that it is answered."""
    exchanges = []

    async def repeat(act):
        for _ in range(times):
            exchanges.append(await act())

    def clocks():
        return time.monotonic(), processor_seconds(bot), time.process_time()

    before = clocks()
    await asyncio.gather(*map(repeat, actors))
    return Run(exchanges, *(end - start for start, end in zip(before, clocks(), strict=True)))


@asynccontextmanager
async def echoing(folder):
    """Gives a function that measures one round, as `fighting` does."""
    async with StandIn(TABLES) as discord, serving(discord, folder, program=ECHO_BOT) as bot:

        def actor(table):
            async def echo():
                return (await table.type(table.gm, "/echo text:Off our bridge!"))[1]

            return echo

        actors = [actor(table) for table in seat_tables(discord)]
        await load(bot, actors, WARM_UP)
        yield lambda: load(bot, actors, ECHOES)


async def logged_steps(url):
    async with Database(url) as database:
        return (await database.read(lambda tx: tx.first(select(func.count()).select_from(log))))[0]


@asynccontextmanager
async def fighting(folder, url, **options):
    options["TURNKEEPER_DATABASE__URL"] = url
    async with StandIn(TABLES) as discord, serving(discord, folder, **options) as bot:
        tables = seat_tables(discord)
        await asyncio.gather(*(table.open() for table in tables))
        actors = [table.move for table in tables]
        await load(bot, actors, WARM_UP)
        edits = discord.calls["tracker edits"]

        async def one_round():
            logged = await logged_steps(url)
            run = await load(bot, actors, MOVES)
            if (stored := await logged_steps(url) - logged) != len(run.exchanges):
                raise SystemExit(f"{len(run.exchanges)} moves were answered, but {stored} stored.")
            return run

        yield one_round
        if discord.calls["tracker edits"] - edits < TABLES:
            await asyncio.sleep(TRACKER_INTERVAL)  # One round can be shorter than that.
        if discord.calls["tracker edits"] - edits < TABLES:
            raise SystemExit("The trackers were not kept up.")
        await bot.stop()


@contextmanager
def postgres():
    """It syncs every commit, as SQLite does, and to the same disk. None if it is not installed."""
    if not (programs := find_programs()):
        print("PostgreSQL's server programs are not installed, so it is not measured.")
        yield None
        return
    with scratch() as folder:
        cluster = Cluster(programs, folder, durable=True)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop("immediate")


def print_ratio(label, rates, yardsticks):
    ratios = [rate / yardstick for rate, yardstick in zip(rates, yardsticks, strict=True)]
    each = ", ".join(f"{ratio:.3f}" for ratio in ratios)
    print(f"{label}: {statistics.median(ratios):.3f}, the median of {each}")


async def compare(folder, cluster, rounds):
    """The bots take turns, so that a change in the machine's speed touches them alike."""
    bots = {"echo bot": echoing(folder), "SQLite": fighting(folder, file_url(folder / "bot.db"))}
    if cluster:
        bots["PostgreSQL"] = fighting(folder, cluster.new_database())
    rates = {name: [] for name in bots}
    async with AsyncExitStack() as stack:
        started = {name: await stack.enter_async_context(bot) for name, bot in bots.items()}
        print(f"{TABLES} tables   a second  p50 ms  p99 ms  max ms  CPU ms bot busy harness busy")
        for _ in range(rounds):
            for name, one_round in started.items():
                run = await one_round()
                print(f"{name:12} {run}", flush=True)
                rates[name].append(run.rate)
    return rates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with postgres() as cluster, scratch() as folder:
        rates = asyncio.run(compare(folder, cluster, rounds))
    print_ratio("Actions stored in SQLite for each echo", rates["SQLite"], rates["echo bot"])
    if cluster:
        print_ratio("PostgreSQL against SQLite", rates["PostgreSQL"], rates["SQLite"])


if __name__ == "__main__":
    main()
