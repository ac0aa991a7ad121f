"""Commands in a grown database against a new one. Run with `python -m benchmarks.growth`."""

import asyncio
import itertools
import shutil
import statistics
import time
from collections import defaultdict
from contextlib import AsyncExitStack

from benchmarks.measuring import count, scratch, sql
from bot.dice.source import SeededDice
from bot.services.call import Caller, Place, Services
from bot.services.characters import sheets
from bot.services.play import answers, history, leaving, lobby, undo
from bot.services.rolls import roll
from bot.services.timers import outbox
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.systems.freeform import SYSTEM
from bot.systems.freeform.sheet import NewCharacter

LOG_ROWS, PAST_FIGHTS, SHEETS, SHEETS_EACH = 10_000, 10_000, 100_000, 20
REPEATS = 100
GM, ANA, BO, LATECOMER = range(1, 5)
HERE = Place(1, 1, 1)

# Each lap leaves the fight as it found it, with Ana up.
LAP = [
    ("action", ANA, answers.pass_turn),
    ("recap", ANA, history.recap),
    ("undo", GM, undo.undo),
    ("/roll", ANA, lambda call: roll.roll(call, "1d20+init")),
    ("join", LATECOMER, lambda call: lobby.join(call, None, None, 1)),
    ("leave", LATECOMER, leaving.leave),
]
_requests = itertools.count(1)


async def carry_out(services, user, use_case):
    reply = await services.write(Caller(HERE, user, request_id=next(_requests)), use_case)
    if reply.receipt:
        await outbox.mark_posted(services, reply.receipt)


def services_in(folder):
    database = Database(file_url(folder / "turnkeeper.db"))
    return Services(database, [SYSTEM], SeededDice(1), lambda: int(time.time()))


async def begin_fight(folder):
    services, sheet = services_in(folder), NewCharacter(values="hp=12/12 ac=15 init=2")
    async with services.database:
        await services.database.prepare()
        for user, name in ((ANA, "Kira"), (BO, "Brom"), (LATECOMER, "Tam")):
            await carry_out(
                services, user, lambda c, n=name: sheets.create(c, "freeform", n, sheet)
            )
        await carry_out(services, GM, lambda call: lobby.start(call, "freeform"))
        for user in (ANA, BO):
            await carry_out(services, user, lambda c, u=user: lobby.join(c, None, None, 20 - u))
        await carry_out(services, GM, lobby.begin)
        for user in (ANA, BO):
            await carry_out(services, user, answers.pass_turn)


def repeat_last_row(folder, table, total, **changed):
    """`changed` holds SQL for columns, in which `n` counts the copies."""
    columns = [row[1] for row in sql(folder, f"PRAGMA table_info({table})")]
    sql(
        folder,
        "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?) "
        f"INSERT INTO {table} SELECT {', '.join(changed.get(name, name) for name in columns)} "
        f"FROM copies, (SELECT * FROM {table} ORDER BY rowid DESC LIMIT 1)",
        total - count(folder, table),
    )


def lengthen_log(folder):
    repeat_last_row(folder, "log", LOG_ROWS, version="version + n")
    sql(folder, "UPDATE encounters SET version = ?", LOG_ROWS)


def add_sheets(folder):
    """All in the fight's own server, which is the worst place for them."""
    owner, name = f"100 + n / {SHEETS_EACH}", "name || n"
    repeat_last_row(
        folder, "characters", SHEETS, id="NULL", owner_id=owner, name=name, folded_name=name
    )
    repeat_last_row(
        folder, "presences", SHEETS, character_id="character_id + 3 + n", scope="'channel:0' || n"
    )


def add_past_fights(folder):
    repeat_last_row(folder, "encounters", PAST_FIGHTS, id="NULL", live="0", awaiting="0")


STATES = {
    "new": lambda folder: None,
    f"{LOG_ROWS:,} log rows": lengthen_log,
    f"{SHEETS:,} sheets": add_sheets,
    f"{PAST_FIGHTS:,} fights": add_past_fights,
}


async def measure(folder):
    """The databases take turns, so that whatever else the machine does falls on all alike."""
    seconds, opened = defaultdict(list), {}
    await begin_fight(folder)
    async with AsyncExitStack() as stack:
        for state, grow in STATES.items():
            (folder / state).mkdir()
            shutil.copy(folder / "turnkeeper.db", folder / state)
            grow(folder / state)
            opened[state] = services_in(folder / state)
            await stack.enter_async_context(opened[state].database)
        turns = list(opened.items())
        for lap, (command, user, use_case) in itertools.product(range(REPEATS), LAP):
            first = lap % len(turns)
            for state, services in turns[first:] + turns[:first]:
                began = time.perf_counter()
                await carry_out(services, user, use_case)
                seconds[command, state].append(time.perf_counter() - began)
    return {key: statistics.median(times) for key, times in seconds.items()}


def main():
    with scratch() as folder:
        seconds = asyncio.run(measure(folder))
    new, *grown = STATES
    print(f"{'':8} {'new, ms':>8}", *(f"{state:>16}" for state in grown))
    for command, *_ in LAP:
        ratios = (f"{seconds[command, state] / seconds[command, new]:15.2f}x" for state in grown)
        print(f"{command:8} {seconds[command, new] * 1e3:8.2f}", *ratios)


if __name__ == "__main__":
    main()
