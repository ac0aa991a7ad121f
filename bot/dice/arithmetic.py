"""What each sign and function makes of its numbers, for rolls and odds alike."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import cast

from bot.dice import limits
from bot.dice.limits import DiceError
from bot.dice.tree import COMPARISONS, EXACT_DIVISION


def _round(value: int) -> int:
    """Halves go away from zero."""
    size = (2 * abs(value) + 1) // 2
    return size if value >= 0 else -size


ROUNDINGS: dict[str, Callable[[int], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": _round,
}
OF_ONE: dict[str, Callable[[int], int]] = {**ROUNDINGS, "abs": abs}
OF_MANY: dict[str, Callable[..., int]] = {"max": max, "min": min}


def calculate(sign: str, left: int, right: int) -> int:
    """Inside a rounding, a `Fraction` passes for an `int`. None can get out of one."""
    if sign == "+":
        value = left + right
    elif sign == "-":
        value = left - right
    elif sign == "*":
        value = left * right
    elif sign in COMPARISONS:
        return int(COMPARISONS[sign](left, right))
    elif not right:
        raise DiceError(limits.DIVISION_BY_ZERO)
    elif sign == EXACT_DIVISION:
        value = cast(int, Fraction(left, right))
    else:
        value = left // right
    if not -limits.MAX_NUMBER <= value <= limits.MAX_NUMBER or (
        type(value) is not int and value.denominator > limits.MAX_NUMBER
    ):
        raise DiceError(limits.TOO_MANY_DIGITS)
    return value
