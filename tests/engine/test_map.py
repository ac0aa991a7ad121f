"""The engine's rules for a map, in a game where all move three squares and reach one."""

import random
from itertools import permutations

import pytest

from bot.engine import flow, lifecycle, mapping, simulation
from bot.engine.budget import MAX_TACTICS
from bot.engine.closing import closing_in
from bot.engine.legal import chance_of, legal_moves, why_not
from bot.engine.moving import Goal, read_goal
from bot.engine.walking import Walk
from bot.errors import Refusal
from tests.kit.brawl import SYSTEM, Jab, Player, brawler
from tests.kit.properties import check_legal_moves
from tests.kit.random_fights import check_random_fight
from tests.kit.rules_table import RulesTable

PLAYERS = ("Kira", "Bram")


def brawl(size="12x3", blocked="", hidden=(), options=None, **places):
    """They act in the order given."""
    table = RulesTable(SYSTEM, options=options)
    for name in places:
        table.join(name, brawler(), npc=name not in PLAYERS, hidden=name in hidden)
    table.lay_map(size, blocked, **places)
    for name in hidden:
        gm(table, mapping.conceal, name)
    table.begin()
    return table


def tactics(*layout, **places):
    return brawl(*layout, options={"npc_tactic": "aggressive"}, **places)


def gm(table, change, *given):
    with table.step(by_gm=True) as scene:
        change(scene, *([scene.fight.find(g)] if isinstance(g, str) else g for g in given))
        flow.settle(scene)


def lost(table, name):
    return table.sheet(name).condition.lost


def test_one_button_closes_in_and_strikes():
    table = brawl(Kira="A2", Ogre="E2")
    assert table.buttons("Kira") == ["Close in and attack Ogre", "Pass"]
    with pytest.raises(Refusal, match=r"is 4 squares from .* reaches 1 square"):
        table.act("Kira", Jab(target="Ogre"))
    table.press("Kira", "Close in")
    assert (table.square("Kira"), lost(table, "Ogre")) == ("D2", 1)
    assert table.buttons("Ogre") == ["Jab Kira", "Pass"]


def test_a_far_target_is_reached_with_nobody_asked_again():
    table = brawl(Kira="A2", Ogre="J2")
    table.press("Kira", "Close in")
    assert "keeps closing in" in table.text and "passes" not in table.text
    assert "Ogre" not in table.fight.find("Kira").queued.text
    for square, harm in (("G2", 0), ("I2", 1)):
        table.press("Ogre", "Pass")
        assert (table.square("Kira"), lost(table, "Ogre")) == (square, harm)
        assert table.awaited() == [("Ogre", "turn")]
    table.press("Ogre", "Pass")
    assert table.awaited() == [("Kira", "turn")]


def test_closing_in_goes_on_after_a_turn_whose_movement_was_spent():
    table = brawl(Kira="A2", Ogre="G2")
    table.move("Kira", "D2")
    table.press("Kira", "Close in")
    table.press("Ogre", "Pass")
    assert lost(table, "Ogre") == 1


@pytest.mark.parametrize("why", ["no nearer", "already down", "has left"])
def test_closing_in_stops_and_asks_when_it_has_lost_its_point(why):
    table = brawl(Kira="A2", Rat="L1", Ogre="L2")
    table.press("Kira", "Close in and attack Ogre")
    if why == "no nearer":
        gm(table, mapping.block, frozenset((4, y) for y in range(3)))
    elif why == "has left":
        table.leave("Ogre")
    else:
        table.sheet("Ogre").condition.lost = 3
    while table.awaited() != [("Kira", "turn")]:
        table.press(table.awaited()[0][0], "Pass")
    assert why in table.text and table.square("Kira") == "D2"


def test_orders_and_queued_moves_find_their_own_way():
    table = brawl("6x3", "C1-C2", Ogre="F1", Kira="A1", Bram="A3")
    table.order("Kira", "turn", "Jab Ogre")
    table.queue("Bram", "move toward Ogre")
    table.press("Ogre", "Pass")
    assert table.square("Kira") == "D2" and table.square("Bram") in ("C3", "D3")
    table.press("Bram", "Pass")
    table.press("Ogre", "Pass")
    assert lost(table, "Ogre") == 1
    with pytest.raises(Refusal, match="off the map"):
        table.queue("Kira", "move Z9")


def test_movement_is_split_around_the_action_until_someone_else_acts():
    table = brawl(Kira="C2", Ogre="E2", Bram="A1")
    with pytest.raises(Refusal, match=r"4 squares, and .* has 3 squares left"):
        table.move("Kira", "G1")
    with pytest.raises(Refusal, match=r"not .*turn"):
        table.move("Bram", "A2")
    table.press("Kira", "Close in")
    table.move("Kira", "C2")
    late = table.fork()
    table.move("Kira", "B2")
    with pytest.raises(Refusal, match="no movement left"):
        table.move("Kira", "A2")
    late.leave("Kira")
    late.press("Ogre", "Pass")
    late.come_back("Kira")
    with pytest.raises(Refusal, match=r"not .*turn"):
        late.move("Kira", "B2")


def test_a_move_for_after_the_action_comes_before_the_npcs():
    table = tactics("12x3", Kira="E2", Ogre="F2")
    table.act("Kira", Walk(goal=Goal(square=(1, 1)), after=True))
    assert table.square("Kira") == "E2"
    table.press("Kira", "Jab")
    assert [f["end"] for f in table.all_facts("moved")] == ["B2", "C2"]


def test_allies_are_passed_and_foes_are_not():
    table = brawl("6x2", "A2-F2", Kira="A1", Bram="B1", Ogre="D1")
    for square, why in (("B1", "stands on"), ("E1", "no way through"), ("A2", "blocked")):
        with pytest.raises(Refusal, match=why):
            table.move("Kira", square)
    table.move("Kira", "C1")
    assert table.facts("moved")["cost"] == 2


def test_a_name_that_looks_like_a_square():
    fight = brawl(Kira="A1", C3="L1").fight
    assert read_goal(fight, "C3") == read_goal(fight, "to c3") == Goal(square=(2, 2))
    assert read_goal(fight, "toward C3") == Goal(toward=2)


def test_a_tactic_goes_for_the_foe_that_it_can_get_at():
    table = RulesTable(SYSTEM, options={"npc_tactic": "aggressive"})
    places = {"Kira": "L3", "P": "A1", "Q": "B1", "R": "C1", "S": "D1", "Ogre": "B3"}
    for name in places:
        table.join(name, brawler(), npc=name == "Ogre")
    table.lay_map("12x3", "A2-E2, E1", **places)
    table.begin()
    table.time_out()
    while table.awaited() != [("Kira", "turn")]:
        table.press(table.awaited()[0][0], "Pass")
    assert table.square("Ogre") == "E3"


def test_npcs_queue_up_in_a_corridor():
    table = tactics("8x2", "A2-H2", Kira="A1", Rat="D1", Bat="E1", Cat="F1")
    table.press("Kira", "Pass")
    assert [table.square(name) for name in ("Rat", "Bat", "Cat")] == ["B1", "C1", "D1"]
    assert lost(table, "Kira") == 1 and table.awaited() == [("Kira", "turn")]


def test_sides_that_cannot_meet_stop_playing_and_simulate_as_unfinished():
    table = tactics("8x3", "D1-D3", Kira="A1", Ogre="H1")
    (result,) = simulation.simulate(SYSTEM, table.fight.model_dump_json(), [1])
    assert result.winner is None and result.elapsed < 20
    table.order("Kira", "tactic", "aggressive")
    assert f"after {MAX_TACTICS} steps" in table.text


def test_a_simulation_crosses_the_map():
    table = tactics("40x3", "D1-D2", Kira="A1", Ogre="AN1")
    assert simulation.simulate(SYSTEM, table.fight.model_dump_json(), [1])[0].winner


def test_the_gm_overrules_distance_once_or_for_good():
    table = brawl(Kira="A2", Ogre="L2")
    gm(table, mapping.excuse, "Kira")
    table.press("Kira", "Jab Ogre")
    table.press("Ogre", "Pass")
    assert table.buttons("Kira")[0] == "Close in and attack Ogre"
    gm(table, mapping.enforce, False)
    table.move("Ogre", "F1")
    table.press("Kira", "Jab Ogre")
    assert (lost(table, "Ogre"), table.square("Kira")) == (2, "A2")


def test_lining_up_gives_no_movement_back():
    table = brawl(Kira="E2", Ogre="L2")
    table.move("Kira", "H2")
    gm(table, mapping.line_up, "Kira")
    assert table.square("Kira") == "A2"
    with pytest.raises(Refusal, match="no movement left"):
        table.move("Kira", "B2")


def test_undo_takes_back_the_steps_and_the_closing_in():
    table = brawl(Kira="A2", Ogre="L2")
    before = table.fight
    table.press("Kira", "Close in")
    with table.step() as scene:
        lifecycle.restore(scene, before)
    assert table.fight.seats == before.seats


@pytest.mark.parametrize(
    ("change", "back"),
    [
        ((mapping.place, "Ogre", (11, 1)), "L1"),
        ((mapping.block, frozenset({(11, 0), (11, 1), (11, 2)})), "K2"),
        ((mapping.lay_out, 6, 3), "F2"),
        ((mapping.enforce, True), "L2"),
    ],
)
def test_a_leaver_comes_back_as_near_as_can_be(change, back):
    table = brawl(Kira="L2", Bram="A1", Ogre="C2")
    table.leave("Kira")
    gm(table, *change)
    table.come_back("Kira")
    assert table.square("Kira") == back


@pytest.mark.parametrize("sides", list(permutations(["party", "foes", "red"], 2)))
@pytest.mark.parametrize("laid_after", [0, 1, 4])
def test_two_sides_start_at_opposite_ends(sides, laid_after):
    table = RulesTable(SYSTEM)
    for number in range(5):
        if number == laid_after:
            table.lay_map("12x8")
        table.join(f"N{number}", brawler(), side=sides[number % 2])
    columns = [{table.square(s.name)[0] for s in table.fight.seats[n::2]} for n in (0, 1)]
    assert columns in ([{"A"}, {"L"}], [{"L"}, {"A"}])


def test_a_full_map_refuses_a_latecomer_and_still_plays():
    table = brawl("2x2", hidden=["Spy"], Kira="A1", Spy="B1", Ogre="A2")
    for name in ("Rat", "Bat"):
        table.join(name, brawler(), npc=True)
    with pytest.raises(Refusal, match="no free square"):
        table.join("Cat", brawler(), npc=True)
    table.press("Kira", "Close in and attack Spy")
    assert lost(table, "Spy") == 1


def test_nobody_shares_a_square_with_one_who_gets_up():
    table = brawl(Kira="A2", Rat="B2", Ogre="L2")
    table.sheet("Rat").condition.lost = 3
    table.move("Kira", "B2")
    table.set("Rat", "purse", 9)
    assert table.square("Kira") == "B2" != table.square("Rat")


def test_whatever_was_left_ahead_survives_the_map_being_cleared():
    table = brawl(Kira="A2", Ogre="L2", Bram="A1")
    table.press("Kira", "Close in")
    table.queue("Bram", "move B1")
    gm(table, mapping.clear)
    assert table.buttons("Ogre") == ["Jab Kira", "Jab Bram", "Pass"]
    table.press("Ogre", "Pass")
    assert "has no map" in table.text
    table.press("Bram", "Pass")
    assert lost(table, "Ogre") == 1


@pytest.mark.parametrize("cleared", [False, True])
def test_a_move_that_needs_approval_closes_in_and_then_waits(cleared):
    table = brawl(options={"approvals": True}, Kira="A2", Ogre="H2")
    with table.step() as scene:
        kira = scene.fight.find("Kira")
        flow.act(scene, closing_in(scene, kira, Jab(target="Ogre", long=True), True), kira)
    assert table.square("Kira") == "D2" and table.awaited() == [(None, "approval")]
    if cleared:
        gm(table, mapping.clear)
    table.press(None, "Approve")
    assert lost(table, "Ogre") == 1 and table.awaited() == [("Ogre", "turn")]


def test_nothing_that_a_player_reads_depends_on_an_unseen_square():
    def read(square):
        table = brawl(hidden=["Spy"], Kira="A2", Spy=square, Ogre="D1")
        fight, kira = table.fight, table.fight.find("Kira")
        moves = [SYSTEM.action(move.choice.action) for move in legal_moves(SYSTEM, fight, kira)]
        tried = [Jab(target=2), *(Walk(goal=read_goal(fight, to)) for to in ("Spy", "from Spy"))]
        tried += [Walk(goal=Goal(square=(x, 1))) for x in (1, 2)]
        told = [table.buttons("Kira"), moves, [chance_of(SYSTEM, fight, kira, m) for m in moves]]
        told += [str(why_not(SYSTEM, fight, kira, move)) for move in tried]
        piloted = table.fork()
        piloted.order("Kira", "tactic", "aggressive")
        table.press("Kira", "Pass")
        return told, table.buttons("Spy"), piloted.text

    assert read("B2") == read("C2") == read("L3")


def test_attacking_the_unseen_shows_them():
    table = brawl(hidden=["Spy"], Kira="A2", Spy="B2")
    table.press("Kira", "Close in and attack Spy")
    assert table.fight.find("Spy").token.seen and lost(table, "Spy") == 1


def test_an_aside_has_no_map():
    with pytest.raises(Refusal, match="has no map"):
        RulesTable(SYSTEM, aside=True).lay_map("5x5")


@pytest.mark.parametrize("seed", range(8))
def test_random_fights(seed):
    def watch(table):
        fight = table.fight
        squares = [s.token.at for s in fight.seats if s.token.seen and not SYSTEM.is_out(fight, s)]
        assert len(set(squares)) == len(squares)
        check_legal_moves(table, random.Random(seed))

    check_random_fight(Player(), seed, steps=30, upheaval=0.15, mapped=True, watch=watch)
