"""Two to four players, each for themselves, with Last-Ditch on. Prepared ones answer it ahead."""

from benchmarks.visits.counting import Scenario
from bot.systems.enferia import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.enferia.autoplay import Player


class Enferia(Scenario):
    def set_up(self, rng, seed, prepared):
        table = RulesTable(SYSTEM, options={"last_ditch": True}, seed=seed)
        for number in range(rng.randint(2, 4)):
            table.join(f"Seat {number}", Player().sheet(rng, npc=False))
            if prepared:
                table.order(f"Seat {number}", "last ditch", "cancel, downgrade, allow", keep=1)
        table.begin()
        return table

    def play(self, table, prompt, rng, prepared):
        active = [choice for choice in prompt.choices if choice.label != "Pass"]
        table.choose(prompt, rng.choice(active or prompt.choices))


SCENARIO = Enferia()
