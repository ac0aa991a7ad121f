import pytest

from bot.errors import Refusal
from bot.systems.efe.moves.approvals import Propose
from bot.systems.efe.moves.by_hand import DealDamage
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.using import Use
from bot.systems.efe.sheet.drafts import Draft
from bot.systems.efe.sheet.edits import Create
from bot.systems.efe.state import Plan
from tests.systems.efe.cast import (
    PLAYER,
    aside,
    attack,
    condition,
    duel,
    feature,
    gear,
    hp,
    passes,
    sheet,
    special,
    statuses,
    strike,
    totals,
)

HELPLESS = sheet(will=0)


def test_a_feature_pays_adds_its_momentum_and_inflicts_its_status():
    kira = feature(sheet(), "Stun", die=8, status="Dazed", momentum=1, rating="Speed", bonus=2)
    table = duel(kira, HELPLESS)
    table.press("Kira", "Use Stun", dice=[5, 10, 8])
    assert (
        table.all_facts("roll")[0]["working"]
        == "d20 (5) + 1 Speed + 2 Stun + 5 Momentum (Stun) = **13**"
    )
    assert hp(table, "Ogre") == 29 and statuses(table, "Ogre") == ["Dazed"]
    assert condition(table, "Kira").skp == 4


def test_a_passive_bonus_needs_the_feature_equipped():
    kira = feature(sheet(), "Brawn", rating="Power", bonus=2)
    assert kira.values()["Power"] == 3
    table = duel(feature(kira, "Brawn", equipped=False))
    assert kira.values()["Power"] == 1
    with pytest.raises(Refusal, match="not equipped"):
        table.act("Kira", Use(name="Brawn"))


def test_a_sustained_spell_doubles_before_the_surcharge_and_starts_afresh_after_a_gap():
    kira = feature(sheet(magic=40, garments="Heavy"), "Storm", theme="magical", sustained=True)
    table, paid = duel(kira), []
    for cast in (True, True, True, True, False, True):
        before = condition(table, "Kira").sp
        table.press("Kira", "Use Storm" if cast else "Pass", dice=[9, 2] if cast else [])
        paid.append(before - condition(table, "Kira").sp)
        passes(table, "Ogre")
    assert paid == [1 + 2, 2 + 2, 4 + 2, 8 + 2, 0, 1 + 2]


def test_what_cannot_be_paid_for_is_refused_and_not_offered():
    table = duel(feature(sheet(), "Nova", theme="magical", cost=6))
    assert "Use Nova" not in table.buttons("Kira")
    with pytest.raises(Refusal, match=r"costs 6 SP, and .*SP 5/5"):
        table.act("Kira", Use(name="Nova"))


def test_a_trigger_is_enforced():
    kira = feature(sheet(), "Follow Through", trigger="continuation", die=10)
    table = duel(kira, HELPLESS)
    with pytest.raises(Refusal, match="as a Continuation"):
        table.act("Kira", attack(using="Follow Through"))
    table.act("Kira", attack(then=Plan(action="follow through")), dice=[9, 2, 1, 9, 2, 10])
    assert hp(table, "Ogre") == 27 and condition(table, "Kira").skp == 4


def test_a_response_feature_replaces_the_cost_and_strikes_back_unanswered():
    ogre = feature(sheet(), "Frost Ward", trigger="response", theme="magical", status="Frozen")
    table = duel(ogre=ogre)
    strike(table, [2, 10], answer="Use Frost Ward")
    assert (condition(table, "Ogre").skp, condition(table, "Ogre").sp) == (5, 4)
    assert statuses(table, "Kira") == ["Frozen"] and table.awaited() == [("Ogre", "turn")]


@pytest.mark.parametrize(("face", "after"), [(18, []), (19, ["Knocked Down"])])
def test_a_feature_on_a_critical(face, after):
    table = duel(feature(sheet(), "Topple", trigger="critical", status="Knocked Down"))
    strike(table, [face, 2, 1])
    assert statuses(table, "Ogre") == after and condition(table, "Kira").skp == 5 - len(after)


def test_a_special_costs_the_point_and_lasts_for_its_ratings_bonus():
    table = duel(special(sheet(power=10), "Titan", rating="Power", bonus=4, momentum=1))
    with pytest.raises(Refusal, match="1 Special Point"):
        table.act("Kira", Use(name="Titan"))
    table.set("Kira", "Special", 1)
    table.act("Kira", Use(name="Titan"), dice=[2, 3])
    assert totals(table)[0] == 2 + 2 + 4 + 5 and not condition(table, "Kira").special
    passes(table, "Ogre")
    assert table.sheet("Kira").values()["Power"] == 6
    passes(table, "Kira")
    assert table.sheet("Kira").values()["Power"] == 2 and not statuses(table, "Kira")


def test_a_consumable_is_used_once_with_no_roll_and_no_turn():
    table = duel(gear(sheet(), "Potion", kind="Consumable", die=8, effect="heal"))
    table.set("Kira", "HP", 10)
    table.act("Kira", Use(name="Potion"), dice=[7])
    assert hp(table, "Kira") == 18 and table.awaited() == [("Kira", "turn")]
    with pytest.raises(Refusal, match="used up"):
        table.act("Kira", Use(name="Potion"))


def test_reusable_gear_counts_its_uses_even_on_a_miss():
    table = duel(gear(sheet(), "Wand", kind="Reusable", uses=2, die=4), HELPLESS)
    for left in (1, 0):
        table.act("Kira", Use(name="Wand"), dice=[2, 10])
        assert table.facts("used")["uses"] == [left, 2]
        passes(table, "Ogre")
    assert "Use Wand" not in table.buttons("Kira")


def test_passive_gear_is_always_on():
    kira = gear(sheet(), "Cloak", kind="Passive", status="Resistant fire", rating="Will", bonus=1)
    table = duel(kira)
    table.act(None, DealDamage(amount=8, source="fire", target="Kira"))
    assert hp(table, "Kira") == 36
    table.act("Kira", Challenge(rating="Will"), dice=[9, 2])
    assert totals(table)[0] == 9 + 1 + 1
    with pytest.raises(Refusal, match="always on"):
        table.act("Kira", Use(name="Cloak"))


def test_signature_gear_goes_with_any_action():
    table = duel(gear(sheet(), "Locket", kind="Signature", momentum=1), HELPLESS)
    table.act("Kira", attack(using="Locket"), dice=[5, 10, 1])
    assert totals(table)[0] == 5 + 1 + 5 and condition(table, "Kira").skp == 5


def test_outside_a_fight_a_spell_is_paid_for_and_another_sheet_changes_only_by_consent():
    bo = sheet()
    bo.condition.hp = 10
    table = aside(feature(sheet(), "Mend", theme="magical", die=8, effect="heal"), bo)
    table.act("Kira", Use(name="Mend", target="Bo"))
    table.press("Bo", "No response", dice=[9, 2, 8])
    assert (condition(table, "Kira").sp, condition(table, "Bo").hp) == (4, 19)
    table.fight.find("Bo").guest = True
    table.act("Kira", Use(name="Mend", target="Bo"))
    table.time_out()
    assert condition(table, "Bo").hp == 19 and not table.awaited()


@pytest.mark.parametrize("seated", [aside, duel])
def test_a_custom_threshold_needs_the_judges_approval(seated):
    table = seated(Create(level=10).make(PLAYER))
    oath = Propose(draft=Draft(name="Oath", text="Never falter.", momentum=1, rounds=2, uses=1))
    table.act("Kira", oath)
    table.press(None, "Refuse")
    with pytest.raises(Refusal):
        table.act("Kira", Use(name="Oath"))
    table.act("Kira", oath)
    table.press(None, "Approve")
    table.act("Kira", Use(name="Oath"))
    assert statuses(table, "Kira") == ["Momentum"] and condition(table, "Kira").used == {"Oath": 1}
    with pytest.raises(Refusal, match="allows 1 Threshold"):
        table.act("Kira", Propose(draft=Draft(name="Another", text="More.")))


def test_a_misspelt_threshold_is_not_taken_for_a_custom_one():
    with pytest.raises(Refusal, match=r"Did you mean .*Gamble"):
        aside().act("Kira", Propose(draft=Draft(name="Gambel")))
