"""The clock, stamina, the actions that are not attacks, and plans."""

import pytest

from bot.engine import GiveTurn, Pass, lifecycle
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.plans import ClearPlan, Plan, ShowPlan
from bot.systems.enneazatton.steps import Breathe, Drink, Drop, Handle, Travel
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.tables import (
    HIT,
    MISS,
    character,
    duel,
    idle,
    second,
    stamina,
    status,
)


def alone(**ratings):
    table = RulesTable(SYSTEM)
    table.join("Kira", character(**ratings))
    table.begin(dice=[1])
    return table


def test_empty_seconds_are_skipped():
    table = duel(starts=(5, 3))
    assert (second(table), table.awaited()) == (3, [("Ogre", "turn")])
    with pytest.raises(Refusal, match="It is not"):
        table.act("Kira", Breathe())


def test_order_within_one_second():
    table = RulesTable(SYSTEM)
    table.join("Ogre", character(agility=1), npc=True)
    for name, side, agility in [
        ("A", "red", 3),
        ("B", "blue", 5),
        ("C", "blue", 2),
        ("D", "green", 3),
    ]:
        table.join(name, character(agility=agility), side=side)
    table.begin(dice=[2] * 5)
    for expected in (["B", "C"], ["B"], ["A"], ["D"], ["Ogre"]):
        assert [name for name, _ in table.awaited()] == expected
        idle(table, expected[-1], 5)


def test_two_of_one_side_who_fight_go_by_stamina():
    table = RulesTable(SYSTEM)
    table.join("Kira", character(agility=5, hp=3))
    table.join("Brom", character(agility=3, hp=3))
    table.begin(dice=[1, 1])
    table.act("Kira", Attack(), dice=HIT)
    table.act("Brom", Attack(), dice=HIT)
    assert [seat.sheet.hp.current for seat in table.fight.seats] == [0, 3]


@pytest.mark.parametrize(
    ("step", "seconds", "change"),
    [
        (Breathe(), 1, 2),
        (Pass(), 1, 2),
        (Travel(pace="walk"), 1, 1),
        (Travel(pace="jog"), 1, 0),
        (Travel(pace="sprint"), 1, -1),
        (Travel(pace="jog", metres=15), 4, 0),
        (Travel(pace="walk", metres=9), 5, 3),
        (Handle(place="belt"), 1, 1),
        (Handle(place="container"), 3, 1),
        (Handle(place="ground"), 3, 1),
        (Handle(place="store"), 1, 1),
        (Drink(ml=30), 1, 0),
        (Drink(ml=31), 2, 0),
    ],
)
def test_the_table_of_actions(step, seconds, change):
    table = alone()
    table.act("Kira", step)
    assert (second(table) - 1, stamina(table, "Kira") - 3) == (seconds, change)


def test_a_container_takes_at_least_a_second():
    table = alone(dexterity=6)
    table.act("Kira", Handle(place="container"))
    assert second(table) == 2


def test_costs_come_first_and_gains_last():
    table = duel(starts=(1, 1))
    table.act("Kira", Breathe())
    assert stamina(table, "Kira") == 3
    table.act("Ogre", Travel(pace="sprint"), dice=[4])
    assert (stamina(table, "Kira"), stamina(table, "Ogre")) == (5, 2)
    table.act("Kira", Breathe())
    (sprint,) = [facts for facts in table.all_facts("resolved") if facts["seat"] == "Ogre"]
    assert (sprint["faces"], sprint["working"]) == ([4], "🎲 4 + Agi 3: 7 m.")


def test_what_cannot_be_paid_for_is_refused():
    table = duel(character(agility=2))
    assert table.buttons("Kira")[1:] == ["Rest and attack Ogre", "Breathe Deep", "Breathe to full"]
    with pytest.raises(Refusal, match="Stamina 2/6"):
        table.act("Kira", Attack())
    table.press("Kira", "Rest", dice=HIT)
    assert (second(table), stamina(table, "Kira")) == (5, 1)


def test_stamina_starts_at_agility_in_every_fight():
    sheet = character(agility=4)
    sheet.condition.stamina = 0
    assert stamina(duel(sheet), "Kira") == 4


def test_a_dropped_weapon_is_useless_until_picked_up():
    table = duel(character([("Axe", 4)]))
    prompt = table.fight.prompts[0].id
    table.act("Kira", Drop(item="axe"))
    assert table.fight.prompts[0].id == prompt
    with pytest.raises(Refusal, match="holds no weapon"):
        table.act("Kira", Attack())
    table.act("Kira", Handle(place="ground"))
    assert "Attack Ogre" in table.buttons("Kira")


@pytest.mark.parametrize("place", ["belt", "container"])
def test_a_stored_weapon_must_be_drawn(place):
    table = duel(character([("Axe", 4), ("Knife", 1)]), starts=(1, 6))
    idle(table, "Kira", 5)
    table.act("Kira", Handle(place="store", item="axe"))
    idle(table, "Ogre", 60)
    table.act("Kira", Handle(place="ground", item="axe"))
    for use in (Attack(weapon="Axe"), Attack(secondary="Axe"), RollSkill(name="Axe")):
        with pytest.raises(Refusal, match="is stored"):
            table.act("Kira", use)
    assert "Kira's Knife wounds" in table.ask("Kira", Odds())
    table.act("Kira", Handle(place=place, item="axe"))
    assert "Kira's Axe wounds" in table.ask("Kira", Odds())


def test_the_live_sheet_and_the_odds_know_what_is_dropped():
    table = duel(character([("Sword", 3)], shield=3))
    table.act("Kira", Drop(item="Sword"))
    table.act("Kira", Drop(item="shield"))
    live = table.system.live_sheet(table.fight, table.fight.find("Kira"))
    assert (live.values()["Shield"], live.sections()[1].text.count("(dropped)")) == (0, 2)
    assert "holds no weapon" in table.ask("Kira", Odds())
    assert table.sheet("Kira").build.shield == 3


def set_initiative(table, name, seconds):
    with table.step(by_gm=True) as scene:
        lifecycle.override(scene, scene.fight.find(name), "initiative", str(seconds))


def test_the_gm_moves_a_first_turn_until_it_is_taken():
    table = duel(starts=(2, 6))
    set_initiative(table, "Ogre", 4)
    set_initiative(table, "Kira", 5)
    assert (second(table), table.awaited()) == (4, [("Ogre", "turn")])
    with pytest.raises(Refusal, match="from 1 to 60"):
        set_initiative(table, "Kira", 0)
    idle(table, "Ogre", 3)
    with pytest.raises(Refusal, match="only sets a first turn"):
        set_initiative(table, "Ogre", 1)


@pytest.mark.parametrize(("waited", "first"), [(0, 3), (3, 4)])
def test_a_latecomers_initiative_counts_from_joining_once_approved(waited, first):
    table = duel(starts=(1, 6), approvals=True)
    table.join("Bo", character(), initiative=2, dice=[6])
    assert table.fight.state.fighters[3].due == 7
    if waited:
        idle(table, "Kira", waited)
    table.press(None, "Approve")
    idle(table, "Kira", 9)
    assert (second(table), table.awaited()) == (first, [("Bo", "turn")])


def test_a_latecomer_counts_from_now_and_changes_nobodys_prompt():
    table = duel(starts=(3, 6))
    prompt = table.fight.prompts[0].id
    table.join("Bo", character(), dice=[2])
    assert table.fight.prompts[0].id == prompt
    assert (table.facts("initiative")["second"], stamina(table, "Bo")) == (5, 3)
    assert "Bo · HP 10/10 · Stamina 3/6 · acts at second 5" in status(table)


def test_the_gm_hands_out_a_turn_and_nobody_loses_one():
    table = duel()
    table.act(None, GiveTurn(seats=[2]))
    assert table.awaited() == [("Ogre", "turn")]
    table.act("Ogre", Breathe())
    assert (second(table), table.awaited()) == (1, [("Kira", "turn")])


def test_a_timeout_breathes():
    table = duel()
    table.time_out()
    assert (second(table), stamina(table, "Kira")) == (2, 5)


def test_a_plan_left_on_ones_turn():
    table = duel(character(agility=1), starts=(1, 6))
    table.act("Kira", Plan(steps="breathe, breathe, attack ogre"), dice=HIT)
    assert (second(table), stamina(table, "Kira")) == (6, 2)
    assert table.awaited() == [("Ogre", "attacked")]


def test_a_plan_left_off_turn_is_private_and_can_be_cleared():
    table = duel(starts=(2, 1))
    table.act("Kira", Plan(steps="jog x2 then drink 60 ml"))
    assert "jog" not in table.text + status(table)
    assert "jog, jog, drink 60 ml" in table.ask("Kira", ShowPlan())
    idle(table, "Ogre", 2)
    table.act("Kira", ClearPlan())
    idle(table, "Ogre", 9)
    assert (second(table), table.awaited()) == (4, [("Kira", "turn")])


def test_a_step_that_is_no_longer_legal_hands_the_turn_back():
    table = duel(character(agility=2))
    table.act("Kira", Plan(steps="jog, attack, jog"))
    assert "costs 3 stamina" in table.all_facts("plan")[-1]["reason"]
    assert (second(table), table.awaited()) == (2, [("Kira", "turn")])


@pytest.mark.parametrize(("faces", "back_at"), [(HIT, 5), (MISS, 12)])
def test_being_hurt_hands_the_turn_back(faces, back_at):
    table = duel(starts=(2, 1))
    table.act("Ogre", Plan(steps="attack, drink 900"), dice=faces)
    table.act("Kira", Plan(steps="jog 40 m"))
    table.press("Kira", "Take it")
    assert (second(table), table.awaited()) == (back_at, [("Kira", "turn")])


def test_a_plan_never_turns_on_a_namesake():
    table = duel(starts=(2, 1))
    table.join("Ogre", character(), npc=True, dice=[6])
    table.act("Kira", Plan(steps="attack Ogre"))
    table.leave("Ogre")
    assert "target has left" in table.facts("plan")["reason"]
    assert table.awaited() == [("Kira", "turn")]


def test_attacking_anyone_moves_on_from_the_fallen():
    table = duel(character(agility=6), character(agility=1, hp=3), starts=(1, 6))
    table.join("Rat", character(agility=1), npc=True, initiative=30)
    table.act("Kira", Plan(steps="attack anyone x2"), dice=HIT + HIT)
    assert [seat.sheet.hp.current for seat in table.fight.seats] == [10, 0, 7]


def test_plans_are_bounded():
    table = alone()
    table.act("Kira", Plan(steps="walk 100 x20"))
    assert (second(table), table.awaited()) == (61, [("Kira", "turn")])


@pytest.mark.parametrize(
    "steps",
    ["dance", "breathe x21", "attack troll", "attack with bow", "drink", "drop", ",", "breathe 3"],
)
def test_a_bad_plan_is_refused_whole(steps):
    with pytest.raises(Refusal):
        duel().act("Kira", Plan(steps=f"{steps},{steps}"))


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("Breathe Deep", Breathe()),
        ("breathe until 6", Breathe(until=6)),
        ("attack", Attack()),
        ("ATTACK og with kni off hand", Attack(target=2, weapon="Knife", hand="off")),
        ("attack with axe and knife", Attack(weapon="Axe", secondary="Knife")),
        ("Rest and attack Ogre", Attack(target=2, rest_first=True)),
        ("sprint 15m", Travel(pace="sprint", metres=15)),
        ("dig out rope", Handle(place="container", item="rope")),
        ("retrieve rope from the ground", Handle(place="ground", item="rope")),
        ("retrieve potion", Handle(place="belt", item="potion")),
        ("attack the Ogre.", Attack(target=2)),
        ("attack ogre with axe and secondary", Attack(target=2, weapon="Axe", secondary="yes")),
        ("attack ogre with both", Attack(target=2, secondary="yes")),
        ("attack with both and a secondary", Attack(secondary="yes")),
        ("hit with the off hand", Attack(hand="off")),
        ("strike anyone with knife", Attack(anyone=True, weapon="Knife")),
        ("attack with ball and chain", Attack(weapon="Ball and chain")),
        ("wait until full", Breathe(until=40)),
        ("quaff 60 ml", Drink(ml=60)),
        ("put away rope from belt", Handle(place="store", item="rope from belt")),
    ],
)
def test_typed_moves(text, move):
    fight = duel(character([("Axe", 4), ("Knife", 1), ("Ball and chain", 5)])).fight
    assert SYSTEM.read_move(fight, fight.find("Kira"), text) == move


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("breathe and attack", ["breathe", "attack"]),
        ("jog, and attack", ["move", "attack"]),
        ("2x jog; drop axe then attack", ["move", "move", "drop", "attack"]),
    ],
)
def test_several_typed_moves_are_a_plan(text, kinds):
    fight = duel().fight
    plan = SYSTEM.read_move(fight, fight.find("Kira"), text)
    assert [step.action.kind for step in plan.pinned_steps] == kinds


def test_queued_moves_and_turn_orders():
    table = duel(starts=(2, 1))
    table.queue("Kira", "breathe, attack ogre")
    table.order("Kira", "turn", "breathe to 6, attack")
    table.order("Ogre", "attacked", "take it")
    idle(table, "Ogre", 8, dice=HIT + HIT)
    attacks = [facts for facts in table.all_facts("announced") if "target" in facts]
    assert [(facts["seat"], facts["target"]) for facts in attacks] == [("Kira", "Ogre")] * 2
