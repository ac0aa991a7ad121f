"""Seats that play themselves. Body 4 against Defense 5 has a margin of the die less 1."""

import random
from collections import Counter

import pytest

from bot.dice.source import SeededDice
from bot.engine import Scene, driver
from bot.engine.legal import legal_moves
from bot.engine.simulation import simulate
from bot.engine.tactics import choose
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.moves import Escape, Exhaust, Finisher, Grapple, Strip
from tests.kit.rules_table import RulesTable
from tests.systems.enferia.duellists import duel, duellist, mira, sophie

TACTICS = ["aggressive", "cautious"]
OUTFITS = ["hat, boots, top, skirt", "hat, sandals, robe", "boots+1, jacket, trousers+1", "top"]
VARIANTS = dict.fromkeys(["rock_paper_scissors", "finisher", "last_ditch", "damaging"], True)


def choice(table, tactic):
    (prompt,) = table.fight.awaited()
    return choose(Scene(SYSTEM, table.fight, None), prompt, tactic)


def mirror(sheets, tactics, hidden=False, seed=0, **options):
    table = RulesTable(SYSTEM, options=options, seed=seed)
    for side, tactic in zip("ab", tactics, strict=True):
        for number, sheet in enumerate(sheets):
            own = sheet.model_copy(deep=True)
            table.join(f"{side}{number}", own, npc=True, side=side, hidden=hidden)
            table.fight.seats[-1].tactic = tactic
    return table


def winners(table, fights):
    return Counter(r.winner for r in simulate(SYSTEM, table.fight.model_dump_json(), range(fights)))


@pytest.mark.parametrize(
    ("tactic", "energy", "boost"),
    [("aggressive", 9, 3), ("aggressive", 3, 2), ("cautious", 9, 1), ("cautious", 3, 0)],
)
def test_a_boost_stops_at_the_tactics_reserve(tactic, energy, boost):
    table = duel(mira("top", energy=energy), sophie("skirt"))  # Half of Energy 17 is 8.
    assert choice(table, tactic) == Strip(garment="skirt", target=2, boost=boost)


def test_it_exhausts_when_no_strip_can_succeed_and_then_finishes():
    table = duel(mira(energy=1), sophie("robe"))
    assert choice(table, "aggressive") == Exhaust(target=2)
    table = duel(mira(), sophie("robe, bra, hat", energy=0), finisher=True)
    assert choice(table, "aggressive") == Finisher(target=2, boost=1)


def test_it_turns_to_another_opponent_if_the_first_is_out_of_reach():
    table = duel(duellist("hat", body=1), duellist("hat", 6, 6, 6), sophie("hat"))
    assert choice(table, "aggressive").target == 3


@pytest.mark.parametrize(("face", "escapes"), [(2, []), (3, ["cautious"]), (4, TACTICS)])
def test_a_tight_hold_is_escaped(face, escapes):
    table = duel()
    table.act("Mira", Grapple(), dice=[face])
    assert [each for each in TACTICS if isinstance(choice(table, each), Escape)] == escapes


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("outfit", "energy", "answers"),
    [
        ("top, hat", 16, ["downgrade", "cancel"]),
        ("top, hat", 7, ["downgrade", "downgrade"]),
        ("top, hat", 3, ["allow", "allow"]),
        ("top", 3, ["downgrade", "downgrade"]),
    ],
)
def test_last_ditch_keeps_the_last_energy_for_the_last_garment(outfit, energy, answers, hidden):
    table = duel(second=sophie(outfit, energy), hidden=hidden, last_ditch=True)
    table.act("Mira", Strip(garment="top"), dice=[6])
    assert [choice(table, each).answer for each in TACTICS] == answers


@pytest.mark.parametrize("tactic", TACTICS)
@pytest.mark.parametrize("outfit", ["hat, top", "robe"])
def test_hidden_numbers_change_no_choice(tactic, outfit):
    others = [sophie(outfit), sophie(outfit, 0), duellist(outfit, 6, 6, 6), duellist(outfit, 2)]
    tables = [duel(second=other, hidden=True, **VARIANTS) for other in others]
    for _ in range(4):
        first, *rest = (choice(table, tactic) for table in tables)
        assert rest == [first] * 3
        for table in tables:
            table.press("Mira", "Pass")
            table.press("Sophie", "Pass")


def test_health_is_what_is_left_of_the_outfit():
    table = duel(second=sophie("hat, top", energy=0))
    assert SYSTEM.health(table.fight, table.fight.find("Sophie")) == 1
    table.act("Mira", Strip(garment="top"), dice=[6])
    assert SYSTEM.health(table.fight, table.fight.find("Sophie")) == 1 / 4


def test_the_hint_follows_the_duel():
    table = duel(last_ditch=True, second=sophie("top"))
    hints = []
    for name, move in [("Mira", Grapple()), ("Sophie", Exhaust()), ("Mira", Strip()), (None, None)]:
        hints.append(SYSTEM.hint(table.fight, *table.fight.awaited()))
        if move:
            table.act(name, move, dice=[4])
    for hint, word in zip(hints, ["Strip", "Escape", "Your hold", "Downgrade"], strict=True):
        assert word in hint


@pytest.mark.parametrize("tactic", TACTICS)
@pytest.mark.parametrize(("size", "fights"), [(1, 60), (4, 16)])
def test_a_mirror_match_ends_and_is_even(tactic, size, fights):
    wins = winners(mirror([mira(outfit) for outfit in OUTFITS[:size]], [tactic] * 2), fights)
    assert wins["a"] + wins["b"] == fights
    assert abs(wins["a"] - fights / 2) <= 3 * fights**0.5 / 2  # Three standard deviations.


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("stats", [(1, 0, 0), (2, 1, 1), (2, 2, 2), (6, 6, 2), (6, 6, 6)])
def test_odd_builds_fight_to_the_end(stats, hidden):
    sheet = duellist("robe" if sum(stats) > 1 else "trousers", *stats)
    assert None not in winners(mirror([sheet], ["cautious"] * 2, hidden, **VARIANTS), 3)


@pytest.mark.parametrize("tactic", TACTICS)
def test_a_tactic_beats_random_play(tactic):
    pick, wins = random.Random(0).choice, 0
    for seed in range(30):
        table = mirror([mira(OUTFITS[seed % 3])], [tactic, "off"], seed=seed)
        table.begin()
        played = driver.play_out(
            SYSTEM,
            table.fight,
            SeededDice(seed),
            lambda fight, prompt: pick(legal_moves(SYSTEM, fight, fight.seat(prompt.seat))),
        )
        wins += played.outcome.winner == "a"
    assert wins >= 21


async def test_the_sheet_panel_dresses_and_rests(table):
    await table.run(
        """
        in arena adult
        gm: /settings system name:enferia enabled:true
        ana: /enferia create name:Mira body:4 adult:true outfit:hat, skirt
        ana: /sheet set field:Energy value:10
        ana: /sheet show
        """
    )
    for pick, energy in [("leather armor", "4/10"), ("skirt+1", "2/8")]:
        out = await table.run("ana: [Wear…]", f"ana: [{pick}]", "ana: [Do it]")
        assert f"Energy {energy}" in out.last.text
    assert "Energy 8/8" in (await table.run("ana: [Rest]")).text
