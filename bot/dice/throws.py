"""Every way that a roll's dice can fall, with its chance."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import TypeVar

from bot.dice.outcomes import every_outcome
from bot.dice.source import DiceSource, ScriptedDice
from bot.dice.tree import Keep, Pool, Roll, walk

T = TypeVar("T", bound=Hashable)


def every_throw(
    throw: Callable[[DiceSource], T], roll: Roll, limit: int
) -> Iterable[tuple[T, Fraction]]:
    """The order within a lone pool changes nothing, so there one order stands for all."""
    pools = [part for part in walk(roll.node) if isinstance(part, Pool)]
    if len(pools) == 1 and all(isinstance(each, Keep) for each in pools[0].operators):
        count, sides = pools[0].count, len(pools[0].faces)
        if count <= 20 and comb(count + sides - 1, count) <= limit and _draws(throw, pools[0]):
            sets = combinations_with_replacement(range(1, sides + 1), count)
            return [(throw(ScriptedDice(faces)), _chance(faces, sides)) for faces in sets]
    return every_outcome(throw, limit).items()


def _draws(throw: Callable[[DiceSource], T], pool: Pool) -> bool:
    """Whether it draws those dice and no others, which a count that is rolled would."""
    probe = ScriptedDice([1] * (pool.count + 1))
    throw(probe)
    return len(probe.faces) == 1


def _chance(faces: tuple[int, ...], sides: int) -> Fraction:
    orders = factorial(len(faces)) // prod(map(factorial, Counter(faces).values()))
    return Fraction(orders, sides ** len(faces))
