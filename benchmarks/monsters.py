"""Imports a file of Fifth Edition monsters by the real command, then uses and checks each one.

Run with `python -m benchmarks.monsters FILE [SIZE]`. With a size, such as 12x8, the
simulated fights are on a map.
"""

import asyncio
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from benchmarks.fights import sheet_of, team
from bot.dice.source import SeededDice
from bot.engine import Pass, Scene, flow, lifecycle, mapping
from bot.engine.driver import SilentScene
from bot.engine.performing import seat_guests
from bot.engine.rounds import SIDES
from bot.engine.simulation import simulate
from bot.sandbox.script import parse_line
from bot.sandbox.session import open_sandbox
from bot.storage.tables import characters
from bot.systems.rulefile import BUILT_IN
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.sheet.stats import Held

GAME = next(game for game in BUILT_IN if game.name == "5e")
FIGHTS = 2


async def imported(path):
    async with open_sandbox() as sandbox:
        for line in ("/campaign start name:Zoo system:5e", f"/bestiary import file:{path}"):
            sandbox.take_posts()
            start = time.perf_counter()
            await sandbox.perform(parse_line(f"gm: {line}"))
        print(*(post.text for post in sandbox.take_posts()), sep="\n")
        print(f"The command took {time.perf_counter() - start:.1f} s.")
        assert not sandbox.take_errors()
        rows = await sandbox.services.database.read(lambda tx: tx.all(characters.select()))
    return {row.name: GAME.sheet_type.model_validate_json(row.sheet) for row in rows}


def opened(sheet, heroes, seed=0):
    scene = Scene(GAME, lifecycle.open_fight(GAME, {}, SIDES), SeededDice(seed))
    lifecycle.take_seat(scene, "Beast", sheet.model_copy(deep=True), side="foes", npc=True)
    for number, hero in enumerate(heroes):
        lifecycle.take_seat(scene, f"Hero {number}", hero.model_copy(deep=True), side="party")
    return scene


def use(sheet, known, seed):
    """On someone who lies hurt, prone and held, so that every action may be taken."""
    dummy = sheet_of(GAME)
    dummy.build.values |= {"hp": 5000, "ac": 1}
    dummy.condition.pools["hp"] = 4000
    dummy.condition.effects = [Held(name="prone"), Held(name="grappled")]
    scene = opened(sheet, [dummy], seed)
    lifecycle.begin(scene)
    beast, hero = scene.fight.seats
    flow.act(scene, Pass(), hero)
    beast.sheet.condition.pools["hp"] = 1
    before = len(scene.events)
    move = Use(action=known.key, target=None if known.targets == "self" else hero.id)
    seat_guests(scene, move)
    flow.act(scene, move, beast)
    return scene.events[before:]


def play(sheets, size=None):
    counts, party = Counter(), team(GAME)
    with _warnings(Scene, counts), _warnings(SilentScene, counts):
        for seed, sheet in enumerate(sheets.values()):
            for known in sheet.actions().values():
                is_own = known.label in sheet.build.actions or known.action.learned
                if is_own and not known.by_hand and not known.action.reaction:
                    counts["actions used"] += 1
                    counts["did nothing"] += len(use(sheet, known, seed)) < 2
            scene = opened(sheet, party)
            if size:
                mapping.lay_out(scene, *mapping.read_size(size))
            state = scene.result().model_dump_json()
            for result in simulate(GAME, state, range(FIGHTS)):
                counts[f"fights won by {result.winner}"] += 1
    return counts


def _warnings(scene_type, counts):
    report = scene_type.report

    def watch(scene, kind, /, *words, **facts):
        counts["warnings"] += any("⚠️" in str(each) for each in words)
        return report(scene, kind, *words, **facts)

    return patch.object(scene_type, "report", watch)


def cross_check(sheets, monsters):
    """Against the file's own fields and printed averages, which the import does not read."""
    counts = Counter()

    def compare(what, name, stated, read):
        counts[f"{what} {'agree' if stated in read else 'differ'}"] += 1
        if stated not in read:
            print(f"  {name}: the file's {what} have {stated}, and the text gave {read}")

    for monster in monsters:
        sheet = sheets[monster.get("name") or monster["Name"]]
        for action in monster.get("actions") or monster.get("Actions") or ():
            label = re.sub(r" *\(.*", "", action.get("name") or action["Name"])
            name = f"{monster.get('name') or monster['Name']}, {label}"
            own = [k for k in sheet.actions().values() if k.label.split(" (")[0] == label]
            steps = [step for each in own for step in each.action.walk()]
            dice = [step.damage for step in steps if step.damage]
            if "attack_bonus" in action:
                compare(
                    "bonuses",
                    name,
                    action["attack_bonus"],
                    [int(s.bonus) for s in steps if s.attack],
                )
            if "dc" in action and (
                saves := [(s.save[:3], int(s.against)) for s in steps if s.save]
            ):
                dc = action["dc"]
                compare("saves", name, (dc["dc_type"]["index"], dc["dc_value"]), saves)
            for damage in action.get("damage", ()) if dice else ():
                if "damage_dice" in damage:
                    compare("dice", name, damage["damage_dice"].replace(" ", ""), dice)
            text = (
                (action.get("desc") or action.get("Content") or "")
                .replace(" ", "")
                .replace("−", "-")
            )
            for each in set(dice):
                if printed := re.findall(rf"(\d+)\({re.escape(each)}\)", text):
                    count, sides, plus = re.fullmatch(r"(\d+)d(\d+)(.*)", each).groups()
                    mean = int(count) * (int(sides) + 1) // 2 + int(plus or 0)
                    compare("averages", name, int(printed[0]), [mean])
    return counts


def main():
    path = Path(sys.argv[1]).absolute()
    sheets, monsters = asyncio.run(imported(path)), json.loads(path.read_bytes())
    counts = cross_check(sheets, monsters if isinstance(monsters, list) else [monsters])
    counts.update(play(sheets, *sys.argv[2:3]))
    print(
        f"{len(sheets)} monsters:", ", ".join(f"{n} {what}" for what, n in sorted(counts.items()))
    )


if __name__ == "__main__":
    main()
