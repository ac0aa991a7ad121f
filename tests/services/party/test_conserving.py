"""Races at the services, from two processes' connections, with every item counted."""

import asyncio
import json
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from bot.dice.source import SeededDice
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Services
from bot.services.characters import sheets
from bot.services.party import dealing, undoing
from bot.services.play import ending, lobby, moves, undo
from bot.storage.database import Database
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.sheet import NewCharacter
from tests.kit.discord_table import open_table
from tests.storage.samples import ANA, BO, GM, caller, dump


async def counts(database):
    rows = await dump(database)
    held = [row["goods"] for row in rows["characters"] + rows["stashes"]]
    assert all(count > 0 for goods in held for count in goods.values())
    return sum(map(Counter, held), Counter()), rows


async def test_races_conserve_every_item(database, url):
    rng = random.Random(1)
    async with Database(url) as rival:
        pair = [Services(each, [SYSTEM], SeededDice(1), lambda: 1) for each in (database, rival)]

        async def act(user, use_case, *arguments):
            try:
                return await rng.choice(pair).write(caller(user), lambda c: use_case(c, *arguments))
            except Refusal:
                return None

        await act(GM, campaigns.start, "Road", "tactile")
        await act(GM, lobby.start)
        for user, name in ((ANA, "Kira"), (BO, "Bram")):
            await act(user, sheets.create, "tactile", name, NewCharacter())
            await act(user, lobby.join)
        await act(GM, lobby.begin)
        await act(GM, dealing.award, "gold", 10, "stash")
        grabs = [act(u, dealing.give, "gold", n, 6) for u, n in ((ANA, "Kira"), (BO, "Bram"))]
        assert sum(reply is not None for reply in await asyncio.gather(*grabs)) == 1

        def gift(user):
            to = rng.choice(["Kira", "Bram", "stash"])
            return act(user, dealing.give, rng.choice(["gold", "Gem"]), to, rng.randint(1, 2))

        find = partial(act, GM, moves.act, "tactile", Item(names="gem"), "Kira")
        for _ in range(6):
            await asyncio.gather(
                find(),
                *(gift(user) for user in (ANA, BO) * 3),
                act(GM, dealing.award, "gold", 1, "all"),
                act(GM, ending.end),
                act(rng.choice([ANA, BO, GM]), undoing.undo_last),
                *(act(GM, undo.undo) for _ in range(rng.randint(1, 2))),
                find(),
            )
    total, rows = await counts(database)
    awards = [p for p in rows["story"] if "each of" in p["text"] and not p["undone"]]
    found = [step for step in rows["log"] if "gains gem" in step["entry"].lower()]
    found = [step for step in found if '"undone"' not in step["entry"]]
    kept = [step for step in found if not step["undone"]]
    assert 0 < len(kept) < len(found) and any(p["undone"] for p in rows["story"])
    between_fights = [p for p in rows["story"] if "gains gem" in p["text"]]
    assert total == {"gold": 10 + 2 * len(awards), "gem": len(kept + between_fights)}


async def test_a_released_fight_keeps_its_possessions(tmp_path):
    old = tmp_path / "released.db"
    shutil.copy(Path(__file__).parents[2] / "released/format-2/turnkeeper.sqlite", old)
    with closing(sqlite3.connect(old)) as db, db:
        db.execute(
            "UPDATE characters SET sheet = replace(sheet, ?, ?) WHERE system = 'tactile'",
            ('"possessions":[]', '"possessions":["map"]'),
        )
        [(id, state)] = db.execute("SELECT id, state FROM encounters WHERE system = 'tactile'")
        fight = json.loads(state)
        fight["seats"][0]["sheet"]["condition"]["possessions"] = ["coin", "Coin"]
        db.execute("UPDATE encounters SET state = ? WHERE id = ?", (json.dumps(fight), id))
    async with open_table(tmp_path / "old.db", template=old) as table:
        assert "Wren: coin ×2\n" in (await table.run("in tactile", "ana: /inventory")).plain
        # The state before the last step has no coins, so that step gained them.
        await table.run("ana: /give what:coin to:stash")
        assert "1 short" in (await table.run("gm: /encounter undo")).private
        await table.run("ana: /give what:coin to:Wren", "gm: /encounter undo")
        assert "Wren: nothing" in (await table.run("ana: /inventory")).plain
