"""Falling, death dice, and who settles them."""

import pytest

from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.plans import Plan
from tests.systems.enneazatton.tables import HIT, MISS, character, duel, hp, idle, second, swing


def dice(table, name):
    return table.sheet(name).condition.death_dice


def felled(damage=3):
    """The Ogre has dropped to 0 HP in second 4."""
    return swing(HIT, character([("Axe", damage)], agility=6), character(agility=1, hp=damage))


@pytest.mark.parametrize(("left", "pool"), [(0, 3), (-1, 3), (-2, 2), (-3, 2), (-5, 1), (-6, 0)])
def test_death_dice_on_falling(left, pool):
    table = swing(HIT, character([("Axe", 10 - left)]), character(agility=1))
    assert (hp(table, "Ogre"), dice(table, "Ogre")) == (left, pool)


@pytest.mark.parametrize(
    ("faces", "health", "pool"),
    [
        ([1, 2, 3], "stable", 4),
        ([1, 6, 3], "dying", 3),
        ([6, 6, 1], "dying", 2),
        ([6] * 3, "dead", 0),
    ],
)
def test_death_dice_are_rolled_ten_seconds_after_the_fall(faces, health, pool):
    table = felled()
    idle(table, "Kira", 9)
    assert "death dice" not in table.kinds
    idle(table, "Kira", 1, dice=faces)
    assert (table.facts("death dice")["faces"], table.facts(health)["death_dice"]) == (faces, pool)
    assert (table.sheet("Ogre").health, dice(table, "Ogre")) == (health, pool)


def test_the_fallen_lose_their_pending_action():
    table = duel(ogre=character(hp=3), starts=(1, 2))
    table.act("Kira", Attack(), dice=HIT)
    table.act("Ogre", Attack(), dice=HIT)
    idle(table, "Kira", 3)
    assert hp(table, "Kira") == 10


def test_an_attack_on_the_dying_removes_base_damage_in_dice():
    table = felled(damage=2)
    table.act("Kira", Attack(target="Ogre"), dice=[1, 2, 3])
    assert (hp(table, "Ogre"), dice(table, "Ogre")) == (0, 1)


def test_a_wound_restarts_dying_for_the_stable():
    table = felled()
    table.set("Ogre", "death dice", "stable")
    table.act("Kira", Attack(target="Ogre"), dice=HIT)
    assert (hp(table, "Ogre"), dice(table, "Ogre")) == (-3, 2)


def test_healing_puts_a_character_back_on_the_timeline():
    table = felled()
    table.set("Ogre", "hp", 2)
    idle(table, "Kira", 20)
    assert (second(table), table.awaited()) == (5, [("Ogre", "turn")])


def test_victory_stops_plans():
    table = duel(ogre=character(agility=1, hp=3))
    table.act("Kira", Plan(steps="attack, drink 3000"), dice=HIT)
    assert (second(table), dice(table, "Ogre")) == (4, 3)


def test_a_timeout_never_rolls_death_dice():
    table = felled()
    table.join("Rat", character(), npc=True, initiative=30)
    idle(table, "Kira", 9)
    table.time_out()
    assert (second(table), table.awaited()) == (13, [(None, "death dice")])
    table.time_out()
    table.press(None, "Roll", dice=[6, 2, 2])
    assert (second(table), dice(table, "Ogre"), table.awaited()) == (14, 2, [("Kira", "turn")])


def test_an_absence_never_rolls_death_dice():
    table = duel(starts=(6, 1))
    table.join("Bo", character(), initiative=9)
    table.set("Kira", "hp", -4)
    table.away.add(table.fight.find("Bo").id)
    idle(table, "Ogre", 30)
    assert (second(table), table.awaited()) == (10, [(None, "death dice")])


@pytest.mark.parametrize("way", [Attack(target="Kira"), Plan(steps="attack Kira")])
def test_a_blow_lapses_if_its_target_falls_first(way):
    table = duel(character(hp=3, agility=2), starts=(6, 1))
    table.join("Rat", character(), npc=True, initiative=1)
    table.act("Ogre", way, dice=HIT)
    table.act("Rat", way, dice=HIT)
    idle(table, "Ogre", 1)
    assert (hp(table, "Kira"), dice(table, "Kira")) == (0, 3)
    assert "lapses" in table.text


def test_a_second_weapon_does_not_finish_whom_the_first_felled():
    ogre = character([("Club", 3), ("Axe", 3)], agility=4)
    table = duel(character(hp=3, agility=2), ogre, starts=(5, 1))
    table.act("Ogre", Attack(secondary="yes"), dice=[2, 2, 2, 2])
    table.time_out()
    assert (hp(table, "Kira"), dice(table, "Kira")) == (0, 3)
    assert "spared" not in table.kinds


def about_to_be_struck(faces, damage, kira, hidden=False):
    """The Ogre's blow lands in second 4, once Bo has acted."""
    table = duel(kira, character([("Club", damage)]), starts=(6, 1), hidden=hidden)
    table.join("Bo", character(), initiative=3)
    table.act("Ogre", Attack(target="Kira"), dice=faces)
    return table


@pytest.mark.parametrize("faces", [HIT, MISS])
@pytest.mark.parametrize("cause", ["timeout", "leave", "order", "named"])
def test_a_blow_that_could_kill_waits_for_the_gm_when_nobody_set_it_off(cause, faces):
    table = about_to_be_struck(faces, 9, character(hp=3, agility=2 if cause == "timeout" else 3))
    if cause == "named":
        table.act("Kira", Defend(how="Take it"))
    else:
        table.order("Kira", "attacked", "take it")
    table.leave("Bo") if cause == "leave" else table.time_out()
    assert (hp(table, "Kira"), table.awaited()) == (3, [(None, "deadly blow")])
    assert not {"spared", "attack roll"} & set(table.kinds)
    table.time_out()
    table.set("Ogre", "stamina", 1)
    assert table.awaited() == [(None, "deadly blow")]
    table.press(None, "Let it land")
    assert table.sheet("Kira").health == ("dead" if faces == HIT else "standing")


@pytest.mark.parametrize(("left", "waits"), [(1, True), (2, False)])
def test_the_wait_follows_the_best_possible_roll(left, waits):
    """Three 1s would do 2 × 3 + 1, and -6 HP is dead."""
    table = about_to_be_struck(HIT, 3, character(hp=left, agility=2))
    table.time_out()
    assert (table.awaited() == [(None, "deadly blow")]) == waits


@pytest.mark.parametrize(
    ("agility", "damage", "waits"), [(3, 4, False), (3, 5, True), (2, 7, False), (2, 8, True)]
)
def test_a_timeout_lands_a_hidden_npcs_blow_unless_it_is_too_dangerous(agility, damage, waits):
    """At best it does twice its damage and 1. With Agility 2 there is no defence to default."""
    table = about_to_be_struck(HIT, damage, character(agility=agility), hidden=True)
    table.time_out()
    if ("Kira", "attacked") in table.awaited():
        table.time_out()
    assert (table.awaited() == [(None, "deadly blow")]) == waits
    assert table.sheet("Kira").hp_left == (10 if waits else 10 - damage)


def test_a_timeout_does_not_land_a_blow_aimed_at_a_dying_player():
    table = duel(starts=(6, 1))
    table.join("Bo", character(), initiative=3)
    table.set("Kira", "hp", 0)
    table.act("Ogre", Attack(target="Kira"), dice=HIT)
    table.time_out()
    assert (dice(table, "Kira"), table.awaited()) == (3, [(None, "deadly blow")])
    table.press(None, "Let it land")
    assert table.sheet("Kira").dead


def test_the_clock_stops_when_only_the_dying_remain():
    table = felled()
    table.set("Kira", "hp", -4)
    assert (second(table), table.awaited()) == (4, [(None, "death dice"), (None, "finish")])
    table.press(None, "Stabilise only Kira")
    table.press(None, "Roll", dice=[6, 6, 2, 3, 6])
    assert [seat.sheet.health for seat in table.fight.seats] == ["stable", "dead"]


@pytest.mark.parametrize(
    ("button", "faces", "health"),
    [("Roll", [1, 2, 2], "stable"), ("Stabilise", [], "stable"), ("Leave", [], "dying")],
)
def test_the_gm_settles_what_is_owed_at_the_end(button, faces, health):
    table = duel()
    table.set("Kira", "hp", 0)
    table.act(None, Finish())
    assert table.fight.awaited()[0].default is None
    table.press(None, button, dice=faces)
    assert (table.sheet("Kira").health, table.fight.prompts) == (health, [])


def test_the_dying_may_enter_a_fight_and_the_dead_may_not():
    sheet = character()
    sheet.hp_left = -2
    table = duel(sheet, starts=[6])
    idle(table, "Ogre", 4, dice=[1, 1])
    assert table.sheet("Kira").health == "stable"
    sheet.hp_left = -6
    with pytest.raises(Refusal, match="dead"):
        duel(sheet)
