"""Attacks, defences and their triggers."""

import pytest

from bot.errors import Refusal
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.steps import Breathe
from tests.systems.enneazatton.tables import (
    HIT,
    MISS,
    STRONG_HIT,
    character,
    duel,
    hp,
    idle,
    second,
    stamina,
    swing,
)

TWO_WEAPONS = [("Sword", 3), ("Knife", 2)]


def test_an_attack_is_paid_at_once_and_lands_three_seconds_later():
    table = swing(HIT)
    assert (second(table), stamina(table, "Kira")) == (4, 0)
    assert table.awaited() == [("Ogre", "attacked")]
    assert table.buttons("Ogre") == ["Parry", "Take it", "Dodge"]
    table.press("Ogre", "Take it")
    assert (hp(table, "Ogre"), stamina(table, "Ogre")) == (7, 3)
    wound = table.facts("wound")
    assert (wound["attacker"], wound["target"]) == ("Kira", "Ogre")
    assert (wound["damage"], wound["hp"]) == (3, [7, 10])
    assert (second(table), table.awaited()) == (4, [("Kira", "turn")])


@pytest.mark.parametrize(
    ("attack", "how", "defence", "left"),
    [
        (HIT, "Parry", HIT, 7),
        (HIT, "Parry", STRONG_HIT, 10),
        (HIT, "Block", HIT, 10),
        (STRONG_HIT, "Block", HIT, 7),
        (HIT, "Dodge", STRONG_HIT, 7),
        (HIT, "Dodge", [2, 2, 2], 10),
        (MISS, "Parry", [6, 6, 2], 10),
        (MISS, "Parry", [6, 6, 6], 7),
        ([6, 6, 2], "Parry", [6, 6, 6], 7),
        ([6, 6, 6], "Parry", [6, 6, 6], 10),
        ([1, 1, 1], "Block", [1, 1, 2], 3),
        ([1, 1, 1], "Dodge", [1, 1, 1], 10),
        ([6, 1, 1], "Block", [1, 1, 6], 10),
        ([6, 1, 1], "Parry", [1, 1, 6], 7),
        ([1, 2, 5], "Parry", MISS, 6),
    ],
)
def test_precedence(attack, how, defence, left):
    table = swing(attack, ogre=character(shield=9))
    table.press("Ogre", how, dice=defence)
    assert hp(table, "Ogre") == left


def test_the_off_hand_lowers_all_three_attributes():
    table = duel()
    table.act("Kira", Attack(hand="off"), dice=[3, 3, 2])
    table.press("Ogre", "Take it")
    assert hp(table, "Ogre") == 10
    assert (table.facts("attack roll")["quality"], table.facts("outcome")["outcome"]) == (1, "miss")


def test_nobody_is_asked_who_cannot_defend():
    table = swing(HIT, ogre=character(agility=2))
    assert (hp(table, "Ogre"), table.awaited()) == (7, [("Kira", "turn")])


def test_on_hit_asks_nothing_about_a_miss():
    assert swing(MISS).awaited() == [("Ogre", "attacked")]
    assert swing(MISS, ask_defence="on_hit").awaited() == [("Kira", "turn")]
    assert swing(HIT, ask_defence="on_hit").awaited() == [("Ogre", "attacked")]


@pytest.mark.parametrize(
    ("shield", "defence", "left"), [(2, HIT, 1), (1, [1, 2, 5], 1), (5, HIT, 3)]
)
def test_damage_beyond_the_shield_comes_off_stamina(shield, defence, left):
    table = swing(HIT, character([("Axe", 4)]), character(agility=6, shield=shield))
    table.press("Ogre", "Block", dice=defence)
    assert (hp(table, "Ogre"), stamina(table, "Ogre")) == (10, left)


def test_blocked_damage_goes_no_further_than_stamina():
    table = swing(HIT, character([("Maul", 30)]), character(shield=1))
    table.press("Ogre", "Block", dice=HIT)
    assert (hp(table, "Ogre"), stamina(table, "Ogre")) == (10, 0)


@pytest.mark.parametrize(
    ("attributes", "faces", "lands", "left"),
    [
        (("Str", "Agi", "Ins"), [2, 1, 5], 3, 7),
        (("Agi", "Agi", "Agi"), [1, 1, 1], 2, 4),
        (("For", "Str", "Log"), [1, 1, 5], 4, 5),
        (("Dex", "Agi", "Ins"), [1, 5, 5], 4, 10),
    ],
)
def test_offensive_triggers(attributes, faces, lands, left):
    table = swing(faces, character([Weapon(name="Odd", attributes=attributes)]))
    assert second(table) == lands
    table.press("Ogre", "Take it")
    assert hp(table, "Ogre") == left


def test_dexterity_adds_quality_to_a_hit():
    table = swing([1, 2, 5], character([Weapon(name="Foil", attributes=("Dex", "Agi", "Ins"))]))
    table.press("Ogre", "Parry", dice=STRONG_HIT)
    assert hp(table, "Ogre") == 7


@pytest.mark.parametrize(("own_attack", "left"), [([4, 4, 1], 10), (MISS, 7)])
def test_instinct_helps_the_attackers_own_defence(own_attack, left):
    table = duel(ogre=character(agility=6), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    table.act("Ogre", Attack(), dice=own_attack)
    assert table.buttons("Ogre") == ["Take it", "Dodge"]
    with pytest.raises(Refusal, match="cannot parry"):
        table.act("Ogre", Defend(how=Defence.PARRY))
    table.press("Ogre", "Dodge", dice=[2, 2, 5])
    assert hp(table, "Ogre") == left


def test_a_second_weapon_parries_while_the_first_attacks():
    table = duel(ogre=character(TWO_WEAPONS, agility=6), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    table.act("Ogre", Attack(), dice=MISS)
    table.press("Ogre", "Parry", dice=STRONG_HIT)
    roll = table.facts("defence roll")
    assert (roll["skill"], roll["faces"]) == ("Knife", STRONG_HIT)


def test_defensive_triggers_apply_when_the_defence_fails():
    table = swing(HIT)
    table.press("Ogre", "Parry", dice=[1, 5, 5])
    assert (hp(table, "Ogre"), second(table), table.awaited()) == (7, 5, [("Kira", "turn")])
    table = swing(HIT)
    table.press("Ogre", "Dodge", dice=[1, 5, 5])
    assert table.facts("trigger") == {"seat": "Ogre", "metres": 1}


def test_a_fumble_comes_on_landing():
    table = swing([6, 6, 6], character(agility=6))
    assert stamina(table, "Kira") == 3
    table.press("Ogre", "Take it")
    assert stamina(table, "Kira") == 0
    idle(table, "Ogre", 9)
    assert (second(table), table.awaited()) == (7, [("Kira", "turn")])


def test_defensive_triples():
    table = swing(HIT, character([("Maul", 9)], agility=5), character(shield=1))
    table.press("Ogre", "Block", dice=[1, 1, 1])
    assert (stamina(table, "Ogre"), stamina(table, "Kira")) == (6, 0)
    table = swing(HIT, ogre=character(agility=6))
    table.press("Ogre", "Dodge", dice=[6, 6, 6])
    assert stamina(table, "Ogre") == 0


def test_a_defence_is_named_ahead_from_one_second_on_and_paid_at_impact():
    table = duel(starts=(1, 1))
    table.act("Kira", Attack(), dice=HIT)
    with pytest.raises(Refusal, match="A second must pass"):
        table.act("Ogre", Defend(how=Defence.PARRY))
    table.act("Ogre", Breathe())
    table.press("Ogre", "Will dodge")
    table.act("Ogre", Defend(how=Defence.PARRY))
    assert (stamina(table, "Ogre"), table.awaited()) == (5, [("Ogre", "turn")])
    idle(table, "Ogre", 9, dice=STRONG_HIT)
    assert (hp(table, "Ogre"), stamina(table, "Ogre")) == (10, 2)


def test_a_named_defence_that_became_illegal_is_asked_again():
    table = duel(ogre=character(agility=6), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    table.act("Ogre", Defend(how=Defence.PARRY))
    table.act("Ogre", Attack(), dice=MISS)
    assert table.awaited() == [("Ogre", "attacked")]


@pytest.mark.parametrize(("agility", "asked"), [(6, False), (5, True)])
def test_a_standing_order_keeps_its_reserve(agility, asked):
    table = duel(ogre=character(agility=agility))
    table.order("Ogre", "attacked", "parry", keep=3)
    table.act("Kira", Attack(), dice=HIT if asked else HIT + HIT)
    assert (table.awaited() == [("Ogre", "attacked")]) == asked


@pytest.mark.parametrize(("left", "default"), [(8, "Take it"), (7, None)])
def test_no_default_if_the_worst_roll_could_incapacitate(left, default):
    prompt = swing(MISS, ogre=character(hp=left)).fight.awaited()[0]
    assert (prompt.default and prompt.default.label) == default


def test_a_secondary_keeps_the_two_highest_dice_in_place():
    table = duel(character(TWO_WEAPONS, agility=4), character(agility=6))
    table.act("Kira", Attack(secondary="knife"), dice=[3, 2, 5, 4])
    assert (second(table), stamina(table, "Kira")) == (5, 0)
    table.press("Ogre", "Parry", dice=STRONG_HIT)
    assert table.awaited() == [("Ogre", "attacked")]
    table.press("Ogre", "Take it")
    roll = table.facts("attack roll")
    assert (roll["skill"], roll["faces"]) == ("Knife", [3, 4, 5])
    assert hp(table, "Ogre") == 8


def test_reused_ones_trigger_nothing_again():
    table = duel(character(TWO_WEAPONS, agility=4), character(agility=1))
    table.act("Kira", Attack(secondary="True"), dice=[1, 1, 3, 2])
    assert (second(table), hp(table, "Ogre")) == (4, 10 - 4 - 2)


def test_a_secondary_is_added_until_the_primary_lands():
    table = duel(character(TWO_WEAPONS, agility=5), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    with pytest.raises(Refusal, match="secondary:yes"):
        table.act("Kira", Attack(hand="off"))
    table.act("Kira", Attack(secondary="yes"), dice=[2])
    with pytest.raises(Refusal, match="already"):
        table.act("Kira", Attack(secondary="yes"))
    idle(table, "Ogre", 9)
    assert second(table) == 5
    late = swing(HIT, character(TWO_WEAPONS, agility=5))
    with pytest.raises(Refusal, match="too late"):
        late.act("Kira", Attack(secondary="yes"))


def test_both_weapons_by_button():
    table = duel(character(TWO_WEAPONS, agility=4), character(agility=1))
    table.press("Kira", "Two weapons on Ogre", dice=[*HIT, 2])
    assert (second(table), hp(table, "Ogre")) == (5, 10 - 3 - 2)
    assert "Two weapons on Ogre" not in duel(character(TWO_WEAPONS)).buttons("Kira")


def test_only_a_seat_whose_turn_it_is_gets_buttons_to_defend_ahead():
    table = duel(character(TWO_WEAPONS, agility=6), character(agility=6), starts=(2, 1))
    table.join("Bo", character(), initiative=2)
    table.act("Ogre", Attack(target="Kira"), dice=HIT)
    assert "Will dodge" in table.buttons("Kira")
    table.act("Kira", Attack(), dice=HIT)
    assert (table.awaited(), table.buttons("Kira")) == ([("Bo", "turn")], [])
    idle(table, "Bo", 9)
    assert [prompt.kind for prompt in table.fight.prompts] == ["attacked"]
    table.act("Ogre", Defend(how=Defence.TAKE_IT))
    with pytest.raises(Refusal, match="first answer the attack"):
        table.act("Kira", Breathe())
    table.press("Kira", "Take it")
    idle(table, "Ogre", 9)
    assert (hp(table, "Kira"), hp(table, "Ogre")) == (7, 7)


def test_a_secondary_needs_a_second_weapon():
    with pytest.raises(Refusal, match="off-hand weapon"):
        duel(character(agility=4)).act("Kira", Attack(secondary="yes"))


def test_defenders_of_one_second_are_asked_together():
    table = duel(starts=(2, 6))
    table.join("Bo", character(), initiative=1)
    table.join("Rat", character(), npc=True, initiative=9)
    idle(table, "Kira", 1)
    table.act("Kira", Attack(target="Ogre"), dice=HIT)
    table.act("Bo", Attack(target="Rat"), dice=HIT)
    assert table.awaited() == [("Ogre", "attacked"), ("Rat", "attacked")]


@pytest.mark.parametrize(("leaver", "up"), [("Ogre", "Kira"), ("Kira", "Ogre")])
def test_leaving_at_impact(leaver, up):
    table = swing(HIT)
    table.leave(leaver)
    assert (table.awaited(), [p.kind for p in table.prompts(up)]) == ([(None, "finish")], ["turn"])
    assert hp(table, up) == 10
