"""An action rolled with Magic is paid for with SP."""

import pytest

from bot.errors import Refusal
from bot.systems.efe.state import Plan
from tests.systems.efe.cast import (
    attack,
    condition,
    duel,
    feature,
    gear,
    sheet,
    special,
    strike,
    totals,
)

WIN = [10, 2, 1]


@pytest.mark.parametrize(
    ("garments", "cost"), [("Casual", 1), ("Light", 1), ("Medium", 2), ("Heavy", 3), ("Heavy+", 4)]
)
def test_a_plain_spell_costs_1_sp_and_the_garments_extra_win_or_lose(garments, cost):
    table = duel(sheet(garments=garments))
    strike(table, [2, 10], rating="Magic")
    assert condition(table, "Kira").sp == 5 - cost


def test_a_spell_that_cannot_be_paid_for_is_refused_and_the_turn_is_kept():
    table = duel(sheet(magic=3, garments="Heavy+"))
    with pytest.raises(Refusal, match="costs 4 SP"):
        table.act("Kira", attack(rating="Magic"))
    assert table.awaited() == [("Kira", "turn")]


def test_a_continuation_and_a_surge_pay_again():
    table = duel(sheet("Surge", magic=3), sheet(will=0))
    table.act("Kira", attack(rating="Magic", then=Plan()), dice=WIN * 2)
    table.press("Kira", "Surge", dice=WIN)
    assert (condition(table, "Kira").sp, condition(table, "Kira").skp) == (0, 4)


def test_a_table_may_make_plain_spells_free():
    table = duel(sheet(garments="Heavy"), spell_cost=0)
    strike(table, WIN, rating="Magic")
    assert condition(table, "Kira").sp == 5


@pytest.mark.parametrize(("using", "left"), [("Bolt", 3), ("Nova", 5), ("Wand", 4)])
def test_a_spell_is_paid_for_once(using, left):
    kira = gear(special(feature(sheet(), "Bolt", theme="magical", cost=2), "Nova"), "Wand")
    kira.condition.special = 1
    table = duel(kira)
    strike(table, WIN, rating="Magic", using=using)
    assert condition(table, "Kira").sp == left


def test_only_a_button_that_says_so_spends_sp():
    table = duel(sheet(magic=20), sheet(will=0, speed=0))
    assert table.buttons("Kira") == [
        "Fight Ogre with Magic",
        "Spell on Ogre",
        "Attack Ogre",
        "Pass",
    ]
    table.set("Kira", "SP", 0)
    assert table.buttons("Kira") == ["Fight Ogre", "Attack Ogre", "Pass"]
    table.press("Kira", "Attack Ogre", dice=WIN)
    assert totals(table)[0] == 10 + 1


def test_a_continuation_that_drops_the_effect_is_no_spell():
    table = duel(ogre=sheet(will=0))
    table.act("Kira", attack(rating="Magic", then=Plan(effect="none")), dice=[*WIN, 10, 2])
    assert condition(table, "Kira").sp == 4
