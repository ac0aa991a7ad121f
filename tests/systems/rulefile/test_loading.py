"""Faults in a file, and the work that an accepted one may cause."""

import json
import time
from pathlib import Path

import pytest

from bot.engine import Model, Pass
from bot.engine.legal import legal_moves
from bot.engine.simulation import simulate
from bot.errors import Refusal
from bot.systems.rulefile import read
from bot.systems.rulefile.format import rules as file_format
from bot.systems.rulefile.format import steps
from bot.systems.rulefile.format.formulas import RESERVED
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.sheet.faults import of_sheet, tidy
from tests.kit.random_fights import random_fight
from tests.systems.rulefile.autoplay import GAMES, SAMPLER, Player, fight, sheet, variant
from tests.systems.rulefile.fuzzing import check_mutant

ROOT = Path(__file__).parents[3]


def game(**parts):
    return read(json.dumps({"name": "odd", "pools": {"hp": 999_999}} | parts).encode())


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"derived": {"a": "b", "b": "a"}}, "`derived.a` depends on itself"),
        ({"derived": {"a": ""}}, "`derived.a.formula` is empty"),
        ({"derived": {"a": "1d6"}}, "`derived.a` cannot roll dice"),
        ({"stats": {"d6": 1}}, "`stats.d6` cannot be used in a formula"),
        ({"actions": {"a": {"damage": "201d6"}}}, "`actions.a.damage` .* at most 200 dice"),
        ({"actions": {"a": {"damge": 1}}}, "`actions.a.damge` .*Did you mean \\*\\*damage"),
        ({"actions": {"a": {"use": "a"}}}, "`actions.a.use` names an action that itself"),
        ({"actions": {"a": {"then": [{}] * 11}}}, "`actions.a.then` must have at most 10"),
        ({"actions": {"a": {"then": [{"then": [{}] * 9}] * 3}}}, "more than 30 steps"),
        ({"actions": {"a": {"times": 11}}}, "`actions.a.times` is over 10"),
        ({"turn": {"action": 11}}, "`turn.action` is over 10"),
        ({"actions": {"a": {"unasked": True}}}, "`actions.a` can be `unasked` only as a reaction"),
        ({"actions": {"pass": {}}}, "`actions.pass` .* Rename it"),
        ({"about": "x" * 70_000}, "the limit is 64 KB"),
        ({"dropped": [1] * 5001}, "more than 5,000 values"),
        ({"about": json.loads("[" * 13 + "]" * 13)}, "deeper than 12 levels"),
    ],
)
def test_a_fault_names_its_key(parts, fault):
    with pytest.raises(Refusal, match=fault):
        game(**parts)


def test_a_mutated_file_is_refused_or_plays():
    refusals = [check_mutant(seed) for seed in range(70)]
    assert 10 < refusals.count("") < 60


def nested(step):
    return {"times": 10, "then": {"times": 10, "then": {"times": 10, **step}}}


ENDLESS = {
    "nothing": {"pools": {}},
    "all start out": {"pools": {"hp": 0}},
    "no allowance": {"turn": {"action": 0}, "actions": {"hit": {"damage": 1}}},
    "long turns": {"turn": {"action": "hp"}, "actions": {"hit": {"damage": 1}}},
    "free and futile": {
        "conditions": {"hex": {}},
        "actions": {
            "hex": {"effect": "hex"},
            "ward": {"takes": "free", "remove": "hex", "effect": "hex"},
        },
    },
    "much work": {"actions": {"hit": {"most": 40, **nested({"damage": "200d2"})}}},
    "too many dice": {"stats": {"a": 9999}, "actions": {"hit": {"damage": "(a)d6"}}},
    "many reactions": {
        "checks": {"aim": {"roll": "1d6", "against": 1}},
        "actions": {"hit": nested({"attack": "aim"})}
        | {f"r{n}": {"reaction": "hit", "takes": "free"} for n in range(30)},
    },
}


@pytest.mark.parametrize("name", ENDLESS)
def test_no_accepted_file_takes_long_over_one_request(name):
    last = [time.process_time()]

    def watch(table):
        assert time.process_time() - last[0] < 1 and len(table.events) < 500
        last[0] = time.process_time()

    assert random_fight(Player(game(**ENDLESS[name])), 1, steps=8, watch=watch).history


def test_a_simulation_counts_long_work_as_many_moves(monkeypatch):
    monkeypatch.setattr("bot.systems.rulefile.system._MOST_HURRIED", 4)
    monkeypatch.setattr("bot.engine.simulation.MAX_MOVES", 200)
    table = fight(game(**ENDLESS["much work"]))
    for seat in table.fight.seats:
        seat.sheet.build.immune, seat.sheet.build.actions = (
            [],
            {"Hit": nested({"damage": "200d2 * 0"})},
        )
    (result,) = simulate(table.system, table.fight.model_dump_json(), [0])
    assert result.winner is None and result.elapsed < 10


def test_falling_and_rising_for_ever_stops_for_a_person():
    table = fight(
        game(
            checks={
                "luck": {"roll": 1, "bands": [{"name": "Up", "success": True, "critical": True}]}
            },
            out={"last_chance": {"check": "luck", "failures": 9, "revive": 1}},
            conditions={
                "doom": {"skips_turn": True, "each_turn": {"damage": "hp"}},
                "nap": {"skips_turn": True},
            },
        ),
        "conditions=doom",
        "conditions=nap",
    )
    assert table.fight.awaited()


def test_free_actions_run_out():
    table = fight(game(actions={"wave": {"takes": "free"}}))
    for _ in range(10):
        table.act("Kira", Use(action="wave"))
    with pytest.raises(Refusal, match="no free action left"):
        table.act("Kira", Use(action="wave"))


def crowded():
    blow = {"attack": "aim", "damage": "2d6 + v19", "then": [{"damage": "1d4"}] * 10}
    largest = game(
        derived={"v0": 1} | {f"v{n}": f"v{n - 1} + 1" for n in range(1, 20)},
        checks={"aim": {"roll": "3d6 + bonus", "against": "target.v19"}},
        actions={f"a{n}": blow | {"bonus": n} for n in range(100)},
    )
    return fight(largest, **{f"Imp {n}": "" for n in range(38)})


def test_the_menu_of_the_largest_fight_stays_short_and_holds_every_action():
    table = crowded()
    moves = legal_moves(table.system, table.fight, table.fight.seats[0])
    assert 100 < len(moves) < 160
    assert len({move.choice.label.split(":")[0] for move in moves}) == 100 + 1
    table.act("Kira", Pass())


def test_a_side_with_many_actions_stops_playing_itself_and_keeps_buttons():
    table = crowded()
    for seat in table.fight.seats[1:]:
        seat.tactic = "aggressive"
    table.act("Kira", Pass())
    assert "Automatic play stops" in table.text and len(table.awaited()) > 20
    table.press("Imp 37", "Attack Kira")
    assert "on Kira" in table.text


def test_a_full_side_of_a_built_in_game_plays_in_one_request():
    imps = {f"Imp {n}": "weapon=0 harm=0/99" for n in range(38)}
    table = fight(GAMES["pbta"], "harm=0/999", **imps)
    for seat in table.fight.seats[1:]:
        seat.tactic = "aggressive"
    table.act("Kira", Pass())
    assert table.awaited() == [("Kira", "turn")]


def test_straightening_quotes_leaves_straight_text_alone():
    made = read('name = “odd”\ntables.omen = ["“Run”, “hide”", "1–2 “,” 3"]'.encode())
    assert list(made.book.rules.tables["omen"].rows.values()) == ["“Run”, “hide”", "1–2 “,” 3"]


@pytest.mark.parametrize(
    ("line", "fault"), [("about = “Roll “#1””", "cannot tell where"), ("about = = 1", "line 2")]
)
def test_curly_quotes_hide_no_fault(line, fault):
    with pytest.raises(Refusal, match=fault):
        read(f"name = “odd”\n{line}".encode())


def test_users_text_stays_text():
    loud = "**x** @everyone {seat} `y`"
    made = game(
        checks={
            "aim": {
                "roll": "1d6",
                "label": loud,
                "bands": [{"name": loud, "about": loud, "success": True}],
            }
        },
        tables={"omen": [loud]},
        conditions={"hex": {"label": loud}},
        actions={
            "zap": {
                "label": loud,
                "uses": 1,
                "attack": "aim",
                "say": loud,
                "table": "omen",
                "effect": "hex",
                "damage": "1d4[**x**]",
                "learned": True,
            }
        },
    )
    table = fight(made, "actions=zap")
    table.act("Kira", Use(action="zap"))
    shown = [event.text for event in table.events] + [made.help]
    shown += [section[1] for name in ("Kira", "Ogre") for section in table.sheet(name).sections()]
    assert not any(raw in text for text in shown for raw in ("**x**", "@everyone", "`y`"))
    assert table.text.count("{seat}") >= 6


def test_a_new_version_renames_and_drops_or_says_what_it_cannot_keep():
    stored = sheet(SAMPLER, "hide=2 haste=1").model_dump()

    def under(new):
        kept = new.sheet_type.model_validate(stored)
        tidy(kept)
        return kept

    kept = under(game(stats={"pelt": {"was": "hide"}}, dropped=["haste", "life", "strain"]))
    assert kept.build.values == {"pelt": 2} and not of_sheet(kept)
    (fault,) = of_sheet(under(variant(SAMPLER, "hide = 0", "hide = { max = 1 }")))
    assert "values.hide` must be from" in fault


def test_the_tutorial_prints_its_example():
    example = (ROOT / "examples" / "wick.toml").read_text(encoding="utf-8")
    assert example in (ROOT / "docs" / "rule-files-tutorial.md").read_text(encoding="utf-8")
    assert random_fight(Player(read(example.encode())), 0, steps=20).history


def test_the_reference_names_every_key():
    page = (ROOT / "docs" / "rule-files.md").read_text(encoding="utf-8")
    parts = [*vars(file_format).values(), *vars(steps).values()]
    models = [each for each in parts if isinstance(each, type) and issubclass(each, Model)]
    names = {name for model in models for name in model.model_fields} | RESERVED - {"target"}
    assert len(names) > 80 and not [name for name in names if f"`{name}`" not in page]
