"""Counts how often people must come to the table. `python -m benchmarks.visits` prints it.

A visit starts whenever a person answers a prompt and was not also the last person to answer one,
so everything done in one sitting, such as acting and then queueing the next move, counts once.
"""

import random
from collections import Counter

from bot.engine import Phase
from bot.engine.prompts import FINISH, Prompt
from tests.kit.rules_table import RulesTable

FIGHTS = 100
MOST_STEPS = 400


class Scenario:
    """One game, played with or without standing orders and plans."""

    unit = "round"

    def set_up(self, rng: random.Random, seed: int, prepared: bool) -> RulesTable:
        """A fight that has begun, with its standing orders in place if `prepared`."""
        raise NotImplementedError

    def play(self, table: RulesTable, prompt: Prompt, rng: random.Random, prepared: bool) -> None:
        """Do what a person would on one visit to this prompt."""
        raise NotImplementedError

    def units(self, table: RulesTable, turns: int) -> int:
        """The player-rounds played, given the turn prompts that players were offered."""
        return turns


def visits_per_unit(scenario: Scenario, prepared: bool, fights: int = FIGHTS) -> float:
    """Players' visits only: the GM's are no wait for a player's attention."""
    total: Counter[str] = Counter()
    for seed in range(fights):
        rng = random.Random(seed)
        table = scenario.set_up(rng, seed, prepared)
        last, turns = None, set()
        for _ in range(MOST_STEPS):
            fight = table.fight
            prompts = [prompt for prompt in fight.awaited() if prompt.kind != FINISH]
            if fight.decided or fight.phase is not Phase.RUNNING or not prompts:
                break
            prompt = next((p for p in prompts if _person(table, p) == last), rng.choice(prompts))
            person = _person(table, prompt)
            if person != "gm":
                total["visits"] += person != last
                if prompt.kind == "turn":
                    turns.add((prompt.seat, prompt.key or prompt.id))
            last = person
            scenario.play(table, prompt, rng, prepared)
        total["units"] += scenario.units(table, len(turns))
    return total["visits"] / total["units"]


def _person(table: RulesTable, prompt: Prompt) -> int | str:
    return "gm" if prompt.seat is None or table.fight.seat(prompt.seat).npc else prompt.seat
