"""Undo keeps today's names, so what an earlier state holds by name must not change its aim."""

from bot.engine import lifecycle
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def rename(table, old, new):
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find(old), new)


def restore(table, earlier):
    with table.step() as scene:
        lifecycle.restore(scene, earlier)


def seated(order):
    table = RulesTable(SYSTEM, order=order)
    for initiative, name in enumerate(["Kira", "Bat", "Rat"]):
        table.join(name, sheet("hp=9/9"), initiative=initiative)
    table.begin()
    return table


def test_a_move_queued_by_name_in_the_first_format_keeps_its_target():
    table = seated("initiative")
    table.queue("Kira", "Rat hp -2")
    table.fight.find("Kira").queued.action.data["target"] = "Rat"
    earlier = table.fight
    rename(table, "Rat", "Mole")
    rename(table, "Bat", "Rat")
    restore(table, earlier)
    table.press("Mole", "Pass")
    table.press("Rat", "Pass")
    assert [table.sheet(name).named("hp") for name in ("Mole", "Rat")] == [7, 9]


def test_buttons_bear_the_names_of_those_they_mean():
    table = seated("gm")
    earlier = table.fight
    rename(table, "Rat", "Mole")
    rename(table, "Bat", "Rat")
    restore(table, earlier)
    table.press(None, "Rat")
    assert table.fight.state.rounds.up == [table.fight.find("Rat").id]
