"""Dice on a sheet: pools and initiative."""

import json

import pytest

from bot.engine import EditContext, Pool
from bot.errors import Refusal
from bot.services.files import schemas
from bot.systems.freeform import SYSTEM
from bot.systems.freeform.moves import Adjust, Affect, Change
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def imported(build, condition=None):
    entry = schemas.CharacterEntry.model_construct(build=build, condition=condition or {})
    return schemas.draft(SYSTEM, entry, EditContext({})).sheet


@pytest.mark.parametrize(
    ("typed", "most"),
    [
        ("hp=2d6+3", 10),
        ("hp=d8", 4),
        ("hp = 3D8 + Con - 1 con=2", 14),
        ("hp=2d10-1d4", 8),
        ("hp=1d4-9", 1),
    ],
)
def test_a_pool_of_dice_is_their_mean_rounded_down(typed, most):
    assert sheet(typed).pools() == [Pool("hp", most, most)]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("hp=4d6kh3", "plain dice"),
        ("hp=2d6+con", "con"),
        ("hp=2d0", "could not be rolled"),
        ("init=2d6+dex", "dex"),
        ("init=1d6" + "+1" * 40, "limit is 60"),
        ("hp=1d6" + "+1" * 40 + "=", "cannot read"),
    ],
)
def test_dice_that_cannot_serve_are_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        sheet(typed)


def test_setting_dice_and_the_numbers_that_they_name():
    kira, context = sheet("hp=3/12 con=1 init=2"), EditContext({})
    assert "hp 8/8, the average of 2d6+con" in kira.set_field("HP", "2d6+con", context)
    kira.set_field("con", "3", context)
    kira.set_field("init", "1d10", context)
    assert kira.values() == {"hp": 10, "con": 3} and kira.initiative_dice == "1d10"
    for field, value in (("con", "none"), ("con", "3d6")):
        with pytest.raises(Refusal, match="con"):
            kira.model_copy(deep=True).set_field(field, value, context)
    kira.set_field("hp", "9/9", context)
    kira.set_field("init", "4", context)
    assert kira == sheet("hp=9/9 con=3 init=4")


def test_each_copy_of_an_npc_rolls_and_a_player_does_not():
    table, rat = RulesTable(SYSTEM), sheet("hp=2d6+3")
    table.join("Rat", rat, npc=True, dice=[1, 1])
    assert "2d6 (1, 1) + 3 = 5" in table.text
    table.join("Rat", rat, npc=True, hidden=True, dice=[6, 6])
    assert table.text == "➕ Rat 2 joins (foes)." and "= 15" in table.gm_text
    table.join("Kira", rat)
    pools = [seat.sheet.pools() for seat in table.fight.seats]
    assert pools == [[Pool("hp", most, most)] for most in (5, 15, 10)]


@pytest.mark.parametrize(("left", "dice", "now"), [(6, [6, 6], 11), (2, [1, 1], 1), (0, [6, 6], 0)])
def test_a_copy_of_a_wounded_npc_lacks_as_much(left, dice, now):
    table, ogre = RulesTable(SYSTEM), sheet("hp=2d6+3")
    ogre.move_to("hp", left)
    table.join("Ogre", ogre, npc=True, dice=dice)
    assert table.sheet("Ogre").pools() == [Pool("hp", now, sum(dice) + 3)]


def test_dice_set_on_a_seated_npc_are_rolled():
    table = RulesTable(SYSTEM)
    table.join("Ogre", sheet("hp=5/5"), npc=True, initiative=1)
    table.set("Ogre", "hp", "1d12")
    table.begin(dice=[11])
    table.set("Ogre", "mana", "1d4", dice=[1])
    assert table.sheet("Ogre").pools() == [Pool("hp", 11, 11), Pool("mana", 1, 1)]


def test_initiative_dice_are_the_whole_roll():
    table = RulesTable(SYSTEM)
    table.join("Kira", sheet("init=2d6+dex dex=2"))
    table.join("Bram", sheet("init=1d10"), initiative=5)
    table.join("Ogre", sheet("Initiative=1d10"), npc=True, hidden=True)
    table.begin(dice=[3, 4, 10])
    assert table.fight.state.rounds.initiative == {1: 3 + 4 + 2, 2: 5, 3: 10}
    assert "1d10" not in table.text and "1d10 (10)" in table.gm_text
    for what in (Change(value="init", amount="+1"), Affect(name="Haste", changes="init+1")):
        with pytest.raises(Refusal, match="is dice"):
            table.act("Kira", Adjust(what=what))


def test_a_file_carries_dice_and_effects():
    table = RulesTable(SYSTEM)
    table.join("Kira", sheet("hp=2d6+3 ac=15 init=1d10"), initiative=9)
    table.join("Bram", sheet(""), initiative=1)
    table.begin()
    table.act("Kira", Adjust(what=Affect(name="Aid", changes="ac+1 hp+5", until="end Bram")))
    data = json.loads(table.sheet("Kira").model_dump_json())
    assert data["build"]["pools"] == {"hp": "2d6+3"}
    kira = imported(data["build"], data["condition"])
    assert kira == table.sheet("Kira")
    other = RulesTable(SYSTEM)
    other.join("Kira", kira)
    other.begin()
    other.press("Kira", "Pass")
    assert other.sheet("Kira").values() == {"hp": 10, "ac": 15}


@pytest.mark.parametrize(
    ("build", "words"),
    [
        ({"pools": {"hp": "lots"}}, "whole number"),
        ({"pools": {"hp": "2d6+con"}}, "con"),
        ({"numbers": {"ac": "1d4"}}, "pools and `init`"),
    ],
)
def test_a_files_dice_are_checked(build, words):
    with pytest.raises(Refusal, match=words):
        imported(build)
