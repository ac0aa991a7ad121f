"""Leaving, and coming back after the scene has moved on."""

import pytest

from bot.engine.actions import Finish
from bot.systems.tactile.cards import Draw
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.sessions import Advance, SetChits
from tests.systems.tactile.scenes import ask, chits, give_turn, pool, scene, threaten, wound


def move_on(table):
    table.act(None, Advance(character="Cy", note="waiting"))


def step_out(table, name):
    table.leave(name)
    move_on(table)
    table.come_back(name)


def test_rolls_cards_and_claims_wait():
    table = scene("Kira", "Cy")
    threaten(table, "Kira")
    ask(table, "Kira")
    table.act(None, Draw(character="Kira", cards=2))
    table.act("Kira", Item(names="rope"))
    before = table.buttons("Kira")
    step_out(table, "Kira")
    assert table.awaited() == [("Kira", "threatened"), ("Kira", "pick"), (None, "item")]
    assert table.buttons("Kira") == before
    table.press("Kira", "Roll", dice=[1])
    assert chits(table) == [2, 3] and ("Kira", "asked") in table.awaited()


@pytest.mark.parametrize("leaver", ["Kira", "Bo"])
def test_dice_on_the_table_wait_for_the_referees_spoil(leaver):
    table = scene("Kira", "Bo", "Cy", mode="hard")
    ask(table, "Kira", target="Bo")
    table.press("Kira", "Spend 1")
    table.leave(leaver)
    assert "success" not in table.kinds
    move_on(table)
    table.come_back(leaver)
    assert table.awaited() == [(None, "spoil")] and pool(table) == 1
    table.press(None, "Let it stand")
    assert table.awaited() == [("Bo", "threatened")]


@pytest.mark.parametrize("back", [("Kira", "Bo"), ("Bo", "Kira")])
def test_an_attack_waits_until_both_are_back(back):
    table = scene("Kira", "Bo", "Cy")
    ask(table, "Kira", target="Bo")
    table.leave("Bo")
    table.leave("Kira")
    move_on(table)
    for name in back:
        assert table.awaited() == [(None, "next")]
        table.come_back(name)
    table.press("Kira", "Roll", dice=[6])
    assert table.awaited() == [("Bo", "threatened")]


def test_an_attack_is_off_once_its_target_has_died():
    table = scene("Kira", "Cy", ogre=1)
    ask(table, "all", target="Ogre")
    table.leave("Kira")
    table.act(None, SetChits(characters="Ogre", amount="0"))
    assert table.facts("lapsed")["seats"] == "Cy"
    table.come_back("Kira")
    assert table.awaited() == [(None, "finish")]


def test_a_turn_is_kept_until_the_referee_hands_out_another():
    table = scene("Kira", "Cy")
    give_turn(table, "Kira")
    step_out(table, "Kira")
    assert table.awaited() == [("Kira", "turn")]
    table.leave("Kira")
    give_turn(table, "Cy")
    table.come_back("Kira")
    assert table.awaited() == [("Cy", "turn")]


@pytest.mark.parametrize("leaver", ["Kira", "Bo"])
def test_a_last_chit_and_the_offer_for_it_wait(leaver):
    table = scene("Kira", "Bo", "Cy", Kira=1)
    wound(table, "Kira")
    table.press("Cy", "Stand back")
    table.press("Bo", "Sacrifice")
    step_out(table, leaver)
    assert chits(table) == [1, 3, 3] and table.awaited() == [(None, "sacrifice")]
    table.press(None, "Refuse")
    assert chits(table) == [0, 3, 3]


def test_coming_back_to_no_rescuer_does_not_kill():
    table = scene("Kira", "Bo", Kira=1)
    wound(table, "Kira")
    table.leave("Kira")
    table.leave("Bo")
    table.come_back("Kira")
    assert chits(table) == [1] and table.awaited() == [("Kira", "dying")]


def test_the_end_of_a_scene_puts_each_dying_leaver_to_the_referee():
    table = scene("Kira", "Bo", "Cy", "Di", Kira=1, Bo=1)
    for name in ("Kira", "Bo", "Cy"):
        wound(table, name)
        table.leave(name)
    table.act(None, Finish())
    assert table.awaited() == [(None, "left dying")]
    table.press(None, "Take the chit")
    assert table.facts("died") == {"seat": "Kira"}
    table.press(None, "Let them live")
    assert [each.seat.sheet.chits for each in table.fight.departures] == [0, 1, 2]
    assert table.awaited() == []
