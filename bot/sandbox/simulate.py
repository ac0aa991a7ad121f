"""`turnkeeper simulate`: play a script, then simulate the encounter that it leaves open."""

import asyncio
import json
import sys
from functools import partial
from pathlib import Path

import typer

from bot import workers
from bot.dice.source import SeededDice
from bot.engine.simulation import Result
from bot.errors import Refusal
from bot.sandbox.play import lines_of, report_errors
from bot.sandbox.script import parse_line
from bot.sandbox.session import Sandbox, open_sandbox
from bot.services.call import Call, Caller, Place
from bot.services.encounter import model as fights
from bot.services.play.simulating import Job, job_of
from bot.storage import encounters
from bot.terminal import for_terminal
from bot.text import plain

_LARGEST_BATCH = 25


def simulate(script: Path | None, count: int, seed: int, processes: int, as_json: bool) -> None:
    job = asyncio.run(_play_script(script, count, seed))
    size = max(1, min(_LARGEST_BATCH, count // (processes * 10)))
    batches = [job.seeds[start : start + size] for start in range(0, count, size)]
    results: list[Result] = []
    hidden = not sys.stderr.isatty()
    with (
        workers.side_by_side(job.play, batches, processes) as played,
        typer.progressbar(length=count, label="Fights", file=sys.stderr, hidden=hidden) as bar,
    ):
        for batch in played:
            results += batch
            bar.update(len(batch))
    forecast = job.forecast(results)
    if as_json:
        print(json.dumps(forecast.as_json() | {"seed": seed}))
    else:
        lines = [f"{forecast.heading()}, with seed {seed}.", "", *forecast.lines()]
        print(for_terminal("\n".join(lines), sys.stdout.isatty()))


async def _play_script(script: Path | None, count: int, seed: int) -> Job:
    lines = list(lines_of(script))
    async with open_sandbox(dice=SeededDice(seed)) as sandbox:
        sandbox.folder = script.parent if script else Path()
        for number, line in enumerate(lines, start=1):
            try:
                if step := parse_line(line):
                    await sandbox.perform(step)
            except Refusal as error:
                raise Refusal(f"Line {number}: {error}") from None
            if report_errors(sandbox):
                raise typer.Exit(1)
            for post in sandbox.take_posts():
                if post.text.startswith("⛔"):  # The fight may not be the one that was meant.
                    reason = plain(post.text).partition("\n")[0]
                    print(f"Line {number}: {reason}", file=sys.stderr)
        return await _open_encounter(sandbox, count, seed)


async def _open_encounter(sandbox: Sandbox, count: int, seed: int) -> Job:
    """The one where the script ends, or else the only one."""
    services, rows = sandbox.services, []
    for guild_id in sandbox.env.backend.guilds:
        found = await services.database.read(partial(encounters.not_over, guild_id=guild_id))
        rows += [row for row in found if row.live]
    rows = [row for row in rows if row.channel_id == sandbox.channel.id] or rows
    if not rows:
        raise Refusal("The script leaves no encounter open. Open one with `/encounter start`.")
    if len(rows) > 1:
        raise Refusal("The script leaves several encounters open. End it with `in CHANNEL`.")
    row = rows[0]

    async def read(call: Call) -> Job:
        return job_of(await fights.load(call, row), count, seed)

    adult = row.root_id in sandbox.env.backend.adult_channels
    return await services.read(
        Caller(Place(row.guild_id, row.channel_id, row.root_id, adult)), read
    )
