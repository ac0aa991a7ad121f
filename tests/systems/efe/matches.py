"""Whole fights between archetypes, played by tactics or at random."""

import random

from bot.dice.source import SeededDice
from bot.engine import filled
from bot.engine.driver import play_out
from bot.engine.legal import legal_moves
from bot.engine.simulation import simulate
from bot.systems.efe import SYSTEM
from bot.systems.efe.sheet.edits import Create
from tests.kit.rules_table import RulesTable
from tests.systems.efe.cast import PLAYER


def made(archetype):
    one = filled(Create, archetype.values).make(PLAYER)
    for edit in archetype.edits:
        edit.apply(one, PLAYER)
    return one


def lobby(archetypes, party, foes, seed=0):
    """The same characters on both sides, with these tactics."""
    table = RulesTable(SYSTEM, seed=seed)
    for number, one in enumerate(archetypes):
        # Ties of initiative go by joining order, so the sides take turns to join first.
        for npc in (False, True) if (number + seed) % 2 else (True, False):
            table.join(f"{'Foe' if npc else 'Our'} {one.name}", made(one), npc=npc)
    for seat in table.fight.seats:
        seat.tactic = foes if seat.npc else party
    return table


def mirror(archetypes, tactic, seeds):
    states = [lobby(archetypes, tactic, tactic, n).fight.model_dump_json() for n in (0, 1)]
    return [result for n in (0, 1) for result in simulate(SYSTEM, states[n], seeds[n::2])]


def beats_random(archetypes, tactic, seed):
    table, rng = lobby(archetypes, None, tactic, seed), random.Random(seed)
    table.begin()

    def at_random(fight, prompt):
        def answers(move):
            own = SYSTEM.action(move.choice.action).answers
            return move.prompt.id == prompt.id if move.prompt else prompt.kind in own

        return rng.choice(
            list(filter(answers, legal_moves(SYSTEM, fight, fight.seat(prompt.seat))))
        )

    outcome = play_out(SYSTEM, table.fight, SeededDice(seed + 1000), at_random).outcome
    return outcome is not None and outcome.winner == "foes"
