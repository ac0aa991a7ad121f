"""How many times in a row a 4-against-4 Enneazatton fight waits for people.

Everyone presses their first button, and all who are awaited together answer within one wait.
Run with `python -m benchmarks.waits [--fights N]`.
"""

import argparse
from statistics import mean

from benchmarks.fights import lobby, play_by_hand, team
from bot.engine.legal import LegalMove
from bot.engine.situation import AGGRESSIVE, OFF
from bot.engine.tactics import PressOn
from bot.systems.enneazatton import SYSTEM

GOAL = 15
AIDS = {
    "after /setup": (AGGRESSIVE, True),
    "without Keep attacking": (AGGRESSIVE, False),
    "and with NPCs by hand": (OFF, False),
}


def count_waits(sheets, seeds, tactic=AGGRESSIVE, press_on=True):
    """For each fight: its waits before the end, and how many of them the GM had a part in."""

    def first_button(fight, prompt):
        offered = (c for c in prompt.choices if press_on or c.action.kind != PressOn.kind)
        return LegalMove(next(offered), prompt)

    start, counts = lobby(SYSTEM, sheets, foes=tactic), []
    of_gm = {None, *(seat.id for seat in start.seats if seat.npc)}
    for seed in seeds:
        fight, waits = play_by_hand(SYSTEM, start, seed, first_button)
        assert fight.decided, f"Fight {seed} did not end."
        counts.append((len(waits), sum(not of_gm.isdisjoint(seats) for seats in waits)))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=200)
    fights = max(1, parser.parse_args().fights)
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
