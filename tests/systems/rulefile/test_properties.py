"""The engine's promises, and how well tactics play."""

import random

import pytest

from bot.dice.source import SeededDice
from bot.engine import driver
from bot.engine.legal import legal_moves
from bot.engine.simulation import simulate
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.kit.rules_table import RulesTable
from tests.systems.rulefile.autoplay import GAMES, Player, sheet


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", GAMES)
def test_a_random_fight_survives_reloading(name, seed):
    assert check_random_fight(Player(GAMES[name]), seed, steps=60).history


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", GAMES)
def test_the_engines_properties_hold(name, seed):
    check_properties(Player(GAMES[name]), seed, steps=25)


def mirror(game, archetypes):
    table = RulesTable(game)
    for npc in (False, True):
        for each in archetypes:
            table.join(f"{each} {npc}", sheet(game, archetype=each), npc=npc)
    return table


PARTY = ("fighter", "barbarian", "cleric", "wizard")


def test_the_first_button_beats_random_play():
    game, rng, wins = GAMES["5e"], random.Random(0), 0

    def policy(fight, prompt):
        seat = fight.seat(prompt.seat)
        moves = legal_moves(game, fight, seat)
        return moves[0] if seat.npc else rng.choice(moves)

    for seed in range(10):
        table = mirror(game, PARTY)
        table.begin()
        wins += (
            driver.play_out(game, table.fight, SeededDice(seed), policy).outcome.winner == "foes"
        )
    assert wins >= 9


@pytest.mark.parametrize("name", GAMES)
def test_tactics_finish_a_fight_and_bare_prompts_change_no_result(name, monkeypatch):
    game = GAMES[name]
    table = mirror(game, game.book.rules.archetypes)
    results = simulate(game, table.fight.model_dump_json(), range(5))
    assert all(result.elapsed < 40 and result.fallen for result in results)
    monkeypatch.setattr(type(game), "bare_prompts", lambda self, fight: ())
    assert simulate(game, table.fight.model_dump_json(), range(5)) == results
