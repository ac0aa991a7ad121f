"""100 tables acting at once, against an echo bot. Run with `python -m benchmarks.throughput`."""

import asyncio
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import count, processor_seconds, scratch, serving
from benchmarks.stand_in import StandIn
from benchmarks.tables import seat_tables

TABLES = 100
MOVES, ECHOES, WARM_UP = 40, 200, 4
ROUNDS = 3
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


async def echoing(folder):
    async with StandIn(TABLES) as discord, serving(discord, folder, program=ECHO_BOT) as bot:

        def actor(table):
            async def echo():
                return (await table.type(table.gm, "/echo text:Off our bridge!"))[1]

            return echo

        actors = [actor(table) for table in seat_tables(discord)]
        await load(bot, actors, WARM_UP)
        return await load(bot, actors, ECHOES)


async def fighting(folder, **options):
    async with StandIn(TABLES) as discord, serving(discord, folder, **options) as bot:
        tables = seat_tables(discord)
        await asyncio.gather(*(table.open() for table in tables))
        actors = [table.move for table in tables]
        await load(bot, actors, WARM_UP)
        logged, edits = count(folder, "log"), discord.calls["tracker edits"]
        run = await load(bot, actors, MOVES)
        if (stored := count(folder, "log") - logged) != len(run.exchanges):
            raise SystemExit(f"{len(run.exchanges)} moves were answered, but {stored} stored.")
        if discord.calls["tracker edits"] - edits < TABLES:
            raise SystemExit("The trackers were not kept up.")
        await bot.stop()
        return run


def main():
    print(f"{TABLES} tables   a second  p50 ms  p99 ms  max ms  CPU ms bot busy harness busy")
    ratios = []
    for _ in range(ROUNDS):
        with scratch() as folder:
            echo, ours = asyncio.run(echoing(folder)), asyncio.run(fighting(folder))
        print(f"echo bot     {echo}\nTurnkeeper   {ours}", flush=True)
        ratios.append(ours.rate / echo.rate)
    each = ", ".join(f"{ratio:.3f}" for ratio in ratios)
    print(f"Stored actions for each echo: {statistics.median(ratios):.3f}, the median of {each}")


if __name__ == "__main__":
    main()
