from fractions import Fraction

import pytest

from bot.dice.outcomes import chance_of
from bot.engine import GiveTurn, Pass, Scene, flow
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.aiming import suggest_garments
from bot.systems.enferia.moves import Check, Escape, Exhaust, Grapple, Strip, Waive
from bot.systems.enferia.odds import Odds
from tests.kit.rules_table import RulesTable
from tests.systems.enferia.duellists import defense, duel, duellist, mira, penalty, sophie, worn


def chance_to_remove(garment, *steps):
    fight = duel().fight

    def rule(dice):
        scene = Scene(SYSTEM, fight, dice)
        for name, move in steps:
            flow.act(scene, move, scene.fight.find(name))
        return garment in [lost.name for lost in scene.fight.find("Sophie").sheet.lost]

    return chance_of(rule)


def test_exact_chances_against_defense_5():
    robe = ("Mira", Strip(garment="robe", anyway=True))
    assert chance_to_remove("boots", ("Mira", Strip(garment="boots"))) == Fraction(2, 3)
    assert chance_to_remove("robe", robe) == 0
    assert chance_to_remove("robe", ("Mira", Strip(garment="robe", boost=3))) == Fraction(1, 2)
    held_first = [("Mira", Grapple()), ("Sophie", Pass()), robe]
    assert chance_to_remove("robe", *held_first) == Fraction(5, 12)


def test_odds_and_autocomplete_give_the_same_chances():
    table = duel()
    assert table.ask("Mira", Odds()).splitlines() == [
        "🎲 Mira against Sophie, with Body and boost 0 · 1 · 2 · 3",
        "Strip hat (cost 1): 83.3% · 100% · 100% · 100%",
        "Strip boots (cost 2): 66.7% · 83.3% · 100% · 100%",
        "Strip robe (cost 6): 0% · 16.7% · 33.3% · 50%",
        "Grapple or Exhaust: 83.3% · 100% · 100% · 100%",
    ]
    scene = Scene(SYSTEM, table.fight, table.dice)
    assert suggest_garments(scene, scene.fight.find("Mira"), None, None, None) == [
        ("hat", "cost 1, 83.3%"),
        ("boots", "cost 2, 66.7%"),
        ("robe", "cost 6, 0% (16.7% with boost 1)"),
    ]


def test_a_result_shows_its_working():
    table = duel()
    table.act("Mira", Strip(garment="boots", boost=2), dice=[1])
    assert table.text.splitlines() == [
        "🎯 Mira attacks Sophie to Strip: boots (cost 2).",
        "⚡ Mira spends 2 on a boost: Energy 12/14.",
        "🎲 d6 (1) + Body 4 + boost 2 = 7 against Defense 5: margin 2, needs 2.",
        "✅ Sophie loses the boots. 4 garments left.",
        "⚡ Mira regains 1: Energy 13/14.",
    ]
    assert table.awaited() == [("Sophie", "turn")]


def test_ties_for_order_are_rolled_again_among_the_tied():
    table = RulesTable(SYSTEM)
    for name in "ABCD":
        table.join(name, mira())
    table.begin(dice=[3, 5, 3, 3, 2, 2, 6, 1, 4])
    assert [seat.name for seat in SYSTEM.lineup(table.fight)] == ["B", "D", "C", "A"]


def test_a_boost_is_spent_on_a_miss_and_must_be_affordable():
    table = duel(mira(energy=2))
    for boost, why in [(3, "costs 3 Energy"), (4, "from 0 to 3"), (-1, "from 0 to 3")]:
        with pytest.raises(Refusal, match=why):
            table.act("Mira", Exhaust(boost=boost))
    table.act("Mira", Strip(garment="robe", boost=2), dice=[4])
    assert "robe" in worn(table, "Sophie")
    assert table.facts("energy") == {"seat": "Mira", "amount": 2, "energy": [0, 14]}
    assert defense(table, "Mira") == 0


def test_a_hopeless_roll_is_warned_of_and_has_no_button():
    table = duel()
    assert table.buttons("Mira") == ["Strip hat", "Exhaust", "Grapple", "Strip boots", "Pass"]
    with pytest.raises(Refusal, match=r"cannot succeed.*A boost of 1 gives it a chance"):
        table.act("Mira", Strip(garment="robe"))
    with pytest.raises(Refusal, match="No boost is enough"):
        table.act("Mira", Strip(garment="robe", stat="magic"))
    table.act("Mira", Strip(garment="robe", anyway=True), dice=[6])
    assert table.awaited() == [("Sophie", "turn")]


@pytest.mark.parametrize(("face", "energy"), [(1, 7), (2, 6), (4, 4)])
def test_exhaust_takes_the_margin(face, energy):
    """The text's example, with Sophie's true Defense: a total of 6 takes 1."""
    table = duel()
    table.act("Mira", Exhaust(), dice=[face])
    assert table.sheet("Sophie").energy == energy


def test_no_energy_means_no_defense_but_not_defeat():
    table = duel(second=sophie(energy=2))
    table.act("Mira", Exhaust(), dice=[6])
    assert table.facts("drained") == {"seat": "Sophie", "amount": 2, "energy": [0, 7]}
    assert defense(table, "Sophie") == 0
    table.press("Sophie", "Pass")
    table.act("Mira", Strip(garment="robe"), dice=[2])
    assert "robe" not in worn(table, "Sophie")


@pytest.mark.parametrize(
    ("outfit", "garment", "energy", "after"),
    [
        ("bra, hat", "hat", 5, 6),
        ("bra, hat", "bra", 5, 8),
        ("bra, hat", "bra", 13, 14),
        ("bra, top", "top", 5, 6),
        ("bra, cloak", "bra", 5, 6),
        ("cloak, hat", "cloak", 5, 8),
        ("bra+1, hat", "bra", 5, 6),
    ],
)
def test_rewards(outfit, garment, energy, after):
    table = duel(mira(energy=energy), sophie(outfit))
    table.act("Mira", Strip(garment=garment), dice=[6])
    assert table.sheet("Mira").energy == after


def test_security_is_lost_one_layer_at_a_time_and_only_to_a_full_hit():
    table = duel(second=sophie("boots+2, hat"))
    for face, layers in [(2, 2), (3, 1), (6, 0)]:
        table.act("Mira", Strip(garment="boots"), dice=[face])
        assert table.sheet("Sophie").worn[0].security == layers
        table.press("Sophie", "Pass")
    table.act("Mira", Strip(garment="boots"), dice=[3])
    assert worn(table, "Sophie") == {"hat": 1}


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (Strip(garment="bra"), "blocked by .*robe"),
        (Strip(garment="gloves"), "cannot be targeted"),
        (Strip(garment="cape"), "no garment on"),
        (Exhaust(target="Mira"), "their own target"),
        (Escape(), "Nobody holds"),
        (Check(), "outside a duel"),
    ],
)
def test_illegal_moves_are_explained(move, why):
    with pytest.raises(Refusal, match=why):
        duel(second=sophie("bra, robe, gloves")).act("Mira", move)


def test_a_lost_garment_is_not_mistaken_for_another_that_begins_alike():
    sheet = sophie("top, boots")
    sheet.build.outfit[1].name = "top boots"
    table = duel(second=sheet)
    table.act("Mira", Strip(garment="top"), dice=[6])
    table.press("Sophie", "Pass")
    with pytest.raises(Refusal, match="already lost the top"):
        table.act("Mira", Strip(garment="top"))


def test_the_gm_waives_layers_for_one_attack():
    table = duel()
    table.act(None, Waive(garment="bra"))
    table.press("Mira", "Strip bra", dice=[1])
    table.press("Sophie", "Pass")
    with pytest.raises(Refusal, match="blocked"):
        table.act("Mira", Strip(garment="bra"))


def test_defeat_ignores_accessories_and_calls_nobody_back_for_a_turn():
    table = duel(second=sophie("hat, gloves"))
    table.act("Mira", Strip(garment="hat"), dice=[2])
    assert table.facts("defeated") == {"seat": "Sophie"}
    assert table.fight.state.rounds.number == 1
    assert table.awaited() == [(None, "finish")]
    table.join("Vera", mira(), dice=[1])
    assert table.awaited() == [("Vera", "turn")]


def test_everyone_fights_for_themselves_unless_they_name_a_side():
    with pytest.raises(Refusal, match=r"Name a `target`: .*Sophie.* or .*Vera"):
        duel(third=mira()).act("Mira", Grapple())
    table = RulesTable(SYSTEM)
    table.join("Mira", mira(), side="red")
    table.join("Vera", mira(), side="red")
    table.join("Golem", sophie("hat"), npc=True)
    table.begin(dice=[6, 5, 4])
    table.act("Mira", Strip(garment="hat"), dice=[6])
    assert SYSTEM.outcome(table.fight).winner == "red"


@pytest.mark.parametrize("garment", ["hat", "hat from Vera", "Vera's hat"])
def test_a_garment_can_name_its_wearer(garment):
    table = duel(second=sophie("robe"), third=mira("hat, boots"))
    table.act("Mira", Strip(garment=garment), dice=[6])
    assert worn(table, "Vera") == {"boots": 2}


def test_a_hold_lowers_rolls_and_defense_and_lapses_after_the_next_other_action():
    table = duel()
    table.act("Mira", Grapple(), dice=[4])
    assert penalty(table, "Sophie") == 3
    table.act("Sophie", Exhaust(), dice=[6])
    assert table.facts("roll")["total"] == 6 + 4 - 3
    table.act("Mira", Strip(garment="robe"), dice=[4])
    assert table.facts("roll")["margin"] == 4 + 4 - (5 - 3)
    assert table.facts("hold ended") == {"seat": "Mira", "target": "Sophie"}
    assert "robe" not in worn(table, "Sophie")
    assert penalty(table, "Sophie") == 0


def test_grappling_again_keeps_the_higher_penalty_and_defense_may_be_negative():
    table = duel()
    for face, expected in [(6, 5), (4, 8), (1, 8)]:
        table.act("Mira", Grapple(), dice=[face])
        assert penalty(table, "Sophie") == expected
        table.press("Sophie", "Pass")
    assert "Defense −3 (held −8)" in SYSTEM.standing(table.fight, table.fight.seats[1]).values


def test_the_live_sheet_the_tracker_and_the_odds_share_one_defense():
    """Three points give Defense 4, even stats add 1, and a Grapple of 5 + 4 takes 4."""
    table = duel(sophie(), duellist("hat", 1, 1, 1), rock_paper_scissors=True)
    stored = table.sheet("Sophie").model_dump()
    for expected, chance in [(5, "83.3%"), (1, "100%")]:
        seat = table.fight.find("Sophie")
        live = SYSTEM.live_sheet(table.fight, seat)
        assert live.values()["Defense"] == expected
        assert live.sections()[0].text.endswith(f"Defense {expected}")
        assert SYSTEM.standing(table.fight, seat).values[0].startswith(f"Defense {expected} ")
        assert table.ask("Mira", Odds(garment="hat", boost=0)).endswith(chance)
        assert seat.sheet.model_dump() == stored
        table.act("Mira", Grapple(), dice=[5])
        table.press("Sophie", "Pass")


def test_even_a_sure_miss_keeps_a_hold():
    table = duel(second=duellist("hat", 6, 6))
    table.act("Mira", Grapple(), dice=[6])
    table.press("Sophie", "Pass")
    table.act("Mira", Grapple(stat="magic"), dice=[6])
    assert table.facts("held") == {"seat": "Mira", "target": "Sophie", "hit": False, "penalty": 1}
    assert penalty(table, "Sophie") == 1


def test_a_timeout_passes_and_lets_a_hold_lapse():
    table = duel()
    table.act("Mira", Grapple(), dice=[4])
    table.press("Sophie", "Pass")
    table.time_out()
    assert (penalty(table, "Sophie"), table.awaited()) == (0, [("Sophie", "turn")])


def test_a_turn_put_off_by_the_gm_keeps_its_hold():
    table = duel()
    table.act("Mira", Grapple(), dice=[4])
    table.press("Sophie", "Pass")
    table.act(None, GiveTurn(seats=[2]))
    assert penalty(table, "Sophie") == 3


def test_grappling_someone_else_lets_the_first_go():
    table = duel(third=mira())
    table.act("Mira", Grapple(target="Sophie"), dice=[4])
    table.press("Sophie", "Pass")
    table.press("Vera", "Pass")
    table.press("Mira", "Grapple Vera", dice=[3])
    assert (penalty(table, "Sophie"), penalty(table, "Vera")) == (0, 2)


def test_an_escape_must_reach_the_penalty_and_suffers_none():
    table = duel()
    table.act("Mira", Grapple(boost=3), dice=[5])
    table.act("Sophie", Escape(), dice=[2])
    assert (penalty(table, "Sophie"), table.awaited()) == (7, [("Mira", "turn")])
    table.act("Mira", Grapple(stat="magic"), dice=[1])
    table.act("Sophie", Escape(boost=1, counter=False), dice=[2])
    assert table.fight.state.holds == []


def test_the_free_grapple_has_no_boost_and_its_hold_survives_the_turn():
    table = duel()
    table.act("Mira", Grapple(), dice=[4])
    table.act("Sophie", Escape(boost=2), dice=[1, 5])
    assert (penalty(table, "Sophie"), penalty(table, "Mira")) == (0, 4)
    assert (table.sheet("Sophie").energy, table.awaited()) == (5, [("Mira", "turn")])


def test_with_several_holders_the_highest_penalty_applies():
    table = duel(third=mira())
    table.act("Mira", Grapple(target="Vera"), dice=[3])
    table.act("Sophie", Grapple(target="Vera"), dice=[4])
    assert penalty(table, "Vera") == 5
    table.act("Vera", Escape(), dice=[1, 2])
    assert table.facts("escape") == {"seat": "Vera", "holders": "Mira, Sophie"}
    assert [penalty(table, name) for name in ("Mira", "Sophie", "Vera")] == [0, 1, 0]


@pytest.mark.parametrize(
    ("hold", "energy", "button"),
    [(10, 7, "Escape"), (12, 7, "Escape with boost 2"), (12, 1, "Pass"), (14, 7, "Pass")],
)
def test_the_escape_button_carries_the_least_boost_that_gives_a_chance(hold, energy, button):
    table = duel(duellist(body=6), sophie(energy=energy))
    table.act("Mira", Grapple(), dice=[6])
    table.press("Sophie", "Pass")
    table.act("Mira", Grapple(), dice=[hold - 8])
    assert penalty(table, "Sophie") == hold
    assert table.buttons("Sophie")[0] == button


@pytest.mark.parametrize(("typed", "left"), [("boots", "loincloth"), ("Loin-Cloth", "black boots")])
def test_a_garment_is_aimed_at_by_its_last_word_or_with_a_hyphen(typed, left):
    table = duel(second=sophie("black boots, loincloth"), third=mira("hat"))
    table.queue("Mira", f"strip {typed}", dice=[6])
    assert list(worn(table, "Sophie")) == [left]


def test_a_reward_beyond_the_maximum_is_not_called_regained():
    table = duel()
    table.act("Mira", Strip(garment="hat"), dice=[6])
    assert "Mira earns 1, capped at the maximum: Energy 14/14" in table.text


def test_holds_end_with_their_holder():
    table = duel(mira("hat"), third=mira())
    table.act("Mira", Grapple(target="Vera"), dice=[3])
    table.act("Sophie", Strip(garment="hat"), dice=[6])
    assert penalty(table, "Vera") == 0
    table.act("Vera", Grapple(), dice=[6])
    table.leave("Vera")
    assert table.fight.state.holds == []


@pytest.mark.parametrize(("face", "success"), [(2, False), (3, True)])
def test_a_check_must_reach_the_number(face, success):
    table = RulesTable(SYSTEM, aside=True)
    table.join("Mira", mira())
    assert table.ask("Mira", Odds(difficulty=8, boost=1)).endswith("66.7%")
    table.act("Mira", Check(difficulty=8, boost=1), dice=[face])
    assert table.facts("checked")["success"] is success
    assert (table.sheet("Mira").energy, table.fight.prompts) == (13, [])
