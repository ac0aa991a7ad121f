import json
import math
import random
import sys
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from bot import workers
from bot.dice import DiceError, odds, odds_within_limits, roll
from bot.dice.outcomes import every_outcome
from bot.dice.source import SeededDice

FINITE = ["kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "ro1", "ro>2", "mi2", "ma2"]


def random_pool(rng, operators, most=3):
    text = f"{rng.randint(0, most)}d{rng.choice('34F')}" + "".join(operators)
    return text + rng.choice(["", "", "", "t2", "cs<3", "cs>1f<2"])


def random_roll(rng):
    text = random_pool(rng, rng.sample(FINITE, rng.randint(0, 3)))
    other = rng.choice(["2", "d3", "2d2", "(1d2-4)", "2d2kl1"])
    text = rng.choice([text, f"-{text}", f"{other}-{text}", *(text + s + other for s in "+-*/")])
    return f"({text})" + rng.choice(["", " vs 3", " under 2", "=2", "!=1", ">1d2", "<3"])


def played(text, source):
    result = roll(text, source)
    return result.totals[0], "✅" in result.brief()


@pytest.mark.parametrize("seed", range(120))
def test_odds_equal_brute_force(seed):
    text = random_roll(random.Random(seed))
    chances = every_outcome(lambda source: played(text, source))
    totals = Counter()
    for (total, _), chance in chances.items():
        totals[total] += chance
    distribution = odds(text)
    assert list(distribution.outcomes.items()) == sorted(totals.items()), text
    assert distribution.mean == sum(total * chance for total, chance in totals.items())
    assert (distribution.chance or 0) == sum(p for (_, success), p in chances.items() if success)


class RanOut(Exception):
    pass


def total_within(dice, text, source):
    """The total if it takes no more than so many dice."""
    left = iter(range(dice))

    class Rationed:
        def roll(self, sides):
            if next(left, None) is None:
                raise RanOut
            return source.roll(sides)

    try:
        return roll(text, Rationed()).totals[0]
    except RanOut:
        return None


@pytest.mark.parametrize("seed", range(40))
def test_endless_operators_agree_with_brute_force_as_far_as_it_goes(seed):
    rng = random.Random(seed)
    operators = [rng.choice(["e1", "!!1", "rr1"]), *rng.sample(FINITE, rng.randint(0, 2))]
    rng.shuffle(operators)
    text = f"2d3{''.join(operators)}{rng.choice(['', 't2'])}"
    known = every_outcome(lambda source: total_within(11, text, source))
    unknown = known.pop(None, 0)
    assert unknown < 0.02
    outcomes = odds(text).outcomes
    assert sum(outcomes.values()) == 1
    assert all(outcomes[total] >= chance for total, chance in known.items()), text


@pytest.mark.parametrize(
    "text",
    ["1d20+5 adv", "4d6!kh3", "5d10>7!f1", "4d6!>4kh2ro1", "3d8!!dl1", "2d6e5e6", "4d6rr<3kh3!"],
)
def test_odds_agree_with_the_rollers_frequencies(text):
    source, times = SeededDice(7), 6_000
    seen = Counter(roll(text, source).totals[0] for _ in range(times))
    outcomes = odds(text).outcomes
    gap = widest = 0
    for total in sorted({*seen, *outcomes}):
        gap += seen[total] / times - outcomes.get(total, 0)
        widest = max(widest, abs(gap))
    assert widest < 1.95 / math.sqrt(times)  # Kolmogorov and Smirnov's bound at 0.1%.


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("12d20-3d6", lambda: 12 @ icepool.d20 - 3 @ icepool.d6),
        ("5d6!", lambda: 5 @ icepool.d6.explode(depth=8)),
        ("3d6!!kh2", lambda: icepool.d6.explode(depth=8).highest(3, 2)),
        ("9d20kl1", lambda: icepool.d20.lowest(9)),
    ],
)
def test_fast_paths_equal_icepool(text, peer):
    die = peer()
    assert odds(text).outcomes == {total: die.probability(total) for total in die}


def test_json():
    data = json.loads(json.dumps(odds("3d6").as_json()))
    assert (list(data), data["outcomes"]["3"], data["mean"]) == (
        ["outcomes", "mean"],
        "1/216",
        10.5,
    )
    assert odds("1d6 vs 9").as_json()["chance"] == "0/1"
    assert odds("1d6!").as_json()["explosion_depth"] == 8


def test_summary():
    assert str(odds("2d6 vs 8")).splitlines() == [
        "Odds of 2d6 vs 8",
        "Chance of success **41.7%** (5/12)",
        "Mean **7** · range 2 to 12",
        "Most likely 7 (16.7%)",
        "At least 9 rolls in 10 give 3 to 11",
    ]
    assert odds("2d6").chance is None
    assert "Mean **0** " in str(odds("1d1000/1000*-1"))


def test_a_cut_explosion_is_stated_and_claims_no_certainty():
    summary = str(odds("1d6! vs 100"))
    assert "cut at depth 8" in summary
    assert "**<0.1%**" in summary


def test_several_rolls():
    distribution = odds("3x 1d20 vs 11; 1d8+3")
    assert (distribution.mean, distribution.others[0].mean) == (10.5, 7.5)
    assert "At least once 87.5% · every time 12.5%" in str(distribution)
    crowded = str(odds(";".join(["1d9!*9999 vs 9"] * 30)))
    assert len(crowded) <= 1_800
    assert crowded.count("success") == 30
    assert "depth" in crowded


def test_keeping_one_of_a_die_with_many_faces():
    assert odds("2d5000kh1").outcomes[5_000] == 1 - Fraction(4_999, 5_000) ** 2


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1d6/(1d2-1)", "divide by zero"),
        ("1d6*999999999999", "12 digits"),
        ("1d1000000", "possible totals"),
        ("10000d6", "thousands of digits"),
        ("1000d100", "too much work"),
        ("1000d6kh999", "too much work"),
        ("3d1000kh2", "different faces"),
        ("1d6" + "e6" * 200, "explosion operators"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(DiceError, match=why):
        odds(text)


def test_light_odds_need_no_worker(monkeypatch):
    monkeypatch.delattr(workers, "run_limited")
    assert odds_within_limits("4d6kh3").mean == Fraction(15_869, 1_296)


def test_heavy_odds_come_back_from_a_worker():
    assert odds_within_limits("100d100 vs 5000") == odds("100d100 vs 5000")
    with pytest.raises(DiceError, match="divide by zero"):
        odds_within_limits("100d100/(1d2-1)")


def test_the_time_limit(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS", 0.05)
    with pytest.raises(DiceError, match="time limit"):
        odds_within_limits("2000d6")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_the_memory_limit(monkeypatch):
    monkeypatch.setattr(workers, "MEGABYTES", 20)
    with pytest.raises(DiceError, match="memory limit"):
        odds_within_limits("2d90000")
