"""Moving and reach. Unless told, everyone has MS 5, and Kira acts before Ogre."""

import pytest

from bot.engine.moving import read_goal
from bot.engine.simulation import simulate
from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.archetypes import ARCHETYPES
from bot.systems.efe.moves.by_hand import DealDamage
from bot.systems.efe.moves.follow_ups import Continue, Surge
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.moves.responses import Respond
from bot.systems.efe.moves.using import Use
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.state import Plan
from bot.text import plain
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.systems.efe.autoplay import Player
from tests.systems.efe.cast import (
    attack,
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
from tests.systems.efe.matches import lobby

HIT, MISS = [10, 2, 3], [2, 10]
"""A hit deals 3 + 1."""


def mapped(here="A1", there="L1", walls="", bo=None, **how):
    table = duel(**how)
    table.lay_map("12x8", walls, Kira=here, Ogre=there, **({"Bo": bo} if bo else {}))
    return table


def refusal(do, *arguments):
    with pytest.raises(Refusal) as caught:
        do(*arguments)
    return plain(str(caught.value))


def plays_itself(table, name):
    with table.step() as scene:
        scene.fight.find(name).tactic = "aggressive"


@pytest.mark.parametrize(
    ("garments", "status", "end"),
    [
        ("Casual", None, "F1"),
        ("Light", None, "E1"),
        ("Heavy", None, "D1"),
        ("Heavy+", None, "C1"),
        ("Casual", "Frozen", "C1"),
        ("Casual", "Knocked Down", "C1"),
    ],
)
def test_a_turn_moves_the_live_ms(garments, status, end):
    table = mapped(kira=sheet(garments=garments))
    if status:
        give(table, "Kira", status)
    table.move("Kira", "toward Ogre")
    assert table.square("Kira") == end
    assert (status or "no movement left") in refusal(table.move, "Kira", "A1")


def test_a_diagonal_costs_two_or_one_with_liberal_mobility():
    assert "D4 is 6 spaces, and Kira has 5" in refusal(mapped().move, "Kira", "D4")
    table = mapped(kira=sheet("Liberal Mobility"))
    table.move("Kira", "F6")
    assert table.facts("moved")["cost"] == 5


def test_one_space_of_movement_gets_nearer_to_a_foe_on_the_diagonal():
    table = mapped(there="D4", kira=sheet(garments="Heavy+", speed=0))
    table.move("Kira", "toward Ogre")
    assert table.square("Kira") in ("A2", "B1")


@pytest.mark.parametrize("order", ["initiative", "sides"])
def test_movement_splits_around_the_intention_until_someone_else_acts(order):
    table = mapped(there="D1", order=order)
    table.move("Kira", "C1")
    strike(table, HIT)
    table.move("Kira", "C3")
    assert "Continue" not in table.buttons("Kira")
    assert "2 spaces from Kira" in refusal(table.act, "Kira", Continue())
    assert "has 1 space left" in refusal(table.move, "Kira", "C5")
    table.fork().move("Kira", "C2")
    table.act("Ogre", attack(rating="Magic"))
    assert "not Kira's turn" in refusal(table.move, "Kira", "C2")


@pytest.mark.parametrize("early", [True, False])
def test_a_walk_left_for_afterwards_follows_the_response_and_the_continuation(early):
    table = mapped(there="B1")
    walk = SYSTEM.walk(table.fight, table.fight.find("Kira"), read_goal(table.fight, "A6"))
    if early:
        table.act("Kira", walk.model_copy(update={"after": True}))
    table.act("Kira", attack(then=Plan(action="again")))
    if not early:
        table.act("Kira", walk)
    table.press("Ogre", "No response", dice=HIT)
    assert table.square("Kira") == "A1"
    table.press("Ogre", "No response", dice=HIT)
    assert (table.square("Kira"), hp(table, "Ogre")) == ("A6", 32)


def test_ensnared_holds_for_the_whole_turn_unless_broken():
    table = mapped()
    give(table, "Kira", "Ensnared")
    assert "Ensnared" in refusal(table.move, "Kira", "B1")
    freed = table.fork()
    freed.press("Kira", "Break free")
    freed.move("Kira", "F1")
    passes(table, "Kira")
    assert not statuses(table, "Kira")
    assert "Ensnared" in refusal(table.move, "Kira", "B1")


@pytest.mark.parametrize("status", ["Ensnared", "Knocked Down"])
def test_closing_in_from_afar_spends_the_intention_on_recovering(status):
    table = mapped()
    give(table, "Kira", status, rounds=3)
    table.press("Kira", "Close in and attack Ogre")
    assert (table.square("Kira"), statuses(table, "Kira")) == ("F1", [])


def test_flying_crosses_a_wall():
    table = mapped(walls="B1-B8")
    assert "no way through" in refusal(table.move, "Kira", "C1")
    give(table, "Kira", "Flying")
    table.move("Kira", "C1")
    assert table.facts("moved")["cost"] == 2


def test_the_charmed_spend_all_their_movement_toward_the_charmer_until_hurt():
    table = mapped(here="C1")
    give(table, "Kira", "Charmed")
    for square in ("B1", "D3"):
        assert "is Charmed, and must move toward Ogre" in refusal(table.move, "Kira", square)
    hurt = table.fork()
    table.move("Kira", "E1")
    table.time_out()
    assert (table.square("Kira"), table.awaited()) == ("H1", [("Ogre", "turn")])
    hurt.act(None, DealDamage(amount=1, target="Kira"))
    hurt.move("Kira", "B1")


def test_the_frightened_only_move_away_and_flee_if_they_have_not():
    table = mapped(here="H1", there="J1")
    give(table, "Kira", "Frightened")
    for square in ("I1", "H2", "J3"):
        assert "is Frightened, and must move away from Ogre" in refusal(table.move, "Kira", square)
    assert "Frightened" in refusal(table.act, "Kira", attack())
    assert table.buttons("Kira") == ["Pass"]
    stepped = table.fork()
    stepped.move("Kira", "G1")
    for each, end in ((stepped, "G1"), (table, "C1")):
        passes(each, "Kira")
        assert each.square("Kira") == end


def test_the_cornered_do_not_run_past_what_they_fear():
    table = duel()
    table.lay_map("12x2", Kira="A1", Ogre="C1")
    give(table, "Kira", "Frightened")
    passes(table, "Kira")
    assert table.square("Kira") == "A1"


def test_the_newer_urge_leads_and_a_fallen_source_binds_nobody():
    table = mapped(here="F1", ally=sheet(), bo="F8")
    give(table, "Kira", "Frightened", source="Ogre")
    give(table, "Kira", "Charmed", source="Bo")
    fallen = table.fork()
    fallen.act(None, DealDamage(amount=99, target="Bo"))
    for each, end in ((table, "F6"), (fallen, "A1")):
        passes(each, "Kira")
        assert each.square("Kira") == end


@pytest.mark.parametrize(
    ("fields", "farthest"),
    [
        ({"rating": "Power", "die": 6}, 1),
        ({"effect": "damage"}, 1),
        ({"using": "Javelin"}, 3),
        ({"rating": "Defense", "die": 6}, 2),
        ({"rating": "Speed", "die": 6}, None),
        ({"rating": "Magic", "die": 6}, None),
    ],
)
def test_reach_is_adjacent_for_power_or_declared_or_the_judges(fields, farthest):
    kira = feature(sheet(speed=10), "Javelin", rating="Power", die=6, reach=3)
    gear(kira, "Pavise", kind="Passive", rating="Defense", reach=2)
    for far, square in enumerate(("B2", "C3", "D4", "E5"), 1):
        table = mapped(there=square, kira=kira)
        if far <= (farthest or far):
            table.act("Kira", Intend(**fields))
            assert table.awaited() == [("Ogre", "attacked")]
        else:
            assert f"{far} spaces from Kira" in refusal(table.act, "Kira", Intend(**fields))


def test_reach_is_stored_only_when_declared():
    kira = feature(sheet(), "Bolt", die=6)
    before = kira.model_dump_json()
    assert "reach" not in before
    feature(kira, "Bolt", reach=6)
    assert EfeSheet.model_validate_json(kira.model_dump_json()).build.features[0].reach == 6
    assert feature(kira, "Bolt", reach=0).model_dump_json() == before
    assert "0 to 40" in refusal(lambda: feature(kira, "Bolt", reach=41))


def test_free_abilities_criticals_surges_and_continuations_need_reach():
    kira = feature(sheet("Surge"), "Dart", rating="Speed", die=6, reach=3)
    feature(kira, "Stomp", trigger="critical", rating="Power", die=6)
    gear(kira, "Salve", effect="heal", reach=1)
    table = mapped(there="D1", kira=kira, ally=sheet(), bo="A3")
    assert "2 spaces from" in refusal(table.act, "Kira", Use(name="Salve", target="Bo"))
    table.act("Kira", Use(name="Dart", target="Ogre"))
    table.press("Ogre", "No response", dice=[19, 2, 3])
    assert hp(table, "Ogre") == 32 and "critical" not in table.kinds
    assert table.buttons("Kira") == ["Continue", "Surge"]
    table.move("Kira", "B5")
    assert table.buttons("Kira") == []
    for again in (Surge(), Continue()):
        assert "reaches 3 spaces" in refusal(table.act, "Kira", again)


def test_striking_back_and_covering_with_power_need_reach():
    ogre = feature(sheet(), "Riposte", trigger="response", die=6, reach=1)
    table = mapped(there="C1", ogre=ogre)
    table.act("Kira", attack(rating="Magic"))
    assert table.buttons("Ogre") == ["Respond", "No response"]
    assert "2 spaces from" in refusal(table.act, "Ogre", Respond(using="Riposte"))
    for square, covers in (("A2", True), ("C2", True), ("A3", False)):
        table = mapped(there="B1", ally=sheet(), bo=square)
        passes(table, "Kira")
        table.act("Ogre", attack(target="Kira"))
        if covers:
            table.act("Bo", Respond(rating="Power"), dice=MISS)
        else:
            assert "2 spaces from" in refusal(table.act, "Bo", Respond(rating="Power"))


def test_liberal_mobility_moves_half_ms_at_once_and_the_attack_goes_on():
    table = mapped(there="B1", ogre=sheet("Liberal Mobility"))
    table.act("Kira", attack())
    assert "E1 is 3 spaces" in refusal(table.act, "Ogre", Respond(to="E1"))
    named, wrong = table.fork(), table.fork()
    table.press("Ogre", "Liberal Mobility", dice=[3, *HIT])
    named.act("Ogre", Respond(to="D3"), dice=[3, *HIT])
    wrong.act("Ogre", Respond(to="D3"), dice=[4, *HIT])
    assert table.square("Ogre")[0] == "D"
    assert (named.square("Ogre"), wrong.square("Ogre")) == ("D3", "B1")
    assert [hp(each, "Ogre") for each in (table, named, wrong)] == [36, 36, 36]
    named.move("Ogre", "I3")


def test_a_declared_continuation_follows_with_the_movement_left():
    for here, follows in (("F1", True), ("A1", False)):
        table = mapped(here=here, there="G1", ogre=sheet("Liberal Mobility"))
        table.press("Kira", table.buttons("Kira")[0])
        table.act("Ogre", Respond(to="I1"), dice=[3, *HIT])
        assert table.square("Kira") == ("H1" if follows else "F1")
        assert ("declared" in table.kinds) == follows


@pytest.mark.parametrize("how", ["button", "queue", "order"])
def test_closing_in_goes_on_over_turns_with_no_more_asking(how):
    table = mapped()
    if how == "button":
        table.press("Kira", "Close in and attack Ogre")
    elif how == "queue":
        table.queue("Kira", "attack")
    else:
        table.order("Kira", "turn", "fight ogre")
    assert table.square("Kira") == "F1"
    passes(table, "Ogre")
    assert (table.square("Kira"), table.awaited()) == ("K1", [("Ogre", "attacked")])


def test_a_move_that_needs_the_judge_closes_in_and_then_waits():
    table = mapped(there="D1", approvals=True)
    table.queue("Kira", "attack ogre with power d12")
    assert table.square("Kira") == "C1"
    table.press(None, "Approve")
    assert table.awaited() == [("Ogre", "attacked")]


def test_a_hidden_npcs_buttons_tell_neither_its_ms_nor_its_best_rating():
    spear = gear(sheet(), "Spear", kind="Passive", rating="Power", reach=6)
    ogres = (sheet(), sheet(speed=30), sheet(garments="Heavy+"), spear)
    for ogre in ogres:
        table = mapped(there="G1", ogre=ogre, hidden=True)
        passes(table, "Kira")
        assert table.buttons("Ogre") == ["Fight Kira", "Attack Kira", "Pass"]


@pytest.mark.parametrize(("status", "end"), [("Frightened", "L"), ("Charmed", "B")])
def test_an_urged_tactic_attacks_whom_it_can(status, end):
    table = mapped(there="G1", ally=sheet(will=0), bo="H2")
    give(table, "Ogre", status, source="Kira")
    plays_itself(table, "Ogre")
    table.press("Kira", "Pass", dice=MISS)
    assert (table.facts("declared")["target"], table.square("Ogre")[0]) == ("Bo", end)


def test_two_who_fear_each_other_still_finish():
    table = mapped(kira=sheet(magic=0), ogre=sheet(magic=0))
    give(table, "Kira", "Frightened")
    give(table, "Ogre", "Frightened")
    assert all(one.winner for one in simulate(SYSTEM, table.fight.model_dump_json(), range(2)))


def test_archetypes_finish_on_a_map_with_a_wall():
    table = lobby(ARCHETYPES, "aggressive", "cautious")
    table.lay_map("12x8", "F1-F6")
    assert all(one.winner for one in simulate(SYSTEM, table.fight.model_dump_json(), range(2)))


@pytest.mark.parametrize("seed", range(1, 3))
def test_random_fights_on_a_map(seed):
    assert check_random_fight(Player(), seed, steps=60, mapped=True).history
    check_properties(Player(), seed, steps=20, mapped=True)
