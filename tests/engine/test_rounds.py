"""Turn orders under upheaval: nobody loses a turn, and nobody gets two."""

import random
from collections import Counter

import pytest

from bot.engine import TURN, GiveTurn, Pass, Phase, flow
from bot.errors import Refusal
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def table_of(order, *names):
    table = RulesTable(SYSTEM, order=order)
    for place, name in enumerate(names):
        table.join(name, sheet("hp=5/5"), npc=name.startswith("Foe"), initiative=20 - place)
    table.begin()
    return table


@pytest.mark.parametrize("order", SYSTEM.turn_orders)
@pytest.mark.parametrize("seed", range(12))
def test_whoever_sits_through_a_round_acts_in_it_exactly_once(order, seed):
    rng = random.Random(seed)
    table = table_of(order, "Ann", "Foe A", "Ben", "Foe B")
    present, turns = {seat.name for seat in table.fight.seats}, Counter()
    for step in range(120):
        before, number = set(table.awaited()), table.fight.state.rounds.number
        names, event = [seat.name for seat in table.fight.seats], rng.random()
        if event < 0.15 and len(names) < 8:
            side, total = rng.choice(["party", "foes", "wolves"]), rng.randint(14, 23)
            table.join(f"Late {step:03}", sheet("hp=5/5"), side=side, initiative=total)
            assert {wait for wait in before if wait[1] == TURN} <= set(table.awaited())
        elif event < 0.3 and len(names) > 2:
            table.leave(gone := rng.choice(names))
            present.discard(gone)
        elif event < 0.35 and (due := [name for name in sorted(present) if not turns[name]]):
            table.act(None, GiveTurn(seats=[table.fight.find(rng.choice(due)).id]))
        elif "Play on" in table.buttons(None):
            table.press(None, "Play on")
        else:
            prompt = rng.choice([p for p in table.fight.awaited() if p.default])
            if prompt.kind == TURN:
                turns[table.fight.seat(prompt.seat).name] += 1
            table.choose(prompt, rng.choice(prompt.choices))
        if table.fight.state.rounds.number != number:
            assert table.fight.state.rounds.number == number + 1
            assert present <= set(turns) and set(turns.values()) <= {1}
            present, turns = {seat.name for seat in table.fight.seats}, Counter()
    assert table.fight.state.rounds.number > 3


def test_a_latecomer_whose_place_is_still_to_come_acts_this_round():
    table = table_of("initiative", "Ann", "Ben", "Cat", "Dan")
    table.act(None, GiveTurn(seats=[table.fight.find("Dan").id]))
    table.act("Dan", Pass())
    table.join("Eve", sheet(""), initiative=19)
    order = []
    while table.fight.state.rounds.number == 1:
        order.append(table.awaited()[0][0])
        table.act(order[-1], Pass())
    assert order == ["Ann", "Ben", "Eve", "Cat"]


def test_a_fallen_npc_is_skipped_and_one_that_is_healed_acts_again():
    table = table_of("initiative", "Ann", "Foe A", "Foe B")
    table.act("Ann", Pass())
    table.set("Foe A", "hp", 0)
    assert table.awaited() == [("Foe B", TURN)]
    with pytest.raises(Refusal, match="out of the fight"):
        table.act(None, GiveTurn(seats=[table.fight.find("Foe A").id]))
    table.set("Foe A", "hp", 1)
    table.act("Foe B", Pass())
    table.act("Ann", Pass())
    assert table.awaited() == [("Foe A", TURN)]


@pytest.mark.parametrize(("order", "timeouts"), [("initiative", 3), ("sides", 2), ("gm", 6)])
def test_a_whole_round_of_timeouts_pauses(order, timeouts):
    table = table_of(order, "Ann", "Ben", "Foe")
    for _ in range(timeouts):
        assert table.fight.phase is Phase.RUNNING
        table.time_out()
    assert table.fight.phase is Phase.PAUSED and table.fight.state.rounds.number == 2


def test_standing_orders_cannot_play_for_ever():
    table = table_of("initiative", "Ann", "Foe")
    table.order("Foe", "turn", "pass")
    table.order("Ann", "turn", "pass")
    assert table.text.count("passes") == flow.MAX_AUTOMATIC and len(table.awaited()) == 1
