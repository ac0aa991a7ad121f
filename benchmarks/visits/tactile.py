"""Four players against one NPC. Each round they all act, and then must all defend.

Prepared players keep a standing defence, and queue their next attack as they act.
"""

from benchmarks.visits.counting import Scenario
from bot.engine import TURN
from bot.engine.prompts import NEXT
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.calls import Threaten
from tests.kit.rules_table import RulesTable
from tests.systems.tactile.scenes import sheet

ATTACK = "attack Troll with 2d6 hard"


class Tactile(Scenario):
    def set_up(self, rng, seed, prepared):
        table = RulesTable(SYSTEM, seed=seed)
        table.join("Troll", sheet(tokens=0, chits=12), npc=True)
        for number in range(4):
            table.join(f"Seat {number}", sheet())
            if prepared:
                table.order(f"Seat {number}", "threatened", "spend 1, roll", keep=1)
                table.order(f"Seat {number}", "rescue", "sacrifice, stand back", keep=1)
        table.begin()
        return table

    def play(self, table, prompt, rng, prepared):
        if prompt.kind == NEXT:
            self._referee(table)
        elif prompt.kind == TURN:
            name = table.fight.seat(prompt.seat).name
            table.queue(name, ATTACK)
            if prepared and not table.fight.decided:
                table.queue(name, ATTACK)
        else:
            table.choose(prompt, rng.choice(prompt.choices[:2]))

    def units(self, table, turns):
        return sum("target" in event.seats for event in table.history if event.kind == "roll")

    def _referee(self, table):
        said = [event.kind for event in table.history if event.kind in ("turn", "called")]
        if said[-1:] == ["turn"]:
            table.act(None, Threaten(characters="all", dice=2, difficulty="medium"))
        else:
            table.press(None, "Everyone")


SCENARIO = Tactile()
