"""Visits per player per round in each game, without and with standing orders and plans."""

import importlib

from benchmarks.visits.counting import FIGHTS, visits_per_unit

print(f"{FIGHTS} seeded fights each\n{'game':<12} {'per':<7} without  with")
for game in ("enneazatton", "enferia", "efe", "tactile", "freeform"):
    scenario = importlib.import_module(f"benchmarks.visits.{game}").SCENARIO
    plain, prepared = (visits_per_unit(scenario, prepared) for prepared in (False, True))
    print(f"{game:<12} {scenario.unit:<7} {plain:7.2f} {prepared:5.2f}")
