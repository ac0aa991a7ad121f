"""The Thresholds that change a roll, on Odd or Even and on effect dice."""

import pytest

from bot.errors import Refusal
from bot.systems.efe.moves.odd_even import OddOrEven
from bot.systems.efe.moves.using import Use
from tests.systems.efe.cast import (
    aside,
    attack,
    condition,
    duel,
    give,
    outcome,
    passes,
    sheet,
    statuses,
    strike,
    totals,
    winners,
)

ODD = OddOrEven(call="Odd")
GAMBLE = Use(name="Gamble")


def test_gamble_rerolls_a_wrong_call_and_only_the_face_that_stands_earns():
    table = duel(sheet("Gamble"), oddeven="free")
    table.act("Kira", ODD, dice=[3])
    assert outcome(table) == "success"
    table.act("Kira", ODD, dice=[20])
    table.press("Kira", "Gamble", dice=[5])
    assert outcome(table) == "success"
    assert (condition(table, "Kira").skp, condition(table, "Kira").special) == (4, 0)


def test_influence_breaks_a_tie_of_right_calls():
    table = duel(sheet("Masterful Influence"), dice=[2, 4, 6, 8, 9], oddeven="free")
    table.act("Kira", OddOrEven(call="Odd", against="Ogre"))
    table.press("Ogre", "Even", dice=[3, 4])
    table.press("Kira", "Masterful Influence: 9 for Ogre")
    assert winners(table) == ["Kira"]


def test_plot_armor_turns_a_wrong_call_but_not_a_right_one():
    table = aside(sheet("Plot Armor"))
    table.act("Kira", OddOrEven(call="Odd", against="Bo"))
    table.press("Bo", "Odd", dice=[3, 5])
    assert table.awaited() == [("Kira", "tie"), ("Bo", "tie")]
    table.press("Bo", "Pay", dice=[2, 4])
    table.press("Kira", "Plot Armor")
    assert condition(table, "Kira").skp == 4 and winners(table) == ["Kira"]


def test_conviction_is_neither_offered_nor_spent_on_odd_or_even():
    table = duel(sheet("Conviction"), oddeven="free")
    table.act("Kira", Use(name="Conviction"))
    table.act("Kira", ODD, dice=[4])
    assert outcome(table) == "failure"
    strike(table, [10, 2, 1])
    assert totals(table)[0] == 10 + 1 + 1


def test_gamble_on_an_effect_die_holds_nobody_up_and_keeps_the_critical():
    table = duel(sheet("Gamble", will=10))
    strike(table, [19, 2, 1])
    assert table.awaited() == [("Ogre", "turn")] and condition(table, "Ogre").hp == 40 - 4
    table.press("Kira", "Gamble: effect die", dice=[6])
    assert condition(table, "Ogre").hp == 40 - 14 and table.buttons("Kira") == ["Continue"]
    table.act("Kira", GAMBLE, dice=[2])
    assert (condition(table, "Ogre").hp, condition(table, "Kira").skp) == (40 - 6, 10 - 1 - 2)
    with pytest.raises(Refusal, match="no Gamble left"):
        table.act("Kira", GAMBLE)


def test_the_one_felled_may_gamble_and_then_takes_the_status():
    table = duel(ogre=sheet("Gamble", health=5))
    strike(table, [10, 2], die=12, status="Frightened")
    table.press("Ogre", "Let it stand", dice=[12])
    assert condition(table, "Ogre").hp == 0 and not statuses(table, "Ogre")
    table.press("Ogre", "Gamble", dice=[3])
    assert condition(table, "Ogre").hp == 6 and statuses(table, "Ogre") == ["Frightened"]
    assert not table.fight.decided


def test_burning_follows_the_new_face_and_a_stack_is_not_given_twice():
    for status, amount in (("Burning", 3), ("Confliction", 1)):
        table = duel(sheet("Gamble"), ally=sheet())
        strike(table, [10, 2, 1], on="Bo", die=12, status=status)
        table.act("Kira", GAMBLE, dice=[11])
        assert [one.amount for one in condition(table, "Bo").statuses] == [amount]


def test_conviction_and_influence_on_an_effect_die():
    table = duel(sheet("Conviction", "Masterful Influence", will=15), dice=[3, 7, 9, 15, 20])
    give(table, "Ogre", "Vulnerable")
    strike(table, [10, 2], die=8)
    table.press("Kira", "Let it stand", dice=[2])
    table.press("Kira", "Conviction: effect +3")
    assert condition(table, "Ogre").hp == 40 - 2 * (2 + 1 + 3)
    with pytest.raises(Refusal, match="Only one Conviction"):
        table.act("Kira", Use(name="Conviction", target="damage"))
    with pytest.raises(Refusal, match="face of a d8"):
        table.act("Kira", Use(name="Masterful Influence", amount=9))
    table.press("Kira", "Masterful Influence: effect 7")
    assert condition(table, "Ogre").hp == 40 - 2 * (7 + 1 + 3)


@pytest.mark.parametrize(
    "close",
    [
        lambda table: passes(table, "Ogre"),
        lambda table: table.act("Ogre", attack()),
        lambda table: table.set("Ogre", "HP", 9),
        lambda table: table.leave("Ogre"),
    ],
)
def test_an_effect_die_stands_once_play_has_moved_on(close):
    table = duel(sheet("Gamble"))
    strike(table, [10, 2, 1])
    close(table)
    with pytest.raises(Refusal, match="right after"):
        table.act("Kira", GAMBLE)


def test_the_buttons_do_not_tell_a_hidden_npcs_effect_die():
    offered = []
    for face in (1, 6):
        table = duel(sheet("Gamble", "Masterful Influence", speed=0), hidden=True, dice=[2] * 5)
        passes(table, "Kira")
        table.act("Ogre", attack(), dice=[15, 2])
        table.press("Kira", "Let it stand", dice=[face])
        offered.append(table.buttons("Kira"))
    assert offered[0] == offered[1] and "Gamble: effect die" in offered[0]
