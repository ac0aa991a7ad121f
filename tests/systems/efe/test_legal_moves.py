import random

import pytest

from bot.dice.source import SeededDice
from bot.engine import TURN, driver
from bot.engine.legal import legal_moves
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.intentions import Intend
from tests.kit.properties import check_properties
from tests.kit.rules_table import RulesTable
from tests.systems.efe.autoplay import Player
from tests.systems.efe.cast import aside, attack, duel, feature, give, sheet


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_properties(seed):
    check_properties(Player(), seed, steps=25)


@pytest.mark.parametrize("seed", range(2))
def test_legal_moves_alone_decide_a_fight(seed):
    rng, table = random.Random(seed), RulesTable(SYSTEM, seed=seed)
    for number in range(4):
        table.join(f"Seat {number}", Player(1).sheet(rng, npc=False), npc=number > 1)
    table.begin()

    def policy(fight, prompt):
        moves = legal_moves(SYSTEM, fight, fight.seat(prompt.seat))
        moves = [move for move in moves if move.prompt is prompt]
        return moves[0] if prompt.kind == TURN else rng.choice(moves)

    played = driver.play_out(SYSTEM, table.fight, SeededDice(seed), policy)
    assert played.outcome.winner in ("party", "foes")


def test_every_target_and_ability_is_listed_beyond_the_buttons():
    table = duel(feature(sheet(), "Bolt", die=6))
    for number in range(5):
        table.join(f"Rat {number}", sheet(), npc=True, initiative=0)
    listed = {"Attack Rat 4", "Spell on Rat 4", "Use Bolt on Rat 4", "Heal Kira", "Will Challenge"}
    assert listed <= set(table.legal("Kira")) and not listed & set(table.buttons("Kira"))
    assert "Attack Kira" not in table.legal("Ogre") and "Call Odd" in table.legal("Ogre")


def test_looking_at_an_aside_changes_nothing():
    table = aside(sheet("Gamble", "Conviction", "Resilience"))
    before = table.fight.model_dump_json()
    assert table.legal("Kira") and SYSTEM.standing(table.fight, table.fight.find("Kira")).pools
    assert table.fight.model_dump_json() == before


def test_a_late_second_intention_offers_no_spell_that_silence_would_refuse():
    table = duel(sheet(will=0), sheet("Double Intention", magic=20))
    give(table, "Ogre", "Silenced")
    table.act("Kira", Intend(action="Wait"), dice=[2, 10])
    table.act("Ogre", attack(), dice=[2, 10])
    table.press("Ogre", "Double Intention")
    assert table.buttons("Ogre") == ["Fight Kira", "Attack Kira", "Pass"]
