"""1,000 open fights: memory, idling, and every deadline at once.

Run with `python -m benchmarks.crowd`.
"""

import asyncio
import time

from benchmarks.measuring import count, megabytes, processor_seconds, scratch, serving, sql
from benchmarks.stand_in import StandIn
from benchmarks.tables import seat_tables
from bot.services.encounter.clocks import Clock, Clocks, Stage

FIGHTS, AT_ONCE, MOVES = 1000, 100, 2
START_UP, IDLE, LONGEST = 15, 10, 600
LATENCY = 0.1


async def open_fights(discord):
    seats = asyncio.Semaphore(AT_ONCE)

    async def play(table):
        async with seats:
            await table.open()
            for _ in range(MOVES):
                await table.move()

    await asyncio.gather(*map(play, seat_tables(discord)))


def set_deadlines(folder, at):
    for id_, stored in sql(folder, "SELECT id, clocks FROM encounters WHERE live"):
        clocks = Clocks.model_validate_json(stored)
        running_out = Clock(since=at - clocks.allowed, stage=Stage.REMINDED)
        clocks.prompts = dict.fromkeys(clocks.prompts, running_out)
        change = "UPDATE encounters SET clocks = ?, next_due = ? WHERE id = ?"
        sql(folder, change, clocks.model_dump_json(), at, id_)


async def all_timed_out(discord):
    def is_told(room):
        return any("Time ran out" in post["content"] for post in room.posts)

    for _ in range(LONGEST * 10):
        if all(map(is_told, discord.rooms)):
            return
        await asyncio.sleep(0.1)
    raise SystemExit("Some deadlines were never served.")


async def measure(folder):
    async with StandIn(FIGHTS) as discord:
        async with serving(discord, folder) as bot:
            await open_fights(discord)
            fights = count(folder, "encounters WHERE live AND next_due IS NOT NULL")
            print(f"Peak memory with {fights:,} open fights: {megabytes(bot, 'VmHWM'):.0f} MB")
            await bot.stop()

        due = int(time.time()) + START_UP + IDLE
        set_deadlines(folder, due)
        async with serving(discord, folder) as bot:
            await asyncio.sleep(due - IDLE - 1 - time.time())
            before = processor_seconds(bot)
            await asyncio.sleep(IDLE)
            print(f"Processor time in {IDLE} idle seconds: {processor_seconds(bot) - before:.2f} s")
            discord.latency = LATENCY
            await all_timed_out(discord)
            print(
                f"{fights:,} deadlines due at once, with {LATENCY} s for each request to Discord: "
                f"all played and posted in {time.time() - due:.0f} s"
            )
            await asyncio.sleep(10 * LATENCY)  # For the last tracker edits.
            await bot.stop()


def main():
    with scratch() as folder:
        asyncio.run(measure(folder))


if __name__ == "__main__":
    main()
