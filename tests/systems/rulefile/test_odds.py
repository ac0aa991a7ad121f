"""The built-in files against counts made here."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from bot.engine import Pass
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.play.stages import terms_of
from bot.systems.rulefile.sheet.chances import chances as band_chances
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.sheet.names import find_check
from tests.systems.rulefile.autoplay import GAMES, fight, sheet

FIFTH = GAMES["5e"]


def shares(results):
    counts = Counter(results)
    return {name: Fraction(n, counts.total()) for name, n in counts.items()}


def throws(count, sides):
    return product(range(1, sides + 1), repeat=count)


def named(terms):
    return {band.name: chance for band, chance in band_chances(terms).items()}


def odds(game, values, name, modifier=None, against=None):
    made = sheet(GAMES[game], values)
    terms = Terms(find_check(made, name), made, against=against)
    terms.add_typed(modifier)
    return named(terms)


@pytest.mark.parametrize("ac", [2, 15, 30])
@pytest.mark.parametrize(("modifier", "keep"), [(None, lambda d: d[0]), ("adv", max), ("dis", min)])
def test_an_attack(ac, modifier, keep):
    def band(face):
        usual = "Hit" if face + 5 >= ac else "Miss"
        return {20: "Critical hit", 1: "Natural 1"}.get(face, usual)

    kira, ogre = fight(FIFTH, "str=16", f"ac={ac}").fight.seats
    terms = terms_of(FIFTH.book.actions["longsword"].step, kira, ogre, modifier)
    assert named(terms) == shares(band(keep(dice)) for dice in throws(2, 20))


def test_mean_damage():
    start, mean = fight(FIFTH, "str=16 actions=dagger", "ac=15 hp=99"), 0
    for face in range(1, 21):
        count = 2 if face == 20 else int(face >= 10)
        for dice in throws(count, 4):
            table = start.fork()
            table.act("Kira", Use(action="dagger"), [face, *dice])
            mean += Fraction(99 - table.sheet("Ogre").live()["hp"], 20 * 4**count)
    assert mean == Fraction(10, 20) * Fraction(11, 2) + Fraction(1, 20) * 8


def test_a_save_has_no_criticals_and_an_odd_low_score_rounds_down():
    assert odds("5e", "dex=9", "dex save", against=20) == {"Failure": 1}
    expected = shares(
        "Success" if a + b - 1 >= 13 else "Failure" for a in range(1, 21) for b in range(1, 5)
    )
    assert odds("5e", "dex=9", "dex save", "1d4", 13) == expected


def test_the_chance_of_surviving_death_saves():
    start = fight(FIFTH, "hp=0/8", Bram="")

    @cache
    def lives(successes, failures):
        total = 0
        for face, ways in ((1, 1), (2, 4), (9, 4), (10, 5), (19, 5), (20, 1)):
            table = start.fork()
            now = table.sheet("Kira").condition
            now.successes, now.failures, now.fate = successes, failures, None
            table.sheet("Kira").condition.pools["hp"] = 0
            table.act("Ogre", Pass())
            table.act("Bram", Pass(), [] if failures else [face])
            if failures:
                table.press("Kira", "Roll", [face])
            kira = table.sheet("Kira")
            now = kira.condition
            over = now.fate or not kira.down
            total += Fraction(ways, 20) * (
                now.fate != "dead" if over else lives(now.successes, now.failures)
            )
        return total

    @cache
    def by_the_rules(made, failed):
        if made >= 3 or failed >= 3:
            return Fraction(failed < 3)
        ways = 10 * by_the_rules(made + 1, failed) + 8 * by_the_rules(made, failed + 1)
        return (1 + ways + by_the_rules(made, failed + 2)) / 20

    assert lives(0, 0) == by_the_rules(0, 0) == Fraction(595125, 1_000_000)


@pytest.mark.parametrize("name", ["cool", "sang-froid élevé", "min", "x", "d6"])
@pytest.mark.parametrize("value", [-1, 2])
def test_pbta(name, value):
    totals = (a + b + value for a, b in throws(2, 6))
    bands = ("Strong hit" if t >= 10 else "Weak hit" if t >= 7 else "Miss" for t in totals)
    assert odds("pbta", f"{name}={value}", name) == shares(bands)


@pytest.mark.parametrize(("value", "modifier"), [(0, 0), (1, -2), (0, 1), (2, 0), (3, 1)])
def test_fitd(value, modifier):
    count = value + modifier

    def band(dice):
        if count > 0 and dice.count(6) > 1:
            return "Critical"
        read = max(dice) if count > 0 else min(dice)
        return "Success" if read == 6 else "Partial success" if read >= 4 else "Failure"

    expected = shares(map(band, throws(count if count > 0 else 2, 6)))
    assert odds("fitd", f"Épée work={value}", "epee work", f"{modifier:+}") == expected


@pytest.mark.parametrize(
    ("value", "counts"),
    [(49, (1, 8, 15, 25, 46, 5)), (50, (1, 9, 15, 25, 49, 1)), (120, (1, 23, 36, 39, 0, 1))],
)
def test_d100(value, counts):
    names = ("Critical", "Extreme success", "Hard success", "Success", "Failure", "Fumble")
    expected = {name: Fraction(n, 100) for name, n in zip(names, counts, strict=True) if n}
    assert odds("d100", f"Spot Hidden={value}%", "spot hidden") == expected
