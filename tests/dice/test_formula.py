from fractions import Fraction

import pytest

from bot.dice import DiceError
from bot.dice.budget import BudgetedDice, DiceBudget
from bot.dice.formula import Formula, is_valid_name
from bot.dice.outcomes import every_outcome
from bot.dice.source import ScriptedDice, SeededDice

VALUES = {"dex": 2, "str": -1, "level": 5, "max_hp": 9, "zero": 0, "target.ac": 14, "pool": 3}
NAMES = [
    *("dex", "d_bonus", "dc", "edge", "kin", "max_hp", "floor_bonus", "round", "disguise", "x"),
    *("under_fire", "d", "d20_bonus", "dfoo", "max", "adv", "e", "k", "u", "target.ac", "ddx"),
]


def thrown(text, *faces, **options):
    source = ScriptedDice(faces)
    result = Formula(text, VALUES).roll(VALUES, source, **options)
    assert not source.faces
    return result


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10/level + DEX", 4),
        ("max(1, str-2)", 1),
        ("min(level, 3, dex)", 2),
        ("level/2*2", 4),
        ("floor(level/2*2)", 5),
        ("floor(level//2*2)", 4),
        ("floor(str/2)", -1),
        ("ceil(level/2)", 3),
        ("round(level/2)", 3),
        ("round(-level/2)", -3),
        ("round(level/4)", 1),
        ("ceil(max(level/2, 1/3))", 3),
        ("abs(str-2)", 3),
        ("if(level >= 5, 2, 1) * 3", 6),
        ("if(zero, 10/zero, 1+1) * 3", 6),
        ("zero - level/2", -2),
        ("zero + zero", 0),
        ("target.ac-dex", 12),
    ],
)
def test_value(text, value):
    assert Formula(text, VALUES).value(VALUES) == thrown(text).total == value


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_never_taken_for_notation(name):
    assert is_valid_name(name)
    formula = Formula(f"{name}+({name})d1+max({name},1)+1d1 + {name}", [name])
    assert formula.names == {name}
    assert formula.roll({name: 2}, SeededDice(1)).total == 9


@pytest.mark.parametrize("name", ["d6", "df", "d20kh1", "dd66", "2x", "a b", "a.b.c", "_a", ""])
def test_invalid_names(name):
    assert not is_valid_name(name)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        *(("dex <= 0", 0), ("dex = 2", 1), ("dex != 2", 0), ("dex", 1), ("zero", 0)),
        *(("1d6 >= 5", "1/3"), ("2d6 >= 6", "26/36"), ("3d6 >= 5", "212/216"), ("1d6!=5", "5/6")),
    ],
)
def test_a_test_compares_totals(text, chance):
    assert Formula(text, VALUES, is_test=True).odds(VALUES).chance == Fraction(chance)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        *(("1d6+levle", r"\*\*level"), ("lev", "no value"), ("", "empty"), ("sqrt(4)", "`floor")),
        *(("1d6 fire", "left over"), ("1d6 # fire", "comment"), ("1d6; 1d6", "`;`")),
        *(("2x 1d6", "repeat"), ("1d20 vs 5", "`vs`"), ("1d20 adv", "2d20kh1")),
        *(("5d10>=7", "cs>=7"), ("if(1,2)", "two results"), ("max(1)", "two or more")),
        *(("abs(1,2)", "one value"), ("1d(1d6)", "size"), ("(pool)d6r1", "`ro1`")),
        *(("(dex", "never closed"), ("2 1d6", "needs `"), ("1d6 ! fire", "left over")),
    ],
)
def test_refusals(text, advice):
    with pytest.raises(DiceError, match=advice):
        Formula(text, VALUES)


@pytest.mark.parametrize("text", ["10/zero", "1d(zero)", "(level*9999)d6", "1d(str+2)!"])
def test_values_are_refused_only_when_they_are_known(text):
    formula = Formula(text, VALUES)
    with pytest.raises(DiceError):
        formula.roll(VALUES, SeededDice(1))


@pytest.mark.parametrize(
    ("text", "faces", "options", "shown", "kept"),
    [
        ("1d20+zero+max_hp", [20], {}, "1d20 (20) + max hp (9) = **29**", [20]),
        ("(pool)d6kh1", [2, 5, 1], {}, "3d6kh1 (~~2~~, 5, ~~1~~) = **5**", [5]),
        ("(str)d6", [], {}, "0d6 = **0**", []),
        ("1d(level+1)", [6], {}, "1d6 (6) = **6**", [6]),
        ("if(dex>2, 1d4, 1d8+1)", [7], {}, "1d8 (7) + 1 = **8**", [7]),
        ("if(1d6>=5, 1d4, 1d8)", [2, 7], {}, "(1d6 (2) ≥ 5? → 1d8 (7)) = **7**", [2, 7]),
        ("1d8+1", [3, 4], {"dice_times": 2}, "2d8 (3, 4) + 1 = **8**", [3, 4]),
        ("1d20", [3, 9], {"advantage": 1}, "2d20kh1 (~~3~~, 9) with advantage = **9**", [9]),
        ("dex", [], {"advantage": 1}, "dex (2) = **2**", []),
        (
            *("2d6", [6, 1, 2, 3], {"advantage": -1}),
            *("{~~2d6 (6, 1)~~, 2d6 (2, 3)}kl1 with disadvantage = **5**", [2, 3]),
        ),
    ],
)
def test_working(text, faces, options, shown, kept):
    result = thrown(text, *faces, **options)
    assert (result.text(), result.faces, result.rolled) == (shown, kept, faces)


def test_long_working_keeps_its_total():
    assert thrown("500d1").text(20) == "500d1 = **500**"


@pytest.mark.parametrize("options", [{}, {"advantage": 1}, {"advantage": -1, "dice_times": 2}])
@pytest.mark.parametrize("text", ["1d6+dex", "(dex)d3", "if(1d2=1, 1d3, ceil(1d4/3))", "(1d2)d2"])
def test_odds_agree_with_rolls(text, options):
    formula = Formula(text, VALUES)
    rolled = every_outcome(lambda dice: formula.roll(VALUES, dice, **options).total)
    assert formula.odds(VALUES, **options).outcomes == rolled


def test_budgets():
    budget = DiceBudget()
    Formula("(pool)d6", VALUES).roll(VALUES, BudgetedDice(SeededDice(1), budget), dice_times=2)
    assert budget.dice == 6
    with pytest.raises(DiceError, match="too large"):
        Formula("200d100", ()).odds({})


def test_each_set_of_values_has_its_own_result():
    formula = Formula("x*2", ["x"])
    assert [formula.value({"x": x % 300}) for x in range(600)] == [*range(0, 600, 2)] * 2
