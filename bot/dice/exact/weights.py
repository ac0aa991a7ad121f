"""Arithmetic on distributions. Each step is charged to the budget before it runs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import accumulate
from operator import sub

from bot.dice.limits import DiceError

Weights = dict[int, int]
"""The ways to reach each value. A value's chance is its share of all the ways."""

MAX_OUTCOMES = 200_000
MAX_BITS = 14_000
"""Python refuses to print a longer integer, so an exact fraction could not be given."""


class TooLarge(DiceError):
    """The argument, if any, says why."""

    def __str__(self) -> str:
        why = self.args[0] if self.args else "it needs too much work"
        return f"That roll is too large for exact odds: {why}. Use fewer or smaller dice."


class Budget:
    """Work that is left, in steps of very roughly a tenth of a microsecond."""

    def __init__(self, steps: float) -> None:
        self._steps = steps

    def spend(self, steps: float, *, outcomes: int = 0, bits: float = 0) -> None:
        if outcomes > MAX_OUTCOMES:
            raise TooLarge(f"it passes the limit of {MAX_OUTCOMES:,} possible totals")
        if bits > MAX_BITS:
            raise TooLarge("its fractions would run to thousands of digits")
        self._steps -= min(steps, 1e18) * (1 + bits / 1000)
        if self._steps < 0:
            raise TooLarge


def ways(weights: Weights) -> int:
    return sum(weights.values())


def bits(weights: Weights) -> float:
    return math.log2(ways(weights))


def span(weights: Weights) -> int:
    return max(weights) - min(weights)


def uniform(faces: range, budget: Budget) -> Weights:
    budget.spend(len(faces), outcomes=len(faces))
    return dict.fromkeys(faces, 1)


def mapped(weights: Weights, change: Callable[[int], int], budget: Budget) -> Weights:
    budget.spend(10 * len(weights))
    result: Weights = defaultdict(int)
    for value, weight in weights.items():
        result[change(value)] += weight
    return dict(result)


def mix(parts: Iterable[tuple[int | Fraction, Weights]], budget: Budget) -> Weights:
    """One of the parts happens, each in proportion to the number beside it."""
    shares = [(Fraction(share, ways(part)), part) for share, part in parts if share]
    common = math.lcm(*(share.denominator for share, _ in shares))
    budget.spend(sum(30 + 3 * len(part) for _, part in shares), bits=common.bit_length())
    result: Weights = defaultdict(int)
    for share, part in shares:
        scale = share.numerator * (common // share.denominator)
        for value, weight in part.items():
            result[value] += weight * scale
    divisor = math.gcd(*result.values())
    return {value: weight // divisor for value, weight in result.items()}


def combine(
    left: Weights, right: Weights, operation: Callable[[int, int], int], budget: Budget
) -> Weights:
    budget.spend(20 + 3 * len(left) * len(right), bits=bits(left) + bits(right))
    result: Weights = defaultdict(int)
    for one, one_weight in left.items():
        for other, other_weight in right.items():
            result[operation(one, other)] += one_weight * other_weight
        budget.spend(0, outcomes=len(result))
    return dict(result)


def add(left: Weights, right: Weights, budget: Budget) -> Weights:
    return combine(left, right, int.__add__, budget)


def is_dense(weights: Weights) -> bool:
    return span(weights) < 8 * len(weights)


def add_plain_dice(weights: Weights, count: int, faces: range, budget: Budget) -> Weights:
    """One more fair die makes each total the sum of a window: two running sums, subtracted."""
    sides, low = len(faces), min(weights)
    before = span(weights) + 1
    after = before + count * (sides - 1)
    size = bits(weights) + count * math.log2(sides)
    budget.spend(count * (before + after) / 2 + 3 * after, outcomes=after, bits=size)
    row = [weights.get(low + offset, 0) for offset in range(before)]
    for _ in range(count):
        sums = list(accumulate(row + [0] * (sides - 1)))
        row = sums[:sides] + list(map(sub, sums[sides:], sums))
    return _from_row(row, low + count * faces.start)


def repeated(die: Weights, count: int, budget: Budget) -> Weights:
    """The sum of `count` such dice."""
    if count < 3 or not is_dense(die):
        total = {0: 1}
        for _ in range(count):
            total = add(total, die, budget)
        return total
    # J. C. P. Miller's recurrence for a power of a polynomial: one pass, whatever the count.
    low, length = min(die), count * span(die) + 1
    budget.spend(3 * length * len(die), outcomes=length, bits=count * bits(die))
    terms = [(value - low, weight) for value, weight in die.items() if value != low]
    row = [die[low] ** count]
    for place in range(1, length):
        row.append(
            sum(
                ((count + 1) * step - place) * weight * row[place - step]
                for step, weight in terms
                if step <= place
            )
            // (place * die[low])
        )
    return _from_row(row, low * count)


def _from_row(row: list[int], low: int) -> Weights:
    return {value: weight for value, weight in enumerate(row, low) if weight}
