"""One request has one budget, whatever it sets off."""

import pytest

from bot.dice.limits import MAX_DICE, MAX_STEPS
from bot.engine import Pass, budget, flow, orders
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def after_one_pass(order, values="hp=9/9", others=39):
    """The scene in which a player passes, and everyone else has that order."""
    table = RulesTable(SYSTEM)
    table.join("Me", sheet("hp=9/9"), initiative=99)
    for number in range(others):
        table.join(f"X{number}", sheet(values), npc=True, initiative=1)
        table.fight.seats[-1].orders = [orders.read_order(orders.EVERY_TURN, order, None)]
    table.begin()
    with table.step() as scene:
        flow.act(scene, Pass(), scene.fight.find("Me"))
    assert [kind for _, kind in table.awaited()] == ["turn"]
    return scene


def kinds(scene):
    return [event.kind for event in scene.events]


@pytest.mark.parametrize(("dice", "played"), [(10_000, 1), (3_000, 3), (250, 39)])
def test_automatic_play_rolls_no_more_than_one_roll_may(dice, played):
    scene = after_one_pass(f"Me hp +{dice}d6")
    assert len(scene.dice.drawn) == dice * played <= MAX_DICE
    assert kinds(scene).count("passed") == 1 + played


def test_operators_share_their_limit():
    # 200 dice under 40 operators are 8,000 steps a roll.
    scene = after_one_pass("Me hp +200d6" + "mi1" * 40)
    assert kinds(scene).count("passed") == 1 + MAX_STEPS // 8_000
    assert kinds(scene)[-1] == "automatic"


def test_refused_attempts_count():
    refused = "Me hp +1d6/(1d1-1)"
    scene = after_one_pass(f"{refused},{refused},{refused},pass")
    assert kinds(scene).count("passed") == 1 + budget.MAX_ATTEMPTS // 4
    assert kinds(scene)[-1] == "automatic"


def test_a_large_fight_plays_fewer_steps():
    values = " ".join(f"{'v' * 21}{number}=1/1" for number in range(40))
    scene = after_one_pass("pass", values)
    size = len(scene.fight.model_dump_json())
    assert scene.budget.copied < budget.MAX_COPIED + 2 * size
    assert kinds(scene).count("passed") < 40 and kinds(scene)[-1] == "automatic"


def test_long_events_stop_automatic_play(monkeypatch):
    monkeypatch.setattr(budget, "MAX_LOGGED", 200)
    scene = after_one_pass("pass")
    assert 1 < kinds(scene).count("passed") < 10


async def test_inline_rolls_share_the_limit(table):
    out = await table.run("ana: /say text:[[6000d6]] and [[6000d6]]")
    assert "⛔" in out.text and "10,000" in out.text
    assert "no rolls" in (await table.run("ana: /rolls")).text
