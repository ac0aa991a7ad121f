"""With `approvals` on, what a player gives themselves in a fight waits for the GM."""

import pytest

from bot.engine.editing import SetField
from bot.systems.enneazatton.edits import SetShield, SetWeapon, Train
from bot.systems.enneazatton.odds import RollSkill
from tests.systems.enneazatton.tables import HIT, duel, hp, stamina

EDITS = [
    Train(skill="Dodge", points=15),
    Train(skill="Dodge", points=0, attributes="Log/Log/Log"),
    SetWeapon(name="Maul", damage=99),
    SetShield(value=9),
    SetField(field="Stamina", value="6"),
    SetField(field="Agility", value="6"),
]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_waits_and_then_does_what_it_does_on_trust(edit):
    trusting, table = duel(), duel(approvals=True)
    before = table.sheet("Kira")
    trusting.own_edit("Kira", edit)
    table.own_edit("Kira", edit)
    assert table.sheet("Kira") == before != trusting.sheet("Kira")
    table.press(None, "Approve")
    assert table.sheet("Kira") == trusting.sheet("Kira")


@pytest.mark.parametrize("value", ["10", "-1"])
def test_the_dying_win_back_neither_hp_nor_death_dice(value):
    table = duel(approvals=True)
    table.own_edit("Kira", SetField(field="HP", value="0"))
    table.own_edit("Kira", SetField(field="Death dice", value="1"))
    table.press(None, "Approve")
    table.own_edit("Kira", SetField(field="HP", value=value))
    assert (hp(table, "Kira"), table.sheet("Kira").condition.death_dice) == (0, 1)


def test_a_bonus_on_a_skill_roll_is_the_gms_to_give():
    table = duel(approvals=True)
    table.act("Kira", RollSkill(name="Law", modifier=2))
    assert (table.kinds, stamina(table, "Kira")) == (["requested"], 3)
    table.press(None, "Approve", dice=HIT)
    assert (table.facts("skill")["quality"], stamina(table, "Kira")) == (3, 0)
