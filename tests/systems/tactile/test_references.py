"""Whatever is stored stays with the character it meant, when a name changes or goes."""

import pytest

from bot.engine import lifecycle
from bot.engine.prompts import QueuedMove, StoredAction
from tests.systems.tactile.scenes import ask, give_turn, scene, sheet, threaten, wound

KIRA, RAT, QUEEN = 1, 2, 3


@pytest.fixture
def rats():
    table = scene("Kira")
    for name in ("Rat", "Rat Queen"):
        table.join(name, sheet(0, 5), npc=True)
    return table


def rename(table, old, new):
    with table.step() as step:
        lifecycle.rename(step, step.fight.find(old), new)


def attack(table, target, count=1):
    ask(table, "Kira", count, target=target)
    table.press("Kira", "Roll", dice=[1] * count)


def queued(table):
    table.queue("Kira", "attack Rat with 1d6 easy")


def ordered(table):
    table.order("Kira", "turn", "attack Rat with 1d6 easy")


def queued_again(table):
    attack(table, "Rat")
    table.queue("Kira", "again")


def queued_by_name(table):
    data = {"dice": 1, "difficulty": "easy", "needed": 1, "tokens": 0, "target": "Rat"}
    action = StoredAction(kind="roll", data=data)
    table.fight.seat(KIRA).queued = QueuedMove(text="attack Rat with 1d6 easy", action=action)


WAYS = [queued, ordered, queued_again, queued_by_name]


@pytest.mark.parametrize("store", WAYS)
def test_a_waiting_attack_is_handed_back_when_its_target_has_left(rats, store):
    store(rats)
    rats.leave("Rat")
    give_turn(rats, "Kira")
    assert "roll" not in rats.kinds and rats.awaited() == [("Kira", "turn")]


@pytest.mark.parametrize("store", WAYS)
def test_a_waiting_attack_follows_a_renamed_target(rats, store):
    store(rats)
    rename(rats, "Rat", "Mouse")
    give_turn(rats, "Kira", dice=[6])
    assert [rats.fight.seat(seat).sheet.chits for seat in (RAT, QUEEN)] == [4, 5]


def test_an_old_queued_name_never_falls_on_a_longer_one(rats):
    rats.leave("Rat")
    queued_by_name(rats)
    give_turn(rats, "Kira")
    assert "roll" not in rats.kinds and rats.awaited() == [("Kira", "turn")]


def test_an_order_of_again_follows_the_latest_roll(rats):
    attack(rats, "Rat")
    rats.order("Kira", "turn", "again")
    give_turn(rats, "Kira", dice=[1])
    assert rats.facts("roll")["target"] == "Rat"
    attack(rats, "Rat Queen", 2)
    give_turn(rats, "Kira", dice=[1, 1])
    assert (rats.facts("roll")["target"], rats.facts("roll")["dice"]) == ("Rat Queen", 2)


def test_the_again_button_follows_a_rename_and_drops_a_target_that_left(rats):
    attack(rats, "Rat")
    give_turn(rats, "Kira")
    rename(rats, "Rat", "Mouse")
    assert rats.buttons("Kira")[0] == "Again: 1d6, 4+ at Mouse"
    rats.leave("Mouse")
    assert rats.buttons("Kira") == ["Attack Rat Queen: 3d6, 5+", "Again: 1d6, 4+", "Pass"]


def test_a_threat_follows_the_rename_of_whoever_poses_it(rats):
    give_turn(rats, "Rat")
    threaten(rats, "Kira")
    rename(rats, "Rat", "Mouse")
    rename(rats, "Rat Queen", "Rat")
    rats.press("Kira", "Roll", dice=[6])
    assert rats.facts("roll")["against"] == "Mouse"


@pytest.mark.parametrize("stored", [RAT, "Rat"])
@pytest.mark.parametrize(("leaver", "against"), [("Rat", None), ("Rat Queen", "Rat")])
def test_a_threat_forgets_only_its_own_source(rats, stored, leaver, against):
    threaten(rats, "Kira")
    rats.fight.state.requests[0].against = stored
    rats.leave(leaver)
    rats.press("Kira", "Roll", dice=[6])
    assert rats.facts("roll").get("against") == against


@pytest.mark.parametrize(("label", "kind"), [("Sacrifice", "offer"), ("Stand back", "declined")])
@pytest.mark.parametrize("by_name", [False, True])
def test_a_rescue_button_keeps_its_target(label, kind, by_name):
    table = scene("Rat", "Rat Queen", "Kira", Rat=1)
    wound(table, "Rat Queen")
    wound(table, "Rat")
    (prompt,) = table.prompts("Kira")
    choice = next(choice for choice in prompt.choices if choice.label == label)
    if by_name:
        choice.action.data["target"] = "Rat"
    else:
        rename(table, "Rat", "Mouse")
    table.choose(prompt, choice)
    assert table.facts(kind)["target"] == ("Rat" if by_name else "Mouse")
