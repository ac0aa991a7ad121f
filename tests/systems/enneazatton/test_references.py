"""A move that was left for later stays aimed at the seat that its author meant."""

import pytest

from bot.engine import lifecycle
from bot.engine.prompts import QueuedMove, StandingOrder, StoredAction
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.plans import Plan
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.tables import HIT, character, idle

RAT, QUEEN = 2, 3


def rats():
    """Bo is up, Kira is next, and the rats are far off."""
    table = RulesTable(SYSTEM)
    table.join("Kira", character([("Axe", 1), ("Knife", 1)], agility=4), initiative=2)
    table.join("Rat", character(), npc=True, initiative=50)
    table.join("Rat Queen", character(), npc=True, initiative=50)
    table.join("Bo", character(), initiative=1)
    table.begin()
    return table


def queued_in_format_1(table, kind, **data):
    action = StoredAction(kind=kind, data=data)
    table.fight.find("Kira").queued = QueuedMove(text="as typed", action=action)


def order_in_format_1(table, text):
    table.fight.find("Kira").orders = [StandingOrder(when="turn", answers=[text])]


def rename(table, old, new):
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find(old), new)


def targets_of_kira(table):
    idle(table, "Bo", 9)
    return {
        e.seats["target"][0] for e in table.history if e.kind == "announced" and "target" in e.seats
    }


WAYS = {
    "queued attack": lambda table: table.queue("Kira", "attack rat"),
    "queued plan": lambda table: table.queue("Kira", "jog, attack rat"),
    "ordered attack": lambda table: table.order("Kira", "turn", "attack rat"),
    "ordered plan": lambda table: table.order("Kira", "turn", "jog then attack rat"),
    "plan": lambda table: table.act("Kira", Plan(steps="jog, attack rat")),
    "old queued attack": lambda table: queued_in_format_1(table, "attack", target=RAT),
    "old queued plan": lambda table: queued_in_format_1(table, "plan", steps="jog, attack the rat"),
    "old ordered plan": lambda table: order_in_format_1(table, "jog then attack rat"),
}
every_way = pytest.mark.parametrize("leave_move", WAYS.values(), ids=WAYS)


@every_way
def test_it_plays(leave_move):
    table = rats()
    leave_move(table)
    assert targets_of_kira(table) == {RAT}


@every_way
def test_it_does_not_fall_on_a_longer_name(leave_move):
    table = rats()
    leave_move(table)
    table.leave("Rat")
    assert targets_of_kira(table) == set()


@every_way
def test_it_follows_a_renamed_target(leave_move):
    table = rats()
    leave_move(table)
    rename(table, "Rat", "Mouse")
    assert targets_of_kira(table) == {RAT}


def test_an_old_plan_whose_target_had_already_gone_is_handed_back():
    table = rats()
    table.leave("Rat")
    queued_in_format_1(table, "plan", steps="jog, attack Rat")
    assert targets_of_kira(table) == set()
    assert ("queued" in table.kinds, table.awaited()) == (True, [("Kira", "turn")])


def test_an_old_plan_keeps_both_its_weapons():
    table = rats()
    queued_in_format_1(table, "plan", steps="jog, attack rat queen with kni and axe")
    assert targets_of_kira(table) == {QUEEN}
    blows = table.fight.state.fighters[1].strike.blows
    assert [blow.weapon for blow in blows] == ["Knife", "Axe"]


def test_a_plan_that_names_nobody_is_read_afresh_each_turn():
    table = rats()
    table.order("Kira", "turn", "jog then attack anyone")
    table.leave("Rat")
    assert (table.fight.find("Kira").pinned_orders, targets_of_kira(table)) == ({}, {QUEEN})


def test_resting_before_an_attack_keeps_its_target():
    table = rats()
    table.set("Bo", "stamina", 0)
    table.act("Bo", Attack(target="Rat", rest_first=True))
    table.leave("Rat")
    idle(table, "Kira", 9)
    assert "target has left" in table.facts("plan")["reason"]


def test_a_defence_against_an_attacker_who_has_left_is_refused():
    table = rats()
    table.act("Bo", Attack(target="Kira"), dice=HIT)
    table.leave("Bo")
    with pytest.raises(Refusal, match="has left"):
        table.act("Kira", Defend(how=Defence.DODGE, against=4))
