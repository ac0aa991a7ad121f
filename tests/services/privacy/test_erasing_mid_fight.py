"""In every game, someone can be erased at any point of a fight, and the rest can play on."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bot.dice.source import SeededDice
from bot.engine import Phase
from bot.services.call import Caller, Place, Services
from bot.services.encounter import model as fights
from bot.services.play import history, moves
from bot.services.privacy import deleting
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.storage.files import snapshot
from tests.storage.samples import dump, everything_in

EXAMPLES = sorted((Path(__file__).parents[3] / "examples").glob("*.play"))
EVERY = 5
# What the others have left for their own turns may name anyone, and is theirs to change.
OTHERS_ORDERS = re.compile(r'"orders":.*?"queue_edits"|\[{.when.: .*')


async def take_a_step(services, manager):
    encounter = await services.read(manager, fights.here)
    if encounter.fight.phase is not Phase.RUNNING:
        return
    prompt = encounter.fight.awaited()[0]
    user = manager.user_id if prompt.seat is None else encounter.users_of(prompt.seat)[0]

    async def answer(call):
        for choice in [prompt.default] if prompt.default else prompt.choices[:1]:
            await moves.answer_prompt(await fights.here(call), prompt, choice)

    await services.write(replace(manager, user_id=user), answer)


async def erase_and_play_on(services, user):
    held = await dump(services.database)
    names = [row["name"] for row in held["characters"] if row["owner_id"] == user]
    await deleting.erase(services, Caller(Place(0, 0, 0), user))
    stored = OTHERS_ORDERS.sub("", await everything_in(services.database))
    stored += OTHERS_ORDERS.sub("", "\n".join(["", *services.parsed]))
    for mark in (str(user), *names):
        assert not [line for line in stored.split("\n") if re.search(rf"\b{mark}\b", line)]
    for row in (await dump(services.database))["encounters"]:
        place = Place(row["guild_id"], row["channel_id"], row["root_id"], adult=True)
        manager = Caller(place, 1, manages_server=True)
        if not row["aside"]:
            await services.read(manager, history.recap)
        if row["awaiting"]:
            await services.write(manager, history.status)
        if row["live"]:
            await take_a_step(services, manager)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
async def test_each_player_at_many_points(table, tmp_path, example):
    lines = example.read_text(encoding="utf-8").split("\n")
    acts = [number for number, line in enumerate(lines) if re.match(r"\w+: ", line)]
    moments = []
    for number, line in enumerate(lines):
        await table.run(line)
        if number in acts[-2::-EVERY]:
            moments.append(tmp_path / f"line-{number + 1}.db")
            snapshot(table.database, moments[-1])
    systems, now = table.bot.services.systems.values(), table.bot.services.clock
    for moment in moments:
        for user in ("ana", "bo", "gm"):
            async with Database(file_url(shutil.copy(moment, f"{moment}.{user}"))) as database:
                services = Services(database, systems, SeededDice(1), now)
                await erase_and_play_on(services, table.user_id(user))
