import pytest

from bot.engine import flow
from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sessions import Session
from bot.systems.tactile.tokens import referee_tokens
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight, random_fight
from tests.kit.rules_table import RulesTable
from tests.systems.tactile.autoplay import Player
from tests.systems.tactile.scenes import REFEREE_NEXT, ask, chits, pool, scene, threaten


def test_in_normal_mode_a_token_is_simply_gone():
    table = scene("Kira")
    threaten(table, "Kira")
    table.press("Kira", "Spend 1")
    assert (table.sheet("Kira").tokens, pool(table)) == (2, 0)
    assert table.awaited() == REFEREE_NEXT


@pytest.mark.parametrize(("mode", "tokens_left"), [("hard", 2), ("narrative", 3)])
def test_the_referee_can_spoil_a_tokens_own_six(mode, tokens_left):
    table = scene("Kira", mode=mode)
    threaten(table, "Kira", 2)
    table.press("Kira", "Spend 1", dice=[2])
    assert table.awaited() == [(None, "spoil")] and "success" not in table.kinds
    table.press(None, "Spoil")
    spoiled = table.facts("spoiled")
    assert (spoiled["price"], spoiled["faces"], spoiled["hits"]) == (1, [2], 0)
    assert "⚁ ⚀ → 2, 1" in table.text
    assert (table.sheet("Kira").tokens, pool(table), chits(table)) == (tokens_left, 0, [2])
    assert table.awaited() == REFEREE_NEXT


@pytest.mark.parametrize(
    ("faces", "held", "asked"),
    [([1, 2, 3], 5, False), ([4, 5, 1], 1, False), ([4, 5, 1], 2, True), ([4, 1, 1], 0, False)],
)
def test_the_referee_is_asked_only_when_able_to_change_the_outcome(faces, held, asked):
    table = scene("Kira", mode="hard", pool=held)
    ask(table, "Kira", 3)
    table.press("Kira", "Roll", dice=faces)
    assert table.awaited() == ([(None, "spoil")] if asked else REFEREE_NEXT)


def test_narrative_tokens_go_to_the_victim_even_above_the_allowance():
    table = scene("Kira", mode="narrative", pool=3)
    ask(table, "Kira", 3, needed=2)
    table.press("Kira", "Roll", dice=[4, 5, 6])
    table.press(None, "Spoil")
    assert table.facts("spoiled")["tokens"] == [5, 3] and pool(table) == 1
    table.sheet("Kira").fit_condition()
    assert table.sheet("Kira").tokens == 5


def test_spoiling_one_roll_lets_stand_those_no_longer_in_reach():
    table = scene("Kira", "Bo", mode="hard", pool=1)
    threaten(table, "all")
    table.press("Bo", "Roll", dice=[4])
    table.press("Kira", "Roll", dice=[4])
    table.press(None, "Spoil")
    assert chits(table) == [3, 2] and table.awaited() == REFEREE_NEXT


def test_a_timeout_or_the_scenes_end_lets_a_roll_stand():
    table = scene("Kira", mode="hard", pool=1, ogre=3)
    for settle in (table.time_out, lambda: table.act(None, Finish())):
        ask(table, "Kira", target="Ogre")
        table.press("Kira", "Roll", dice=[4])
        settle()
    assert chits(table) == [3, 1] and pool(table) == 1


def test_the_referees_standing_order_keeps_a_reserve():
    table = scene("Kira", mode="hard", pool=2)
    table.order(None, "spoil", "spoil, let it stand", keep=1)
    for _ in range(2):
        threaten(table, "Kira")
        table.press("Kira", "Roll", dice=[4])
    assert chits(table) == [2] and pool(table) == 1


def test_tokens_spent_in_another_scene_cannot_be_spent_here_too():
    table = scene("Kira", mode="hard", pool=1)
    ask(table, "Kira")
    table.press("Kira", "Roll", dice=[4])
    table.fight.table["referee tokens"] = 0
    with pytest.raises(Refusal, match="Let it stand"):
        table.press(None, "Spoil")
    with table.step() as step:
        flow.settle(step)
    assert "success" in table.kinds


def test_a_roll_outside_any_scene_can_be_spoiled():
    table = scene("Kira", mode="hard", aside=True)
    table.act("Kira", Roll(dice=1, difficulty="hard", tokens=1))
    table.press(None, "Spoil")
    assert "failure" in table.kinds and table.awaited() == []


def test_a_session_returns_tokens_and_carries_chits_over():
    table = scene("Kira", "Bo", "Cy", mode="narrative", pool=4, Kira=1, Cy=0)
    table.sheet("Kira").tokens = 0
    table.sheet("Bo").tokens = 5
    table.act(None, Session())
    assert [seat.sheet.tokens for seat in table.fight.seats] == [3, 3, 3]
    assert (pool(table), chits(table)) == (0, [1, 3, 0])
    assert "advancement note for each survivor" in table.text and "Cy: stays dead" in table.text
    table.act(None, Session(tokens=1, chits=2))
    assert (table.sheet("Bo").tokens, chits(table)) == (1, [2, 2, 0])


@pytest.mark.parametrize("seed", range(25))
def test_random_scenes(seed):
    check_random_fight(Player(), seed, steps=80, upheaval=0.15)


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_promises_hold(seed):
    check_properties(Player(), seed)


@pytest.mark.parametrize("seed", range(3))
def test_the_engines_promises_hold_on_a_map(seed):
    check_random_fight(Player(), seed, steps=50, upheaval=0.15, mapped=True)
    check_properties(Player(), seed, steps=15, mapped=True)


class Narrator(Player):
    """Counts every token, those that came and went with their owners included."""

    def new_table(self, rng, seed):
        self.brought, self.held = {}, {}
        return RulesTable(self.system, seed=seed, options={"mode": "narrative"})

    def check(self, table):
        for seat in table.fight.seats:
            self.brought[seat.id], self.held[seat.id] = seat.sheet.build.tokens, seat.sheet.tokens
        assert sum(self.held.values()) + referee_tokens(table.fight) == sum(self.brought.values())


def test_narrative_mode_never_creates_or_loses_a_token():
    tables = [random_fight(Narrator(), seed, steps=100) for seed in range(25)]
    assert sum(event.kind == "spoiled" for table in tables for event in table.history) > 25
