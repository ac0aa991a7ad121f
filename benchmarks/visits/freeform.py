"""Four players against three NPCs. Prepared players queue their next move as they act."""

from benchmarks.visits.counting import Scenario
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import Player


class Freeform(Scenario):
    def set_up(self, rng, seed, prepared):
        table = RulesTable(SYSTEM, seed=seed)
        for number in range(7):
            npc = number >= 4
            table.join(f"Seat {number}", Player().sheet(rng, npc), npc=npc)
        table.begin()
        return table

    def play(self, table, prompt, rng, prepared):
        seat = table.fight.seat(prompt.seat)
        table.queue(seat.name, self._attack(table, seat, rng))
        if prepared and not seat.npc and not table.fight.decided:
            table.queue(seat.name, self._attack(table, seat, rng))

    def units(self, table, turns):
        players = [str(seat) for seat in table.fight.seats if not seat.npc]
        passes = [event.text for event in table.history if event.kind == "passed"]
        return sum(text.startswith(player) for text in passes for player in players)

    def _attack(self, table, seat, rng):
        foes = SYSTEM.opponents(table.fight, seat)
        standing = [foe for foe in foes if not SYSTEM.is_beaten(table.fight, foe)]
        return f"{rng.choice(standing).name} hp -1d6"


SCENARIO = Freeform()
