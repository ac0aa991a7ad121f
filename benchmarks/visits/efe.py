"""Four players against three NPCs, at levels 1, 10 and 25, with whatever Thresholds they drew.

Prepared players leave standing orders and declare their Continuation with the Intention. They
still take every turn by hand.
"""

from benchmarks.visits.counting import Scenario
from bot.engine import TURN
from bot.systems.efe import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.efe.autoplay import Player

ORDERS = {
    "attacked": "Respond, No response",
    "counter": "No response",
    "tie": "Pay, Concede",
    "after roll": "Masterful Influence, Conviction, Poise, Gamble, Let it stand",
}


class Efe(Scenario):
    def set_up(self, rng, seed, prepared):
        table, player = RulesTable(SYSTEM, seed=seed), Player((1, 10, 25)[seed % 3])
        for number in range(7):
            name, npc = f"Seat {number}", number >= 4
            table.join(name, player.sheet(rng, npc), npc=npc)
            for when, do in ORDERS.items() if prepared and not npc else ():
                table.order(name, when, do)
        table.begin()
        return table

    def play(self, table, prompt, rng, prepared):
        if prompt.kind != TURN:
            return table.choose(prompt, prompt.choices[0])
        seat = table.fight.seat(prompt.seat)
        target = rng.choice(SYSTEM.opponents(table.fight, seat))
        return table.queue(seat.name, f"attack {target.name} d8 then attack")


SCENARIO = Efe()
