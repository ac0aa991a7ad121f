"""What waits for the Judge with `approvals` on."""

import pytest

from bot.systems.efe import SYSTEM
from bot.systems.efe.commands import ThresholdForm
from bot.systems.efe.moves.by_hand import TakeDamage, TakeStatus
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.follow_ups import Continue
from bot.systems.efe.moves.intentions import Intend, read_then
from bot.systems.efe.moves.using import Use
from bot.systems.efe.sheet.drafts import WriteFeature, WriteGear
from bot.systems.efe.sheet.edits import LevelUp, Rest
from bot.systems.efe.sheet.statuses import StatusName
from tests.systems.efe.cast import (
    attack,
    condition,
    duel,
    feature,
    gear,
    give,
    hp,
    passes,
    sheet,
    statuses,
    strike,
)


def kira():
    made = sheet("Surge", level=25)
    feature(made, "Ember", die=10, status="Poisoned 12", rounds=2)
    feature(made, "Venom", status="Poisoned 13")
    feature(made, "Mend", trigger="free", cost=0, die=4, effect="heal")
    return gear(made, "Cloak", status="Immune fire")


def waits(table):
    return (None, "approval") in table.awaited()


@pytest.mark.parametrize(
    ("move", "asks"),
    [
        (attack(), False),
        (attack(then=read_then("Kick d4")), False),
        (Use(name="Ember"), False),
        (Intend(using="Ember", die=8, status="Poisoned 3", rounds=1), False),
        (TakeDamage(amount=3), False),
        (Challenge(rating="Power", modifier=-1), False),
        (attack(die=8), True),
        (attack(status="Dazed"), True),
        (attack(then=read_then("Kick d12")), True),
        (Intend(using="Ember", then=read_then("Kick")), True),
        (Intend(using="Ember", rounds=9), True),
        (Use(name="Ember", die=12), True),
        (Use(name="Ember", status="Frozen"), True),
        (Use(name="Venom"), True),
        (Use(name="Cloak"), True),
        (Use(name="Mend"), True),
        (TakeStatus(name="Momentum"), True),
        (TakeDamage(amount=-3), True),
        (Challenge(rating="Power", modifier=1), True),
        (Challenge(rating="Power", judge=-9), True),
    ],
)
def test_what_a_player_may_do_unasked(move, asks):
    trusting, refereed = duel(kira()), duel(kira(), approvals=True)
    before = refereed.sheet("Kira")
    for table in (trusting, refereed):
        table.act("Kira", move)
    assert not waits(trusting) and waits(refereed) == asks
    if asks:
        assert refereed.sheet("Kira") == before
        refereed.press(None, "Approve")
        assert refereed.fight.seats == trusting.fight.seats
        assert refereed.awaited() == trusting.awaited()


def test_a_refused_intention_leaves_the_turn_and_npcs_need_no_approval():
    table = duel(approvals=True)
    table.act("Kira", attack(die=12))
    table.press(None, "Refuse")
    passes(table, "Kira")
    table.act("Ogre", attack(die=12, status="Poisoned 99"))
    assert table.awaited() == [("Kira", "attacked")]


def test_continuations_and_surges_are_ruled_on_one_by_one():
    table = duel(kira(), approvals=True)
    table.act("Kira", attack(die=8))
    table.press(None, "Approve")
    table.act("Kira", Continue(status="Frozen"))
    table.press(None, "Refuse")
    table.press("Ogre", "No response", dice=[10, 2, 1])
    for label in ("Continue", "Surge"):
        table.press("Kira", label)
        assert "with a d8" in table.text
        table.press(None, "Refuse")
    table.act("Kira", Continue(die=6))
    assert table.awaited() == [("Ogre", "attacked")]


def test_a_move_left_ahead_waits_too():
    for leave_ahead in (
        lambda table: table.queue("Kira", "attack ogre d12"),
        lambda table: table.order("Kira", "turn", "attack ogre then attack d12"),
    ):
        table = duel(approvals=True)
        passes(table, "Kira")
        leave_ahead(table)
        passes(table, "Ogre")
        assert table.awaited() == [(None, "approval")]


def test_a_response_that_makes_one_immune():
    table = duel(feature(sheet(), "Shell", trigger="response", status="Immune"), approvals=True)
    table.order("Kira", "attacked", "Feature")
    passes(table, "Kira")
    table.act("Ogre", attack())
    table.press("Kira", "Use Shell")
    assert table.awaited() == [(None, "approval")]
    table.press(None, "Approve", dice=[2, 10])
    assert statuses(table, "Kira") == ["Immune"]


def test_a_critical_that_would_make_one_immune():
    table = duel(feature(sheet(), "Halo", trigger="critical", status="Immune"), approvals=True)
    strike(table, [19, 2, 1])
    assert waits(table) and not statuses(table, "Kira")
    table.press(None, "Approve")
    assert statuses(table, "Kira") == ["Immune"] and condition(table, "Kira").skp == 4


@pytest.mark.parametrize(("verdict", "left"), [("Approve", 40), ("Refuse", 35)])
def test_an_immunity_brought_to_the_fight(verdict, left):
    table = duel(feature(sheet(), "Hide", trigger="passive", status="Immune"), approvals=True)
    assert ("Kira", "turn") in table.awaited() and not table.sheet("Kira").has(StatusName.IMMUNE)
    table.press(None, verdict)
    table.act("Kira", TakeDamage(amount=5))
    assert hp(table, "Kira") == left
    SYSTEM.release(table.sheet("Kira"))
    assert not condition(table, "Kira").suspended


def test_hurting_oneself_out_of_a_charm_needs_the_judge():
    table = duel(approvals=True)
    give(table, "Kira", "Charmed")
    table.act("Kira", TakeDamage(amount=1))
    assert waits(table) and statuses(table, "Kira") == ["Charmed"]


@pytest.mark.parametrize(
    "edit",
    [
        LevelUp(power=2),
        Rest(),
        WriteFeature(name="Edge", trigger="passive", rating="Power", bonus=20),
        WriteGear(name="Bomb", kind="Consumable", die=12),
        ThresholdForm(name="Survivor"),
    ],
)
def test_an_edit_waits_for_the_judge(edit):
    table = duel(sheet(level=15), approvals=True)
    table.set("Kira", "HP", 1)
    before = table.sheet("Kira")
    table.own_edit("Kira", edit)
    assert table.sheet("Kira") == before
    table.press(None, "Approve")
    assert table.sheet("Kira") != before


def test_rewording_needs_no_approval():
    table = duel(feature(sheet(level=15), "Cleave"), approvals=True)
    table.own_edit("Kira", WriteFeature(name="Cleave", text="A wide swing."))
    assert not waits(table) and table.sheet("Kira").build.features[0].text == "A wide swing."
