import pytest

from bot.errors import Refusal
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.moves.using import Use
from bot.systems.efe.state import Plan
from tests.systems.efe.cast import (
    aside,
    attack,
    condition,
    duel,
    feature,
    give,
    hp,
    outcome,
    passes,
    record,
    sheet,
    special,
    statuses,
    strike,
    totals,
    winners,
)

POWER = Challenge(rating="Power")
HELPLESS = sheet(will=0)
WIN, LOSE = [10, 2, 1], [2, 10]


def test_double_intention():
    table = duel(sheet("Double Intention"), HELPLESS)
    table.press("Kira", "Double Intention")
    table.act("Kira", attack(), dice=WIN)
    assert table.awaited() == [("Kira", "turn")]
    with pytest.raises(Refusal, match="still owes"):
        table.act("Kira", Use(name="Double Intention"))
    table.act("Kira", attack(), dice=WIN)
    passes(table, "Ogre")
    assert table.facts("robbed")["seat"] == "Kira"
    passes(table, "Ogre")
    assert "Double Intention" in table.buttons("Kira") and table.fight.state.rounds.number == 3


def test_double_intention_after_the_rounds_last_turn():
    table = duel(HELPLESS, sheet("Double Intention"))
    passes(table, "Kira")
    table.act("Ogre", attack(), dice=LOSE)
    table.act("Ogre", Use(name="double"))
    assert table.awaited() == [("Ogre", "turn")]
    table.act("Ogre", attack(), dice=WIN)
    passes(table, "Kira")
    assert table.facts("robbed")["seat"] == "Ogre" and table.awaited() == [("Kira", "turn")]


def test_resilience():
    table = duel(sheet("Resilience"))
    give(table, "Kira", "Frozen")
    give(table, "Kira", "Frightened")
    with pytest.raises(Refusal, match="which `status`"):
        table.act("Kira", Use(name="Resilience"))
    table.act("Kira", Use(name="Resilience", status="Frozen", call="Even"), dice=[3])
    assert condition(table, "Kira").skp == 4 and len(statuses(table, "Kira")) == 2
    with pytest.raises(Refusal, match="once a turn"):
        table.act("Kira", Use(name="Resilience", status="Frozen"))
    passes(table, "Kira", "Ogre")
    table.press("Kira", "Resilience: Frozen", dice=[3])
    assert statuses(table, "Kira") == ["Frightened"] and table.awaited() == [("Kira", "turn")]


def test_survivor():
    table = duel(sheet("Survivor"))
    table.set("Kira", "HP", 20)
    passes(table, "Kira", "Ogre")
    assert "threshold" not in table.kinds
    table.set("Kira", "HP", 19)
    stacks = []
    for face in (3, 5, 4):
        passes(table, "Kira")
        table.press("Ogre", "Pass", dice=[face])
        stacks.append(sum(status.amount for status in condition(table, "Kira").statuses))
    assert stacks == [1, 1, 0]


def test_liberal_mobility():
    table = duel(ogre=sheet("Liberal Mobility"))
    table.act("Kira", attack(then=Plan()))
    table.act("Ogre", Use(name="Liberal Mobility", call="Even"), dice=[4, *WIN, *LOSE])
    assert (
        table.facts("moved")["spaces"] == 2
        and "no Response left" in table.facts("no response")["reason"]
    )
    assert (condition(table, "Ogre").hp, condition(table, "Ogre").skp) == (38, 4)


def test_conviction():
    table = duel(sheet("Conviction", level=11, will=15))
    table.act("Kira", POWER, dice=[5, 10])
    assert winners(table) == ["The Judge"], "one point cannot close a gap of 4, so nothing is asked"
    table.act("Kira", POWER, dice=[5, 8])
    table.press("Kira", "Conviction: +3")
    assert table.facts("conviction")["pool"] == [3, 4] and winners(table) == ["Kira"]
    table.set("Kira", "Special", 1)
    table.act("Kira", POWER, dice=[5, 14])
    table.press("Kira", "Conviction: +9")
    assert table.facts("conviction")["pool"] == [0, 4] and condition(table, "Kira").special == 1


def test_conviction_may_be_put_on_a_roll_beforehand():
    table = duel(sheet("Conviction", will=15))
    table.act("Kira", Use(name="Conviction"))
    with pytest.raises(Refusal, match="Only one Conviction"):
        table.act("Kira", Use(name="Conviction"))
    table.act("Kira", POWER, dice=[16, 2])
    assert totals(table)[0] == 16 + 1 + 3 and outcome(table) == "critical"


def test_surge():
    table = duel(feature(sheet("Surge"), "Cleave", die=6), HELPLESS)
    table.act("Kira", Use(name="Cleave"), dice=WIN)
    table.press("Kira", "Surge", dice=WIN)
    assert totals(table)[0] == 10 + 1 + 5 and condition(table, "Kira").skp == 2
    assert table.buttons("Kira") == ["Continue"]
    passes(table, "Ogre")
    table.act("Kira", attack(), dice=LOSE)
    table.act("Kira", Use(name="Surge"), dice=WIN)
    assert totals(table)[0] == 10 + 1 and table.buttons("Kira") == ["Continue"]
    with pytest.raises(Refusal, match="nothing to repeat"):
        table.act("Kira", Use(name="Surge"))


def test_surge_repeats_a_response_lost_or_won():
    table = duel(ogre=feature(sheet("Surge"), "Riposte", trigger="response", die=4))
    strike(table, [10, 2], answer="Use Riposte")
    table.press("Ogre", "Surge", dice=[15, 4])
    assert condition(table, "Kira").hp == 35 and condition(table, "Ogre").skp == 2
    assert "Surge" not in table.buttons("Ogre")
    table.set("Ogre", "SkP", 5)
    passes(table, "Ogre")
    strike(table, [2, 10, 4], answer="Use Riposte")
    table.press("Ogre", "Surge", dice=[5, 10, 4])
    assert totals(table)[0] == 5 + 1 + 5 and condition(table, "Kira").hp == 25


def test_poise():
    table = duel(ogre=sheet("Poise", speed=0))
    strike(table, [19, 2], answer="Respond")
    assert table.facts("response")["note"] == "by Poise" and table.buttons("Ogre") == [
        "Poise",
        "Let it stand",
    ]
    table.press("Ogre", "Poise")
    assert outcome(table) == "failure" and condition(table, "Ogre").skp == 3
    table.act("Ogre", POWER, dice=LOSE)
    assert winners(table) == ["The Judge"], "it turns Responses only"


def test_poise_is_used_when_a_plain_response_would_cost_more():
    table = duel(ogre=sheet("Poise", will=1), response_cost=3)
    strike(table, LOSE, answer="Respond")
    assert table.facts("paid")["skp"] == 1 and condition(table, "Ogre").skp == 0


@pytest.mark.parametrize("status", ["Frozen", "Charmed"])
def test_poise_overrides_no_status(status):
    table = duel(ogre=sheet("Poise"))
    give(table, "Ogre", status)
    table.act("Kira", attack(), dice=WIN)
    assert status in table.facts("no response")["reason"]


def test_even_breathing():
    ogre = sheet("Even-Breathing", level=15, health=10, garments="Heavy")
    assert ogre.pools()[0].maximum == 10 * 5 + 30 + 15
    table = duel(ogre=ogre)
    table.act("Kira", attack(then=Plan()))
    table.press("Ogre", "Respond", dice=WIN)
    assert condition(table, "Ogre").skp == 5
    table.press("Ogre", "Respond", dice=WIN)
    assert condition(table, "Ogre").skp == 4 and record(table, "Ogre").responses == 2


def test_gamble():
    table = duel(sheet("Gamble", will=15))
    table.act("Kira", POWER, dice=[5, 15])
    assert table.buttons("Kira")[3:] == [
        "Gamble: Kira's die",
        "Gamble: the Judge's die",
        "Let it stand",
    ]
    table.press("Kira", "Gamble: Kira", dice=[2])
    table.act("Kira", Use(name="Gamble", target="judge"), dice=[19])
    table.press("Kira", "Gamble: the Judge", dice=[18])
    assert condition(table, "Kira").skp == 15 - 1 - 2 - 4 and winners(table) == ["The Judge"]
    passes(table, "Kira", "Ogre")
    table.act("Kira", POWER, dice=[5, 15], by_gm=True)
    table.press("Kira", "Gamble: Kira", dice=[20])
    assert (condition(table, "Kira").skp, condition(table, "Kira").special) == (7, 1)


def test_a_bystander_may_gamble_on_an_allys_roll():
    table = duel(ally=sheet("Gamble"))
    strike(table, LOSE, answer="Respond")
    assert table.awaited() == [("Bo", "after roll")]
    table.press("Bo", "Gamble: Kira", dice=[15, 3])
    assert hp(table, "Ogre") == 36


def test_counter_intention():
    kira = feature(sheet(), "Mend", die=8, effect="heal", cost=2)
    table = duel(kira, sheet("Counter Intention", will=20), response_cost=3)
    table.act("Kira", Use(name="Mend"))
    assert table.awaited() == [("Ogre", "counter")]
    table.press("Ogre", "Counter Intention", dice=[10, 8])
    assert totals(table)[1] == 8 + 4 and outcome(table) == "failure"
    assert record(table, "Ogre").responses == 1
    assert (condition(table, "Kira").skp, condition(table, "Ogre").skp) == (3, 19)


def test_plot_armor():
    table = duel(sheet("Plot Armor", power=50), judge_modifier=20)
    strike(table, [12, 10])
    table.press("Kira", "Plot Armor", dice=[1])
    assert outcome(table) == "success" and hp(table, "Ogre") == 29
    passes(table, "Ogre")
    table.act("Kira", POWER, dice=[2, 10])
    assert totals(table)[0] == 2 + 10 - 5
    table.press("Kira", "Plot Armor")
    assert (
        "Confliction 2 (until the encounter ends)" in condition(table, "Kira").statuses[0].shown()
    )
    assert condition(table, "Kira").skp == 3


def test_two_forced_successes_tie():
    table = duel(sheet("Plot Armor"), sheet("Poise"))
    strike(table, LOSE, answer="Respond")
    table.press("Kira", "Plot Armor")
    table.press("Ogre", "Poise")
    assert table.awaited() == [("Kira", "tie"), ("Ogre", "tie")]


def test_masterful_influence():
    table = duel(sheet("Masterful Influence"), dice=[3, 20, 12, 14, 7])
    table.act("Kira", Challenge(rating="Power", target="Ogre"), dice=[5, 11], by_gm=True)
    assert table.buttons("Kira")[3:5] == [
        "Masterful Influence: 12 for Kira",
        "Masterful Influence: 3 for Ogre",
    ]
    with pytest.raises(Refusal, match="still holds"):
        table.act("Kira", Use(name="Masterful Influence", amount=19))
    table.act("Kira", Use(name="Masterful Influence", amount=20))
    assert outcome(table) == "critical" and condition(table, "Kira").special == 1
    passes(table, "Kira", "Ogre")
    assert table.fight.state.of(table.fight.seats[0]).influence == [3, 12, 14, 7]
    table.act("Kira", POWER, dice=[5, 16])
    assert winners(table) == ["The Judge"], "no value held would change it"


def test_presence():
    table = duel(special(sheet("Presence"), "Finale"))
    table.act("Kira", POWER, dice=[1, 9], by_gm=True)
    assert totals(table)[0] == 1 + 1
    table.act("Kira", POWER, dice=[20, 9])
    assert totals(table)[0] == 20 + 1 + 5
    table.act("Kira", Intend(using="Finale"), dice=[10, 2])
    assert totals(table)[0] == 10 + 1 and condition(table, "Kira").special == 0


def test_the_window_opens_only_for_someone_who_can_pay_and_is_not_winning():
    table = duel(sheet("Gamble", "Plot Armor", will=1))
    table.act("Kira", POWER, dice=[10, 2])
    assert winners(table) == ["Kira"]
    table.act("Kira", POWER, dice=LOSE)
    assert [kind for _, kind in table.awaited()] == ["turn", "after roll"]
    table.press("Kira", "Let it stand")
    table.set("Kira", "SkP", 0)
    table.act("Kira", POWER, dice=LOSE)
    assert winners(table) == ["The Judge"]


def test_a_standing_order_answers_after_the_roll_and_keeps_its_reserve():
    table = aside(sheet("Plot Armor"))
    table.order("Kira", "after roll", "plot armor, let it stand", keep=4)
    table.act("Kira", POWER, dice=LOSE)
    assert winners(table) == ["Kira"]
    table.act("Kira", POWER, dice=LOSE)
    assert winners(table) == ["The Judge"] and not table.awaited()


def test_a_threshold_that_is_not_owned_or_not_due_is_refused():
    table = duel(sheet("Gamble", "Presence"))
    for name, reason in [
        ("Poise", "has not claimed"),
        ("Gamble", "right after"),
        ("Presence", "by itself"),
    ]:
        with pytest.raises(Refusal, match=reason):
            table.act("Kira", Use(name=name))
