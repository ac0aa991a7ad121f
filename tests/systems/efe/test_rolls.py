from fractions import Fraction

import pytest

from bot.dice.outcomes import every_outcome
from bot.engine import Scene, flow
from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import SetTerms
from bot.systems.efe.moves.challenges import AskForRoll, Challenge
from bot.systems.efe.moves.odd_even import AskForCalls, JudgeCalls, OddOrEven
from bot.systems.efe.odds import Odds
from bot.systems.efe.rules.chances import chances
from bot.systems.efe.sheet.statuses import StatusName
from tests.systems.efe.cast import (
    aside,
    condition,
    duel,
    give,
    hp,
    outcome,
    passes,
    sheet,
    totals,
    winners,
)

POWER = Challenge(rating="Power")


def outcomes(table, challenge, read):
    def play(dice):
        scene = Scene(SYSTEM, table.fight, dice)
        flow.act(scene, challenge, scene.fight.seats[0])
        return read(scene.events[-1].data)

    return every_outcome(play)


def test_an_edge_of_five_wins_seven_in_ten():
    table = aside(sheet(power=25, will=0))
    found = outcomes(table, POWER, lambda facts: (facts.get("success", False), "tie" in facts))
    assert (found[True, False], found[False, True]) == (Fraction(7, 10), Fraction(3, 80))
    assert chances(5, 0)["win"] == Fraction(7, 10)
    assert chances(5, 0)["tie"] == Fraction(3, 80)


def test_a_total_of_twenty_at_plus_two():
    assert chances(2, -50)["Critical"] == Fraction(3, 20)


def test_a_natural_twenty_under_confliction_is_a_point_and_no_critical():
    table = duel(sheet(power=10))
    give(table, "Kira", "Confliction")
    table.act("Kira", POWER, dice=[20, 3], by_gm=True)
    assert table.all_facts("roll")[0]["working"] == "d20 (20) + 2 Power − 5 Confliction = **17**"
    assert outcome(table) == "success" and condition(table, "Kira").special == 1


def test_no_natural_face_wins_or_loses_and_only_the_winner_has_a_critical():
    table = duel(sheet(power=100))
    table.act("Kira", POWER, dice=[1, 20])
    assert outcome(table) == "critical"
    table.act("Kira", Challenge(rating="Power", judge=10), dice=[2, 13])
    assert winners(table) == ["The Judge"]


def test_special_points_come_from_fights_and_the_judge_alone():
    table = aside()
    table.act("Kira", POWER, dice=[20, 3])
    assert condition(table, "Kira").special == 0
    table.act(None, AskForRoll(rating="Will", target="Kira, Bo", judge=3), dice=[1, 9, 20, 9])
    assert totals(table) == [1 + 1, 9 + 3, 20 + 1, 9 + 3] and not table.awaited()
    assert condition(table, "Kira").special == condition(table, "Bo").special == 1


def test_one_special_point_at_most_and_none_on_initiative():
    table = duel()
    table.join("Bo", sheet(speed=6), dice=[20])
    assert table.facts("initiative")["total"] == 20 + 2 and condition(table, "Bo").special == 0
    for _ in range(2):
        table.act("Kira", POWER, dice=[20, 5], by_gm=True)
    assert condition(table, "Kira").special == 1


def test_a_challenge_takes_no_turn_and_the_judges_ask_waits_for_nobody():
    table = duel()
    table.act("Ogre", Challenge(rating="Power", target="Kira", against="Defense"), dice=[5, 5])
    assert totals(table) == [5 + 1, 5 + 0] and winners(table) == ["Ogre"]
    table.act(None, AskForRoll(rating="Will", target="all"), dice=[9, 3])
    assert table.awaited() == [("Kira", "turn")]


def test_either_side_may_buy_a_reroll_of_a_tie():
    table = duel()
    table.act("Kira", Challenge(rating="Power", target="Ogre"), dice=[20, 20])
    assert table.buttons("Ogre") == ["Pay", "Concede"]
    table.press("Kira", "Concede")
    table.press("Ogre", "Pay", dice=[9, 4])
    assert winners(table) == ["Kira"]
    assert [condition(table, name).skp for name in ("Kira", "Ogre")] == [5, 4]
    assert condition(table, "Kira").special == 0, "a face that was rerolled did not stand"


def test_a_conceded_tie_comes_to_nothing_but_its_faces_stand():
    table = aside()
    table.act(None, AskForRoll(rating="Power", target="Kira"), dice=[1, 2])
    table.time_out()
    assert outcome(table) == "tie" and condition(table, "Kira").special == 1


@pytest.mark.parametrize(("cost", "left"), [("SP", (40, 4)), ("hp", (39, 5))])
def test_the_judge_sets_the_modifier_and_what_a_tie_costs(cost, left):
    table = duel()
    table.act(None, SetTerms(modifier=-2, tie=cost))
    table.act("Kira", POWER, dice=[5, 8])
    table.press("Kira", "Pay", dice=[5, 5])
    assert (hp(table, "Kira"), condition(table, "Kira").sp) == left and totals(table)[1] == 5 - 2


@pytest.mark.parametrize(("kira", "cost"), [(sheet(will=0), "SkP"), (sheet(), "none")])
def test_a_tie_that_nobody_can_buy_asks_nothing(kira, cost):
    table = aside(kira, tie_cost=cost)
    table.act("Kira", POWER, dice=[5, 6])
    assert outcome(table) == "tie" and not table.awaited()


def test_a_player_cannot_set_what_a_tie_costs():
    with pytest.raises(Refusal, match="Only the Judge"):
        aside().act("Kira", Challenge(rating="Power", tie="HP"))


def test_no_standing_order_spends_a_guests_points():
    table = aside()
    table.fight.find("Bo").guest = True
    table.order("Bo", "tie", "Pay")
    table.act("Kira", Challenge(rating="Power", target="Bo"), dice=[5, 5])
    assert ("Bo", "tie") in table.awaited() and condition(table, "Bo").skp == 5


def test_each_stack_has_its_own_duration():
    table = duel()
    give(table, "Kira", "Momentum", rounds=1)
    give(table, "Kira", "Momentum 2", rounds=2)
    give(table, "Kira", "Confliction")
    added = []
    for _ in range(3):
        added.append(sum(one.amount for one in table.sheet("Kira").modifiers("Defense")))
        passes(table, "Kira", "Ogre")
    assert added == [10, 5, -5]


def test_stacks_are_removed_one_by_one():
    table = duel()
    give(table, "Kira", "Momentum", amount=3)
    give(table, "Kira", "Momentum", amount=1, remove=True)
    assert table.sheet("Kira").stacks(StatusName.MOMENTUM) == table.facts("status")["stacks"] == 2


@pytest.mark.parametrize(("call", "face", "right"), [("Odd", 7, True), ("Even", 7, False)])
def test_odd_or_even_alone_uses_the_natural_face(call, face, right):
    table = aside()
    give(table, "Kira", "Momentum")
    table.act("Kira", OddOrEven(call=call), dice=[face])
    assert (
        table.facts("roll") == {"seat": "Kira", "call": call, "faces": [7], "right": right}
        and not table.awaited()
    )


def test_calls_stay_secret_and_no_die_falls_until_all_are_in():
    table = aside()
    table.join("Cy", sheet())
    table.order("Bo", "odd or even", "odd")
    table.act("Kira", OddOrEven(call="Even", against="Bo, Cy"))
    so_far = " ".join(event.text for event in table.history).replace("Odd or Even", "")
    assert not any(word in so_far for word in ("Odd", "Even", "d20"))
    table.act("Cy", OddOrEven(call="Even"), dice=[4, 3, 9])
    assert winners(table) == ["Kira, Bo"]


@pytest.mark.parametrize("faces", [[1, 2], [2, 1]])
def test_both_right_or_both_wrong_is_a_tie(faces):
    table = aside()
    table.act("Kira", OddOrEven(call="Odd", against="Bo"))
    table.press("Bo", "Even", dice=faces)
    assert table.awaited() == [("Kira", "tie"), ("Bo", "tie")]
    table.press("Bo", "Pay", dice=[2, 2])
    assert winners(table) == ["Bo"]


def test_a_missed_call_is_made_at_random_and_an_order_makes_it_at_once():
    calls = set()
    table = aside(sheet(will=0), sheet(will=0))
    for _ in range(12):
        table.act("Kira", OddOrEven(call="Odd", against="Bo"))
        table.time_out(dice=[1, 1])
        calls.add(table.all_facts("roll")[1]["call"])
    assert calls == {"Odd", "Even"}
    table.order("Bo", "odd or even", "even")
    table.act("Kira", OddOrEven(call="Odd", against="Bo"), dice=[3, 3])
    assert winners(table) == ["Kira"]


def test_in_an_encounter_the_judge_rules_on_odd_or_even_and_the_turns_go_on():
    table = duel()
    table.act("Kira", OddOrEven(call="Even"))
    passes(table, "Kira")
    assert table.awaited() == [("Ogre", "turn"), (None, "approval")]
    assert table.prompts(None)[0].default is None
    table.press(None, "Approve", dice=[20])
    assert table.facts("roll")["right"] and condition(table, "Kira").special == 0
    table.act("Kira", OddOrEven(call="Even"))
    table.press(None, "Refuse")
    assert "roll" not in table.kinds and table.awaited() == [("Ogre", "turn")]


def test_odd_or_even_may_be_free():
    table = duel(oddeven="free")
    table.act("Kira", OddOrEven(call="Even"), dice=[8])
    assert table.facts("roll")["right"]


def test_the_judge_may_call_or_ask_for_calls():
    table = duel()
    table.act(None, JudgeCalls(call="Odd", against="Kira"))
    table.press("Kira", "Odd", dice=[3, 4])
    assert table.facts("outcome")["names"] == "the Judge"
    table.act(None, AskForCalls(target="Kira"))
    table.press("Kira", "Even", dice=[4])
    assert table.facts("roll") == {"seat": "Kira", "call": "Even", "faces": [4], "right": True}


def test_odds_are_those_of_the_rules():
    text = duel(sheet(power=25), sheet(speed=0)).ask("Kira", Odds(rating="Power", target="Ogre"))
    assert "Against the Judge (+0): win 70% (Critical 29.8%), tie 3.8%, lose 26.2%" in text
    assert "If Ogre responds with Speed (+0): win 70%" in text
