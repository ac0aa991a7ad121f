"""Tactics and simulations, in a game that knows nothing of them."""

import pytest

from bot.engine import Pass, flow, lifecycle
from bot.engine.budget import MAX_TACTICS
from bot.engine.simulation import simulate
from bot.errors import Refusal
from tests.kit.rules_table import RulesTable
from tests.released.coin_game import SYSTEM, Build, Gambler, Toss


def seated(players=("Ana",), npcs=("Rat",), purse=3, tactic="aggressive"):
    table = RulesTable(SYSTEM, options={"npc_tactic": tactic})
    for name in (*players, *npcs):
        table.join(name, Gambler(build=Build(purse=purse)), npc=name in npcs)
    return table


def begun(**how):
    table = seated(**how)
    table.begin()
    return table


def autopilot(table, name, dice=None):
    with table.step(dice) as scene:
        seat = scene.fight.find(name)
        seat.tactic = "cautious"
        flow.reconsider(scene, {seat.id})


def lost(table):
    return [seat.sheet.condition.lost for seat in table.fight.seats]


def test_npcs_spread_their_targets_and_keep_them():
    table = begun(players=("Ana", "Bo"), npcs=("Rat", "Bat"), purse=9)
    for dice, expected in (([1, 2], [1, 2, 0, 0]), ([1, 1], [2, 3, 0, 0])):
        table.act("Ana", Pass())
        table.act("Bo", Pass(), dice=dice)
        assert lost(table) == expected and table.awaited() == [("Ana", "turn")]


def test_a_seats_own_order_comes_before_its_tactic():
    table = begun()
    table.order("Rat", "turn", "Pass")
    table.act("Ana", Pass())
    assert lost(table) == [0, 0] and table.awaited() == [("Ana", "turn")]


def test_a_sheets_tactic_comes_before_the_option():
    table = begun()
    table.order("Rat", "tactic", "off")
    table.act("Ana", Pass())
    assert table.awaited() == [("Rat", "turn")]


def test_nothing_that_autopilot_sets_off_kills_a_player():
    table = begun(purse=2)
    autopilot(table, "Ana", dice=[1, 2])
    assert lost(table) == [0, 1] and table.awaited() == [("Rat", "turn")]
    assert "spared" in table.kinds and "Ana is on autopilot" in table.text


def test_autopilot_takes_no_choice_that_is_final(monkeypatch):
    monkeypatch.setattr(Toss, "finality", lambda *_: "It is for good")
    table = begun(tactic="off")
    autopilot(table, "Ana")
    assert "toss" not in table.kinds and table.awaited() == [("Rat", "turn")]


def test_a_move_that_refuses_in_perform_is_left_to_a_person(monkeypatch):
    def refuse(self, scene, actor):
        actor.sheet.condition.lost += 1
        raise Refusal("No.")

    monkeypatch.setattr(Toss, "perform", refuse)
    table = begun()
    table.act("Ana", Pass())
    assert lost(table) == [0, 0] and table.awaited() == [("Rat", "turn")]


def test_a_tactic_does_not_ask_again_for_what_the_gm_refused(monkeypatch):
    monkeypatch.setattr(Toss, "needs_approval", lambda *_: "a toss")
    table = begun(tactic="off")
    table.fight.options["approvals"] = True
    autopilot(table, "Ana")
    table.press(None, "Refuse")
    assert "passed" in table.kinds and table.awaited() == [("Rat", "turn")]


def test_undo_takes_back_what_tactics_played_and_keeps_the_tactic():
    table = begun(purse=9, tactic="off")
    table.act("Ana", Pass())
    before = table.fight
    autopilot(table, "Rat", dice=[2])
    assert lost(table) == [2, 0]
    with table.step() as scene:
        lifecycle.restore(scene, before)
    assert lost(table) == [0, 0] and table.awaited() == [("Rat", "turn")]
    assert table.fight.find("Rat").tactic == "cautious"


def test_a_decided_fight_stops_for_the_gm():
    table = begun(purse=2)
    table.act("Ana", Pass(), dice=[2])
    assert lost(table) == [2, 0] and table.awaited() == [(None, "finish")]


def test_the_budget_stops_tactics_that_would_go_on():
    table = begun(players=(), npcs=("Rat", "Bat"), purse=10_000)
    assert table.kinds.count("toss") == MAX_TACTICS and table.kinds[-1] == "automatic"


def test_a_seeds_result_does_not_depend_on_the_other_seeds():
    state = seated(players=("Ana", "Bo"), npcs=("Rat", "Bat")).fight.model_dump_json()
    together = simulate(SYSTEM, state, range(12))
    assert len(set(together)) > 1
    assert together == [simulate(SYSTEM, state, [seed])[0] for seed in range(12)]


def test_a_simulation_finds_a_known_chance():
    """With two coins each, Ana loses only by a 1 and then a 2: a quarter of the time."""
    results = simulate(SYSTEM, seated(purse=2).fight.model_dump_json(), range(400))
    assert 75 <= sum(result.winner == "foes" for result in results) <= 125
    outcomes = {(r.winner, r.fallen, r.waits) for r in results}
    assert outcomes == {("party", (2,), 1), ("foes", (1,), 1), ("party", (2,), 2)}


def test_a_simulation_needs_two_sides():
    with pytest.raises(Refusal, match="two sides"):
        simulate(SYSTEM, seated(npcs=()).fight.model_dump_json(), [0])
