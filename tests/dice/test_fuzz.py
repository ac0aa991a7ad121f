"""Nested notation drawn from the grammar: odds must be what the roller does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dice import DiceError, odds, roll
from bot.dice.outcomes import every_outcome
from bot.dice.source import SeededDice
from bot.errors import Refusal

OPERATORS = [
    *("", "", "", "kh1", "km1", "km2", "dl1", "u", "ukh1", "umin2km1", "ut2", "ro1", "rg2"),
    *("!o", "!!o", "!o>=2kl2", "kh1!o", "!okm2", "t2ds3", "tl2ds1", "t3f1"),
]
SHAPES = [
    *("#+#", "#-#", "#*#", "#/#", "#//#", "-#", "(#)", "(#)d2", "(#)d3@", "2d(#)@", "abs(#)"),
    *("max(#,#)", "min(#,#,#)", "floor(#/#)", "ceil(#/2+#)", "round(#/3*#)", "if(#,#,#)"),
    *("if(#>=#,#,#)", "{#,#}", "{#,#}kh1", "(#,#,#)km1", "{#,#,#}dl1", "{#,#,#}kl2"),
]


def _filled(shape, operator, parts):
    for part in parts:
        shape = shape.replace("#", part, 1)
    return shape.replace("@", operator)


operators = st.sampled_from(OPERATORS)
NOTATION = st.recursive(
    st.sampled_from(["0", "1", "2", "3", "dd22"])
    | st.builds(str.__add__, st.sampled_from(["1d2", "1d4", "2d3", "3d3", "2dF"]), operators),
    lambda inner: st.builds(
        _filled, st.sampled_from(SHAPES), operators, st.tuples(inner, inner, inner)
    ),
    max_leaves=7,
)


def compare(text):
    """Whether there were odds to compare."""
    try:
        result = roll(text, SeededDice(0))
        assert len(str(result)) <= 1_800 and result.brief()
        exact = odds(text)
    except DiceError:
        return False
    try:
        rolled = every_outcome(lambda source: roll(text, source).totals[0], limit=1_500)
    except Refusal as refusal:
        assert "too many to count" in str(refusal)
        return False
    assert exact.outcomes == rolled
    assert {type(total) for total in (*rolled, *exact.weights)} == {int}
    return True


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(NOTATION)
def test_odds_agree_with_the_roller(text):
    compare(text)


def test_each_operator():
    assert all(compare(f"3d3{operator}") for operator in OPERATORS)


class CutShort:
    """Faces from `source`, but no highest face after the eighth die."""

    def __init__(self, source):
        self.source, self.count = source, 0

    def roll(self, sides):
        self.count += 1
        return self.source.roll(sides) if self.count <= 8 else 1


def test_penetrating_dice():
    for text in ("2d6!p", "2d6!pkh1", "2d6!!pkl1", "2d6!pt5", "{1d6!p,1d4}kh1"):
        rolled = every_outcome(lambda source: roll(text, CutShort(source)).totals[0])  # noqa: B023
        exact = odds(text).outcomes
        assert all(abs(exact.get(total, 0) - chance) < 1e-4 for total, chance in rolled.items())
