from collections import Counter

import pytest

from bot.engine import EditContext, Section
from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.systems.tactile.calls import Trade
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.sessions import Advance
from bot.systems.tactile.sheet import NewCharacter, TactileSheet
from tests.systems.tactile.scenes import REFEREE_NEXT, chits, scene, sheet

OWNER = EditContext({})


def pools(character):
    return [str(pool) for pool in character.pools()]


def possessions(table):
    return list(Counter(table.fight.find("Kira").held).elements())


def test_new_characters():
    assert pools(NewCharacter().make(OWNER)) == ["Tokens 3/3", "Chits 3/3"]
    assert pools(NewCharacter(chits=7).make(EditContext({}, npc=True))) == ["Chits 7/7"]
    with pytest.raises(Refusal, match="from 1 to 99"):
        NewCharacter(chits=0).make(OWNER)


def test_an_imported_build_is_fresh_and_an_impossible_condition_is_named():
    imported = TactileSheet.model_validate({"build": {"tokens": 5, "chits": 2}})
    imported.fit_condition()
    assert pools(imported) == ["Tokens 5/5", "Chits 2/2"]
    imported.condition.chits_lost = 3
    with pytest.raises(Refusal, match="chits_lost"):
        imported.check_limits(OWNER)


def test_a_new_allowance_neither_kills_nor_revives():
    character = sheet()
    character.chits = 1
    assert character.set_field("max chits", "2", OWNER) == "Chits 1/3 → Chits 1/2"
    character.chits = 0
    assert character.set_field("max chits", "5", OWNER) == "Chits 0/2 → Chits 0/5"


def test_fields_may_overfill_a_pool_and_never_leave_it_below_zero():
    character = sheet()
    assert character.field_names()[:4] == ["tokens", "chits", "max tokens", "max chits"]
    assert character.set_field("life chits", "7", OWNER) == "Chits 3/3 → Chits 7/3"
    assert character.set_field("tokens", "1", OWNER) == "Tokens 3/3 → Tokens 1/3"
    assert character.set_field("max tokens", "1", OWNER) == "Tokens 1/3 → Tokens 0/1"
    with pytest.raises(Refusal, match="`max chits` must be a whole number from 1 to 99"):
        character.set_field("max chits", "0", OWNER)


@pytest.mark.parametrize("field", ["tokens", "chits", "max tokens", "max chits"])
def test_in_a_scene_only_the_referee_raises_a_pool(field):
    with pytest.raises(Refusal, match="only the referee"):
        sheet().set_field(field, "4", EditContext({}, fighting=True))
    assert "2" in sheet().set_field(field, "2", EditContext({}, fighting=True))
    assert "4" in sheet().set_field(field, "4", EditContext({}, fighting=True, by_gm=True))


def test_possessions_need_the_referee_but_hold_up_nothing():
    table = scene("Kira")
    table.act("Kira", Item(names="rope, lamp"))
    table.act("Kira", Item(names="dragon"))
    assert possessions(table) == [] and table.awaited() == [*REFEREE_NEXT, (None, "item")]
    table.press(None, "Approve")
    table.press(None, "Refuse")
    table.act("Kira", Item(names="LAMP", remove=True))
    table.act("Kira", Item(names="map"), by_gm=True)
    assert possessions(table) == ["rope", "map"] and table.awaited() == REFEREE_NEXT


def test_a_possession_can_be_confirmed_after_the_scene():
    table = scene("Kira")
    table.act("Kira", Item(names="rope"))
    table.act(None, Finish())
    table.press(None, "Approve")
    assert possessions(table) == ["rope"] and table.awaited() == []


def test_a_full_sheet_refuses_more():
    table = scene("Kira")
    table.fight.find("Kira").goods = {f"pebble {n}": 2 for n in range(99)}
    table.act("Kira", Item(names="rope"))
    with pytest.raises(Refusal, match="at most 100 kinds"):
        table.act("Kira", Item(names="lamp"))


@pytest.mark.parametrize(("face", "owned"), [(4, ["coin", "sword"]), (3, ["coin", "coin"])])
def test_a_trade_moves_goods_and_never_costs_a_chit(face, owned):
    table = scene("Kira")
    table.fight.find("Kira").goods = {"coin": 2}
    table.act(None, Trade(characters="Kira", dice=1, difficulty="medium", gain="sword", give="co"))
    table.press("Kira", "Roll", dice=[face])
    assert possessions(table) == owned and chits(table) == [3]


def test_a_trade_falls_through_when_the_price_is_gone():
    table = scene("Kira")
    table.fight.find("Kira").goods = {"coin": 1}
    table.act(None, Trade(characters="Kira", dice=1, difficulty="easy", gain="sword", give="coin"))
    table.act("Kira", Item(names="coin", remove=True))
    table.press("Kira", "Roll", dice=[6])
    assert table.facts("item")["missing"] == "coin" and possessions(table) == []


def test_only_survivors_advance():
    table = scene("Kira", "Bo", Bo=0)
    table.act(None, Advance(character="Kira", note="*climbing*"))
    assert Section("Better at", "• \\*climbing\\*") in table.sheet("Kira").sections()
    with pytest.raises(Refusal, match="who survived"):
        table.act(None, Advance(character="Bo", note="dodging"))
    table.act(None, Advance(character="Kira", note="*climb", remove=True))
    assert table.sheet("Kira").condition.advancement == []
