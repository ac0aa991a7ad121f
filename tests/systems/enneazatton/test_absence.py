"""Leaving gains nothing, however far the fight has moved on before the return."""

import pytest

from bot.engine.actions import Finish
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.steps import Drop, Handle
from tests.systems.enneazatton.tables import HIT, character, duel, hp, idle, second, stamina, status


def party(starts=(6, 1)):
    """Bo's first turn is in second 2."""
    table = duel(character([("Axe", 3), ("Knife", 1)], shield=2, agility=6), starts=starts)
    table.join("Bo", character(), initiative=1)
    return table


def left_under_attack():
    """The Ogre's blow is due in second 4."""
    table = party()
    table.act("Ogre", Attack(target="Kira"), dice=HIT)
    table.leave("Kira")
    return table


def test_a_blow_still_on_its_way_finds_whoever_returns():
    table = left_under_attack()
    idle(table, "Bo", 1)
    table.come_back("Kira")
    idle(table, "Bo", 9)
    assert (second(table), table.awaited()) == (4, [("Kira", "attacked")])


@pytest.mark.parametrize("meanwhile", ["nothing", "falls", "is removed", "she leaves again"])
def test_a_blow_that_arrived_meanwhile_waits(meanwhile):
    table = left_under_attack()
    idle(table, "Bo", 9)
    assert table.facts("waiting")["target"] == "Kira"
    idle(table, "Ogre", 20)
    if meanwhile == "falls":
        table.set("Ogre", "hp", -9)
    elif meanwhile == "is removed":
        table.leave("Ogre")
    elif meanwhile == "she leaves again":
        table.come_back("Kira")
        table.leave("Kira")
        idle(table, "Bo", 1)
    table.come_back("Kira")
    assert ("Kira", "attacked") in table.awaited()
    table.press("Kira", "Take it")
    assert (hp(table, "Kira"), table.fight.state.late) == (7, [])


def test_the_leavers_own_attack_stamina_and_gear_come_back():
    table = party(starts=(1, 6))
    table.act("Kira", Handle(place="store", item="Knife"))
    table.act("Kira", Drop(item="shield"))
    table.act("Kira", Attack(), dice=HIT)
    table.leave("Kira")
    idle(table, "Bo", 2)
    table.come_back("Kira")
    assert stamina(table, "Kira") == 3
    assert "attacking Ogre by second 7 · dropped shield · stored Knife" in status(table)


def test_an_open_turn_is_taken_beside_team_mates():
    table = party(starts=(1, 6))
    table.leave("Kira")
    idle(table, "Bo", 1)
    table.come_back("Kira")
    assert (second(table), table.awaited()) == (3, [("Bo", "turn"), ("Kira", "turn")])


@pytest.mark.parametrize(("away", "rolls_at"), [(5, 11), (20, 23)])
def test_a_death_roll_stays_due(away, rolls_at):
    table = party()
    table.set("Kira", "hp", -4)
    table.leave("Kira")
    idle(table, "Ogre", 60)
    idle(table, "Bo", away)
    table.come_back("Kira")
    assert f"dying, rolls at second {rolls_at}" in status(table)


@pytest.mark.parametrize(("button", "health"), [("Stabilise", "stable"), ("Leave", "dying")])
def test_the_gm_rules_on_each_dying_leaver_after_those_who_stayed(button, health):
    table = party()
    table.set("Kira", "hp", 0)
    table.set("Bo", "hp", 0)
    table.leave("Kira")
    table.act(None, Finish())
    table.press(None, "Leave")
    assert "Kira" in table.fight.awaited()[0].text
    table.press(None, button)
    assert (table.fight.departures[0].seat.sheet.health, table.fight.prompts) == (health, [])
