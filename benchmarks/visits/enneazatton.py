"""Four players against three NPCs, counted per attack that a player makes.

Prepared players keep a standing defence, and on each visit plan their next three attacks. A wound
or a fallen target still hands the turn back.
"""

from benchmarks.visits.counting import Scenario
from bot.engine import TURN
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import PRIMARY_COST, Attack
from bot.systems.enneazatton.plans import Plan
from bot.systems.enneazatton.steps import Breathe
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.autoplay import Player


class Enneazatton(Scenario):
    unit = "attack"

    def __init__(self, attacks_planned=3):
        self.attacks_planned = attacks_planned

    def set_up(self, rng, seed, prepared):
        table = RulesTable(SYSTEM, seed=seed)
        for number in range(7):
            npc = number >= 4
            table.join(f"Seat {number}", Player().sheet(rng, npc), npc=npc)
            if prepared and not npc:
                table.order(f"Seat {number}", "attacked", "block, parry, dodge, take it")
        table.begin()
        return table

    def play(self, table, prompt, rng, prepared):
        if prompt.kind != TURN:
            table.choose(prompt, rng.choice(prompt.choices))
            return
        seat = table.fight.seat(prompt.seat)
        target = rng.choice(SYSTEM.opponents(table.fight, seat)).name
        if prepared and not seat.npc:
            move = Plan(steps=f"rest and attack {target} x{self.attacks_planned}")
        else:
            move = (
                Attack(target=target) if seat.sheet.stamina.current >= PRIMARY_COST else Breathe()
            )
        table.act(seat.name, move)

    def units(self, table, turns):
        players = {seat.id for seat in table.fight.seats if not seat.npc}
        attacks = [e for e in table.history if e.kind == "announced" and "target" in e.seats]
        return sum(event.seats["seat"][0] in players for event in attacks)


SCENARIO = Enneazatton()
