"""Leaving and returning after the duel has moved on, and numbers that agree with each other."""

import pytest

from bot.engine import EditContext, Pass
from bot.errors import Refusal
from bot.systems.enferia.moves import Exhaust, Grapple, Strip, Waive
from tests.systems.enferia.duellists import duel, duellist, mira, penalty, sophie, worn


def three(**options):
    return duel(second=sophie("bra, hat"), third=mira("loincloth, hat"), **options)


def held():
    """Mira holds Sophie by 5 + 4 - 5."""
    table = three()
    table.act("Mira", Grapple(target="Sophie"), [5])
    return table


def threatened():
    table = three(last_ditch=True)
    table.act("Mira", Strip(garment="bra", target="Sophie"), [6])
    return table


@pytest.mark.parametrize(("leaver", "passer"), [("Sophie", "Vera"), ("Mira", "Sophie")])
def test_a_hold_comes_back_with_either_of_the_two(leaver, passer):
    table = held()
    table.leave(leaver)
    assert not table.fight.state.holds
    table.act(passer, Pass())
    table.come_back(leaver)
    assert penalty(table, "Sophie") == 4


@pytest.mark.parametrize("first_back", ["Mira", "Sophie"])
def test_a_hold_waits_for_both_when_both_have_left(first_back):
    table = held()
    table.leave("Sophie")
    table.leave("Mira")
    table.set("Vera", "energy", 3)
    table.come_back(first_back)
    assert not table.fight.state.holds
    table.come_back("Sophie" if first_back == "Mira" else "Mira")
    assert penalty(table, "Sophie") == 4


def test_a_holder_who_was_defeated_meanwhile_holds_nobody():
    table = duel(first=mira("hat"), third=mira())
    table.act("Mira", Grapple(target="Sophie"), [5])
    table.leave("Sophie")
    table.act("Vera", Strip(garment="hat", target="Mira"), [6])
    table.come_back("Sophie")
    assert penalty(table, "Sophie") == 0


def test_a_waiver_comes_back():
    table = duel(third=mira())
    table.act(None, Waive(garment="bra", target="Sophie"))
    table.leave("Sophie")
    table.act("Mira", Pass())
    table.come_back("Sophie")
    table.act("Vera", Strip(garment="bra", target="Sophie"), [6])
    assert "bra" not in worn(table, "Sophie")


def test_an_unanswered_strip_comes_back_and_takes_no_second_turn():
    table = threatened()
    table.leave("Sophie")
    assert "bra" in [g.name for g in table.fight.departures[0].seat.sheet.worn]
    with pytest.raises(Refusal):
        table.act("Vera", Exhaust(target="Sophie"))
    table.act("Vera", Pass())
    table.come_back("Sophie")
    assert table.awaited() == [("Sophie", "last ditch")]
    table.press("Sophie", "Allow")
    assert worn(table, "Sophie") == {"hat": 1}
    assert table.awaited() == [("Mira", "turn")]


def test_an_attacker_who_leaves_mid_strip_has_had_their_turn():
    table = threatened()
    table.leave("Mira")
    table.set("Vera", "energy", 3)
    table.come_back("Mira")
    table.press("Sophie", "Cancel")
    table.act("Sophie", Pass())
    assert table.awaited() == [("Vera", "turn")]


def test_a_returning_strip_waits_for_the_one_that_is_open():
    table = threatened()
    table.leave("Sophie")
    table.act("Vera", Pass())
    table.act("Mira", Strip(garment="loincloth", target="Vera"), [6])
    table.come_back("Sophie")
    table.press("Vera", "Cancel")
    assert table.awaited() == [("Sophie", "last ditch")]


def test_a_strip_whose_garment_has_gone_meanwhile_lapses():
    table = threatened()
    table.leave("Mira")
    table.act("Sophie", Pass())
    table.act("Vera", Strip(garment="bra", target="Sophie"), [6])
    table.press("Sophie", "Allow")
    table.come_back("Mira")
    assert "last ditch" not in dict(table.awaited()).values()


def test_setting_a_stat_gives_the_defense_under_the_hold():
    table = held()
    table.set("Sophie", "body", 2)
    assert f"Defense {6 // 2 + 3 - 4} (held −4)" in table.text and table.text.count("Defense") == 1


def test_setting_a_stat_outside_a_duel_owns_up_to_the_variant():
    context = EditContext({"rock_paper_scissors": True})
    assert "Defense 4 before variants" in duellist(body=3).set_field("stats", "1 1 1", context)


@pytest.mark.parametrize(("energy", "short"), [(5, []), (2, [3])])
def test_exhaust_says_when_it_falls_short(energy, short):
    table = duel(second=sophie(energy=energy))
    table.act("Mira", Exhaust(), [6])
    assert [facts["short"] for facts in table.all_facts("short")] == short


def test_a_hidden_duellists_shortfall_and_defense_are_the_gms():
    table = duel(second=sophie(energy=2), hidden=True)
    table.act("Mira", Exhaust(), [6])
    assert "fell short" in table.gm_text and "short" not in table.text
    table.set("Sophie", "body", 2)
    assert "Defense" in table.gm_text and "Defense" not in table.text
