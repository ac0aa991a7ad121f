"""Seats and a referee that play themselves, and simulated fights."""

import random
from math import sqrt

import pytest

from bot.dice.source import SeededDice
from bot.engine import driver, flow
from bot.engine.legal import LegalMove, legal_moves
from bot.engine.simulation import simulate
from bot.engine.tactics import choose
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.state import Hand
from tests.kit.rules_table import RulesTable
from tests.systems.tactile.scenes import REFEREE_NEXT, chits, give_turn, scene, sheet, threaten


def mirror(size, **options):
    table = RulesTable(SYSTEM, options=options)
    for side in ("red", "blue"):
        for number in range(size):
            table.join(f"{side.title()} {number}", sheet(), side=side)
    return table


def wins_against_random_play(tactic, size, fights):
    """The tactic's side joins second, and so strikes second."""
    table, rng = mirror(size), random.Random(0)
    table.begin()

    def policy(fight, prompt):
        seat = prompt.seat and fight.seat(prompt.seat)
        if seat and seat.side == "red":
            moves = legal_moves(SYSTEM, fight, seat)
            answers = [m for m in moves if prompt.kind in SYSTEM.action(m.choice.action).answers]
            return rng.choice([m for m in answers if m.prompt in (None, prompt)])
        action = choose(driver.SilentScene(SYSTEM, fight, table.dice, copy=False), prompt, tactic)
        return LegalMove(action.offer("") if action else prompt.choices[0], prompt)

    played = [driver.play_out(SYSTEM, table.fight, SeededDice(s), policy) for s in range(fights)]
    return sum(bool(each.outcome) and each.outcome.winner == "blue" for each in played)


def pilot(table, name, tactic="aggressive"):
    with table.step() as now:
        seat = now.fight.find(name)
        seat.tactic = tactic
        flow.reconsider(now, {seat.id, None})


def results(table, fights):
    return simulate(SYSTEM, table.fight.model_dump_json(), range(fights))


@pytest.mark.parametrize("tactic", ["aggressive", "cautious"])
def test_each_tactic_beats_random_play(tactic):
    assert wins_against_random_play(tactic, 1, 20) >= 14


@pytest.mark.parametrize(("size", "fights"), [(1, 60), (4, 16)])
def test_a_mirror_match_ends_and_is_even(size, fights):
    winners = [result.winner for result in results(mirror(size), fights)]
    assert None not in winners
    assert abs(winners.count("red") - fights / 2) <= 2.5 * sqrt(fights) / 2


def test_a_simulated_duel_has_its_exact_chance():
    table = RulesTable(SYSTEM, options={"npc_tactic": "cautious"})
    table.join("Kira", sheet(0, 1))
    table.join("Rat", sheet(0, 1), npc=True)
    roll = 19 / 27  # She wins by a hit, or by a miss and a defence and then starting over.
    exact = roll / (1 - (1 - roll) * roll)
    wins = sum(result.winner == "party" for result in results(table, 300))
    assert wins / 300 == pytest.approx(exact, abs=0.045)


def test_a_token_does_not_go_back_and_forth_for_ever():
    table = scene("Kira", ogre=1, mode="narrative")
    table.set("Ogre", "hit", "1d6 hard")
    table.set("Ogre", "threat", "1d6 easy")
    pilot(table, "Ogre")
    assert all(result.winner and result.elapsed < 40 for result in results(table, 5))


def test_the_sides_alternate_with_no_referee_and_no_approval():
    table = scene("Kira", ogre=2, approvals=True)
    pilot(table, "Ogre")
    table.press("Kira", "Attack Ogre", dice=[5, 1, 1])
    assert table.awaited() == [("Kira", "threatened")]
    table.press("Kira", "Roll", dice=[1, 1, 4])
    table.press("Kira", "Again", dice=[6, 1, 1])
    assert chits(table) == [2, 0] and table.awaited() == [(None, "finish")]


@pytest.mark.parametrize("away", [False, True])
def test_two_idle_turns_hand_the_scene_to_the_referee(away):
    table = scene("Kira", ogre=2)
    pilot(table, "Ogre")
    table.away = {1} if away else set()
    for _ in range(1 if away else 3):
        table.time_out()
    assert table.awaited() == REFEREE_NEXT and table.fight.state.handouts == 2


def test_a_scene_with_no_foes_is_the_referees():
    table = scene("Kira", "Bo")
    table.join("Mule", sheet(0), npc=True, side="party")
    pilot(table, "Mule")
    pilot(table, "Kira")
    assert table.awaited() == REFEREE_NEXT
    give_turn(table, "Kira")
    assert "passed" in table.kinds and table.awaited() == REFEREE_NEXT


@pytest.mark.parametrize(
    ("tactic", "left"), [("aggressive", [2, 2, 2, 2]), ("cautious", [3, 2, 1, 1])]
)
def test_the_tactics_spend_tokens_on_different_rolls(tactic, left):
    table = scene("Kira", ogre=3)
    pilot(table, "Kira", tactic)
    give_turn(table, "Kira")
    held = [table.sheet("Kira").tokens]
    for _ in range(3):
        table.set("Kira", "chits", 3)
        threaten(table, "Kira")
        held.append(table.sheet("Kira").tokens)
    assert held == left


def test_a_hidden_foes_numbers_change_no_choice():
    chosen = []
    for terms, held in (("9d6 easy", 1), ("3d6 hard needing 2", 5)):
        table = scene("Kira", ogre=5, hidden=True)
        table.join("Rat", sheet(0, 2), npc=True)
        table.set("Rat", "chits", 1)
        table.set("Ogre", "chits", held)
        table.set("Ogre", "hit", terms)
        for _ in range(2):
            give_turn(table, "Kira")
            with table.fork().step() as now:
                chosen.append(choose(now, now.fight.prompts[0], "aggressive"))
            table.set("Rat", "chits", 0)
    assert chosen == [Roll(target=3, tokens=1), Roll(target=2, tokens=1)] * 2


def test_a_last_chit_is_left_to_people():
    alone = scene("Kira", Kira=1)
    pilot(alone, "Kira")
    threaten(alone, "Kira")
    assert alone.awaited() == [("Kira", "threatened")]
    table = scene("Kira", "Bo", Kira=1)
    table.set("Kira", "tokens", 0)
    pilot(table, "Kira")
    pilot(table, "Bo")
    threaten(table, "Kira", dice=[1])
    assert table.awaited() == [("Bo", "rescue"), ("Kira", "dying")]
    table.join("Ogre", sheet(0), npc=True)
    pilot(table, "Ogre")
    table.press("Bo", "Sacrifice")
    assert table.awaited() == [(None, "sacrifice")]


def test_a_tactic_picks_the_best_card():
    table = scene("Kira")
    table.fight.state.hands = [Hand(id=1, seat=1, cards=[51, 8, 1])]  # A black king, a red 9 and 2.
    pilot(table, "Kira")
    assert table.facts("card")["card"].startswith("9 of hearts")


@pytest.mark.parametrize(
    ("tactic", "ogre", "faces", "spoiled"),
    [
        ("aggressive", 3, [5, 5, 1], True),
        ("cautious", 3, [5, 5, 1], False),
        ("cautious", 3, [5, 1, 1], True),
        ("cautious", 1, [5, 5, 1], True),
    ],
)
def test_a_cautious_foe_spoils_cheaply_or_to_live(tactic, ogre, faces, spoiled):
    table = scene("Kira", ogre=ogre, mode="hard", pool=2)
    pilot(table, "Ogre", tactic)
    table.press("Kira", "Attack Ogre", dice=faces)
    assert chits(table) == [3, ogre if spoiled else ogre - 1]


@pytest.mark.parametrize("held", [1, 3])
def test_no_tactic_spoils_the_defence_of_a_last_chit(held):
    table = scene("Kira", ogre=3, mode="hard", pool=2, Kira=held)
    pilot(table, "Ogre")
    table.press("Kira", "Pass")
    table.press("Kira", "Roll", dice=[5, 1, 1])
    assert chits(table)[0] == {1: 1, 3: 2}[held]


@pytest.mark.parametrize("hidden", [False, True])
def test_one_approval_of_the_house_terms_stands_for_that_npc(hidden):
    table = scene("Kira", "Bo", ogre=5, approvals=True, hidden=hidden)
    table.join("Rat", sheet(0), npc=True)
    give_turn(table, "Kira", "Bo")
    table.press("Kira", "Attack Ogre")
    table.press("Bo", "Attack Ogre")
    table.press(None, "Approve", dice=[5, 1, 1] * 2)
    assert chits(table)[2] == 3 and table.awaited() == REFEREE_NEXT
    give_turn(table, "Kira", "Bo")
    table.press("Kira", "Again", dice=[5, 1, 1])
    assert chits(table)[2] == 2
    for other in (Roll(target="Rat"), Roll(target="Ogre", dice=3, difficulty="easy")):
        asking = table.fork()
        asking.act("Bo", other)
        assert asking.awaited() == [(None, "approval")]


def test_a_tactic_passes_when_its_attack_is_refused():
    table = scene("Kira", ogre=1, approvals=True)
    pilot(table, "Kira")
    give_turn(table, "Kira")
    table.press(None, "Refuse")
    assert table.awaited() == REFEREE_NEXT
