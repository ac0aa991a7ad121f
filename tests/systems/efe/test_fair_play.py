"""Nothing for free, the same result however late, and one picture of it."""

import pytest

from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import DealDamage
from bot.systems.efe.moves.challenges import AskForRoll, Challenge
from bot.systems.efe.moves.follow_ups import Continue
from bot.systems.efe.moves.odd_even import OddOrEven
from bot.systems.efe.moves.using import Use
from bot.systems.efe.odds import Odds
from bot.systems.efe.sheet.abilities import Gear
from bot.systems.efe.sheet.drafts import WriteGear
from bot.systems.efe.sheet.edits import Create, LevelUp, Rest
from bot.systems.efe.state import Plan
from tests.systems.efe.cast import (
    PLAYER,
    attack,
    condition,
    duel,
    feature,
    gear,
    hp,
    outcome,
    passes,
    sheet,
    statuses,
    strike,
)


@pytest.mark.parametrize(
    ("status", "rounds", "shown"),
    [
        ("Blinded", None, "Blinded (2 rounds)"),
        ("Blinded", 3, "Blinded (6 rounds)"),
        ("Poisoned", None, "Poisoned 2"),
        ("Poisoned 3", None, "Poisoned 6"),
        ("Poisoned 3", 2, "Poisoned 3 (4 rounds)"),
        ("Dazed", None, "Dazed (until the next round ends)"),
    ],
)
@pytest.mark.parametrize("die", [None, 6])
def test_a_critical_doubles_a_status(status, rounds, shown, die):
    table = duel()
    strike(table, [19, 2], die=die, status=status, rounds=rounds)
    assert f"Ogre is {shown}." in table.text


def test_a_doubled_daze_ends_with_the_next_round():
    table = duel()
    strike(table, [19, 2], die=None, status="Dazed")
    passes(table, "Ogre", "Kira")
    assert statuses(table, "Ogre") == ["Dazed"]
    passes(table, "Ogre")
    assert not statuses(table, "Ogre")


@pytest.mark.parametrize("first", [None, "Poisoned 2", "Burning"])
@pytest.mark.parametrize("status", ["Burning", "Poisoned 3", "Blinded", "Dazed"])
@pytest.mark.parametrize("by", ["Kira", "Ogre"])
def test_a_late_continuation_goes_as_a_declared_one(first, status, by):
    on, plan = "Ogre" if by == "Kira" else "Kira", {"die": 10, "status": status}
    declared, late = (duel(sheet(will=0), sheet(will=0)) for _ in range(2))
    for table in (declared, late):
        passes(table, *["Kira"] * (by == "Ogre"))
    declared.act(by, attack(status=first, then=Plan(**plan)), dice=[10, 2, 1, 10, 2, 10])
    late.act(by, attack(status=first), dice=[10, 2, 1])
    late.act(by, Continue(**plan), dice=[10, 2, 10])
    assert late.sheet(on) == declared.sheet(on)


def test_masterful_influence_makes_a_win_critical():
    table = duel(sheet("Masterful Influence", "Plot Armor"), dice=[3, 20, 19, 18, 7])
    strike(table, [10, 2])
    assert table.buttons("Kira") == ["Masterful Influence: 19 for Kira", "Let it stand"]
    with pytest.raises(Refusal, match="this one wins"):
        table.act("Kira", Use(name="Plot Armor"))
    table.press("Kira", "Masterful Influence", dice=[3])
    assert outcome(table) == "critical" and hp(table, "Ogre") == 40 - 2 * (3 + 1)


def test_a_roll_of_ones_own_choosing_earns_no_special_point():
    table = duel(ally=sheet(), oddeven="free")
    table.act("Kira", Challenge(rating="Power", target="Bo"), dice=[20, 1])
    table.act("Kira", OddOrEven(call="Odd"), dice=[1])
    assert condition(table, "Kira").special == condition(table, "Bo").special == 0
    table.act(None, AskForRoll(rating="Power", target="Kira"), dice=[20, 3])
    assert condition(table, "Kira").special == 1


@pytest.mark.parametrize(("campaign", "kept"), [(True, 0), (False, 1)])
async def test_a_campaigns_character_earns_no_point_elsewhere(table, campaign, kept):
    out = await table.run(
        "gm: /campaign start name:Road system:efe" if campaign else "",
        """
        ana: /efe create name:Kira
        in yard
        ana: /encounter start system:efe
        ana: /encounter join initiative:1
        ana: /encounter begin
        dice 20 2
        ana: /efe intend action:Shadowbox
        ana: /encounter end
        """,
    )
    assert "gains a Special Point" in out.plain and "⛔" not in out.text
    assert f"Special {kept}/1" in (await table.run("ana: /sheet show")).plain


@pytest.mark.parametrize(
    ("fields", "uses"),
    [
        ({}, 3),
        ({"kind": "Signature"}, 3),
        ({"kind": "Consumable"}, 1),
        ({"uses": 5}, 5),
        ({"kind": "Passive"}, None),
        ({"trigger": "passive"}, None),
    ],
)
def test_gear_is_limited_whether_written_or_imported(fields, uses):
    assert gear(sheet(), "Kit", **fields).build.gear[0].uses == uses
    assert Gear.model_validate({"name": "Kit", **fields}).uses == uses


def test_only_gear_stored_without_a_limit_has_none():
    kira = sheet()
    kira.build.gear = [Gear.model_validate({"name": "Old", "uses": None})]
    assert gear(kira, "Old", die=8).build.gear[0].uses is None
    with pytest.raises(Refusal, match="limited"):
        gear(kira, "New", uses=0)
    gear(kira, "Ring", kind="Passive")
    assert gear(kira, "Ring", kind="Reusable").build.gear[1].uses == 3


@pytest.mark.parametrize(
    "rewrites",
    [
        [{"remove": True}, {}],
        [{"remove": True}, {"kind": "Consumable", "uses": 1}],
        [{"remove": True}, {"name": "Tonic", "uses": 2}],
        [{"uses": 1}, {"uses": 2}],
        [{"kind": "Passive", "uses": 0}, {"kind": "Reusable", "uses": 2}],
    ],
)
def test_rewriting_gear_restocks_nothing(rewrites):
    table = duel(gear(sheet(), "Potion", effect="heal"))
    for _ in range(3):
        table.act("Kira", Use(name="Potion"))
    for fields in rewrites:
        table.own_edit("Kira", WriteGear(**{"name": "Potion"} | fields))
    kira = table.sheet("Kira")
    (held,) = kira.build.gear
    assert kira.used(held) == held.uses
    Rest().apply(kira, PLAYER)
    assert not kira.condition.written_off


def test_pools_rise_with_points_until_the_first_fight():
    kira = Create().make(PLAYER)
    kira.set_field("Health", "6", PLAYER)
    kira.set_field("Garments", "Light", PLAYER)
    LevelUp(will=6).apply(kira, PLAYER)
    assert (kira.condition.hp, kira.condition.skp) == (18, 6)
    veteran = duel(kira).sheet("Kira")
    veteran.set_field("Health", "7", PLAYER)
    assert veteran.condition.hp == 18


def test_taking_more_than_a_pool_holds_is_said():
    assert "fell short by 2" in sheet().set_field("SkP", "-7", PLAYER)
    assert "short" not in sheet().set_field("SkP", "-5", PLAYER)


def test_a_blow_lapses_if_its_target_falls_first():
    table = duel(feature(sheet(), "Cleave", cost=3))
    table.join("Rat", sheet(), npc=True, initiative=1)
    table.act("Kira", attack(target="Ogre", using="Cleave"))
    table.act(None, DealDamage(amount=40, target="Ogre"))
    assert "roll" not in table.kinds and condition(table, "Kira").skp == 5
    assert table.awaited() == [("Kira", "turn")]


def test_the_tracker_the_sheet_and_the_odds_agree():
    kira = sheet("Conviction", power=20, will=11)
    table = duel(feature(kira, "Ward", trigger="passive", status="Resistant fire"), ally=sheet())
    passes(table, "Kira")
    strike(table, [2, 15], by="Ogre", on="Kira", answer="Respond")
    table.act("Kira", Use(name="Conviction"))
    seat = table.fight.find("Kira")
    shown = "\n".join(section.text for section in SYSTEM.live_sheet(table.fight, seat).sections())
    for fact in ("Responses 0/1", "Resistant to fire", "+3 on the next d20"):
        assert fact in shown and fact in SYSTEM.standing(table.fight, seat).values
    # At +7, 91 of the 400 pairs of faces lose or tie.
    assert "win 77.2%" in table.ask("Kira", Odds(rating="Power"))


def test_a_hidden_npcs_turn_names_nothing_on_its_sheet():
    ogre = sheet("Double Intention", "Resilience")
    table = duel(ogre=feature(ogre, "Hide", trigger="passive", status="Resistant"), hidden=True)
    strike(table, [10, 2], die=None, status="Frightened")
    assert table.buttons("Ogre") == ["Fight Kira", "Attack Kira", "Pass"]
    assert SYSTEM.standing(table.fight, table.fight.find("Ogre")).notes == ["Frightened by Kira"]


async def test_a_roll_asked_for_outside_the_campaign_earns_no_point(table):
    out = await table.run("""
        gm: /campaign start name:Road system:efe
        ana: /efe create name:Kira
        in yard
        ana: /encounter start system:efe
        dice 20 2
        ana: /efe ask rating:Power target:Kira
    """)
    assert "the Special Point is not kept" in out.plain
    assert "Special 0/1" in (await table.run("ana: /sheet show")).plain
