"""What holds in every fight: saving, legal moves, secrecy and playing to the end."""

import random

import pytest

from bot.dice.source import SeededDice
from bot.engine import driver
from bot.engine.legal import legal_moves, why_not
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.plans import Plan
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.systems.enneazatton.autoplay import Player
from tests.systems.enneazatton.tables import HIT, character, duel, hp


@pytest.mark.parametrize("seed", range(12))
def test_random_fights(seed):
    check_random_fight(Player(), seed, steps=80)


@pytest.mark.parametrize("seed", range(8))
def test_properties(seed):
    check_properties(Player(), seed, steps=25)


@pytest.mark.parametrize("seed", range(3))
def test_legal_moves_alone_decide_a_fight(seed):
    rng = random.Random(seed)

    def policy(fight, prompt):
        moves = legal_moves(SYSTEM, fight, prompt.seat and fight.seat(prompt.seat))
        attacks = [move for move in moves if move.choice.action.kind == "attack"]
        return rng.choice(attacks or [move for move in moves if move.prompt is prompt])

    played = driver.play_out(SYSTEM, duel().fight, SeededDice(seed), policy)
    (winner,) = [seat for seat in played.fight.seats if seat.sheet.hp.current > 0]
    assert (played.outcome.winner, played.outcome.standing) == (winner.side, [winner.id])


def test_legal_moves_reach_every_target_and_the_fallen():
    table = duel(ogre=character(hp=3))
    for number in range(5):
        table.join(f"Rat {number}", character(), npc=True, initiative=30)
    table.set("Ogre", "hp", 0)
    moves = legal_moves(SYSTEM, table.fight, table.fight.find("Kira"))
    attacks = [move.choice.action for move in moves if move.choice.action.kind == "attack"]
    assert {attack.data["target"] for attack in attacks} == {2, 3, 4, 5, 6, 7}
    assert len([label for label in table.buttons("Kira") if label.startswith("Attack")]) == 4
    finishing = next(attack for attack in attacks if attack.data["target"] == 2)
    table.act("Kira", SYSTEM.action(finishing), dice=HIT)
    assert (hp(table, "Ogre"), table.sheet("Ogre").dead) == (0, True)


def test_off_turn_only_what_needs_no_turn_is_legal():
    table = duel(character([("Axe", 3), ("Knife", 1)], agility=4), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    assert [label for label in table.legal("Kira") if "Roll" not in label] == ["Add Knife"]


def test_checking_a_plan_sees_past_a_drop_and_changes_nothing():
    fight = duel(character([("Axe", 3)])).fight
    before, kira = fight.model_dump_json(), fight.find("Kira")
    assert "holds no weapon" in str(why_not(SYSTEM, fight, kira, Plan(steps="drop axe, attack")))
    assert why_not(SYSTEM, fight, kira, Plan(steps="drop torch, attack")) is None
    assert fight.model_dump_json() == before
