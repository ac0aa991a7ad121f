"""How many times in a row a 4-against-4 Enneazatton fight waits for people.

Everyone presses their first button, and all who are awaited together answer within one wait.
Run with `python -m benchmarks.waits [--fights N] [--map]`. `--map` compares the waits on a map with
those without, in every game that has attacks.
"""

import argparse
from statistics import mean

from benchmarks.fights import lobby, play_by_hand, team
from bot.dice.source import SeededDice
from bot.engine import Scene, mapping
from bot.engine.legal import LegalMove
from bot.engine.situation import AGGRESSIVE, OFF
from bot.engine.tactics import PressOn
from bot.systems.enneazatton import SYSTEM
from cogs.registry import GAMES, RULE_FILES

GOAL = 15
MAP_GOAL = 1.2
SIZE, BLOCKED = (12, 8), "E2-E3, H6-H7, F5, G4"
AIDS = {
    "after /setup": (AGGRESSIVE, True),
    "without Keep attacking": (AGGRESSIVE, False),
    "and with NPCs by hand": (OFF, False),
}


def on_a_map(system, fight):
    """With the sides at opposite ends."""
    scene = Scene(system, fight, SeededDice(0))
    mapping.block(scene, mapping.read_squares(mapping.lay_out(scene, *SIZE), BLOCKED))
    return scene.result()


def count_waits(sheets, seeds, tactic=AGGRESSIVE, press_on=True, *, system=SYSTEM, mapped=False):
    """For each fight: its waits before the end, and how many of them the GM had a part in."""

    def first_button(fight, prompt):
        offered = (c for c in prompt.choices if press_on or c.action.kind != PressOn.kind)
        return LegalMove(next(offered), prompt)

    start, counts = lobby(system, sheets, foes=tactic), []
    start = on_a_map(system, start) if mapped else start
    of_gm = {None, *(seat.id for seat in start.seats if seat.npc)}
    for seed in seeds:
        fight, waits = play_by_hand(system, start, seed, first_button)
        assert fight.decided, f"Fight {seed} did not end."
        counts.append((len(waits), sum(not of_gm.isdisjoint(seats) for seats in waits)))
    return counts


def compare_maps(fights):
    print(f"{'':14}{'no map':>8}{'map':>8}{'times':>8}   (goal: {MAP_GOAL})")
    for system in (*(game.system for game in GAMES), *RULE_FILES):
        if system.has_map and system.has_attacks:
            runs = (
                count_waits(team(system), range(fights), system=system, mapped=mapped)
                for mapped in (False, True)
            )
            plain, mapped = (mean(waits for waits, _ in counts) for counts in runs)
            print(f"{system.name:14}{plain:8.1f}{mapped:8.1f}{mapped / plain:8.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=200)
    parser.add_argument("--map", action="store_true")
    given = parser.parse_args()
    fights = max(1, given.fights)
    if given.map:
        return compare_maps(fights)
    print(f"{'':35}{'mean':>6}{'90%':>6}{'worst':>6}{f'over {GOAL}':>9}{'on the GM':>11}")
    for name in ("defaults", "archetypes"):
        sheets = team(SYSTEM, archetypes=name == "archetypes")
        for aid, how in AIDS.items():
            waits, on_gm = zip(*sorted(count_waits(sheets, range(fights), *how)), strict=True)
            figures = f"{mean(waits):6.1f}{waits[fights * 9 // 10]:6}{waits[-1]:6}"
            over = sum(each > GOAL for each in waits) / fights
            print(f"{name:11}{aid:24}{figures}{over:9.1%}{mean(on_gm):11.1f}", flush=True)


if __name__ == "__main__":
    main()
