import random

import pytest

from bot.dice.source import SeededDice
from bot.engine import driver
from bot.engine.legal import legal_moves
from bot.systems.tactile import SYSTEM
from tests.systems.tactile.scenes import ask, scene, sheet, threaten, wound


def test_an_action_roll_may_take_any_tokens_and_any_living_target():
    table = scene("Kira", "Bo", Bo=0)
    for number in range(6):
        table.join(f"Rat {number}", sheet(0, 1), npc=True)
    ask(table, "Kira", 1)
    aimed = [
        f"Roll 1d6, 4+{spend} at Rat {number}" for spend in ("", ", spend 1") for number in range(6)
    ]
    assert table.legal("Kira") == ["Roll", "Spend 1", "Decline", *aimed]


def test_a_defence_may_take_more_tokens_than_have_buttons():
    table = scene("Kira", ogre=1)
    table.sheet("Kira").tokens = 7
    threaten(table, "Kira", 6)
    assert table.legal("Kira") == [*table.buttons("Kira"), "Roll 6d6, 4+, spend 6"]


def test_out_of_turn_anyone_may_drop_a_possession_or_offer_a_chit():
    table = scene("Kira")
    table.join("Bo", sheet(), side="rivals")
    table.sheet("Bo").condition.possessions = ["coin", "coin"]
    wound(table, "Kira")
    assert table.buttons("Bo") == []
    assert table.legal("Bo") == ["Sacrifice for Kira", "Drop coin"]


@pytest.mark.parametrize("seed", range(4))
def test_once_the_referee_has_set_terms_legal_moves_decide_a_scene(seed):
    table, rng = scene("Kira", "Bo", ogre=3, mode="hard"), random.Random(seed)
    ask(table, "all", 2, target="Ogre")
    threaten(table, "all", 2)

    def policy(fight, prompt):
        return rng.choice(legal_moves(SYSTEM, fight, prompt.seat and fight.seat(prompt.seat)))

    played = driver.play_out(SYSTEM, table.fight, SeededDice(seed), policy)
    alive = [seat for seat in played.fight.seats if seat.sheet.chits > 0]
    assert played.outcome.standing == [seat.id for seat in alive]
    assert {seat.side for seat in alive} == {played.outcome.winner}
