"""Tree to distribution."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate
from operator import neg

from bot.dice.arithmetic import OF_MANY, OF_ONE, calculate
from bot.dice.distribution import Distribution
from bot.dice.exact.keeping import kept_among, kept_total
from bot.dice.exact.single import SingleDie, depth_needed
from bot.dice.exact.unique import unique_total
from bot.dice.exact.weights import (
    Budget,
    TooLarge,
    Weights,
    add_plain_dice,
    bits,
    combine,
    is_dense,
    mapped,
    mix,
    repeated,
)
from bot.dice.limits import (
    MAX_DICE,
    MAX_NUMBER,
    TOO_FEW_FACES,
    TOO_MANY_DICE,
    TOO_MANY_DIGITS,
    DiceError,
)
from bot.dice.names import Check
from bot.dice.outcomes import every_outcome
from bot.dice.roller import Roller
from bot.dice.source import DiceSource
from bot.dice.spelling import spell, spell_target
from bot.dice.tree import (
    COMPARISONS,
    EXACT_DIVISION,
    Call,
    Chain,
    Group,
    If,
    Keep,
    Negative,
    Node,
    Number,
    Pool,
    Request,
    Roll,
    RolledCount,
    SubRolls,
    Target,
    Unique,
    pools_in,
)
from bot.text import escape

_FULL_BUDGET = 100_000_000
_STEPS_PER_FRACTION = 80
_CHECK_WAYS = 50_000


def solve(request: Request, solver: Callable[[list[Roll]], list[Distribution]]) -> Distribution:
    """A check is a game's own code and cannot leave this process; `solver` takes the rest."""
    solved = iter(solver([roll for roll in request.rolls if not isinstance(roll.test, Check)]))
    checks = sum(isinstance(roll.test, Check) for roll in request.rolls)
    first, *others = (
        _of_check(roll, roll.test, _CHECK_WAYS // checks)
        if isinstance(roll.test, Check)
        else next(solved)
        for roll in request.rolls
    )
    return replace(first, others=tuple(others))


def distributions(rolls: list[Roll], steps: float = _FULL_BUDGET) -> list[Distribution]:
    """For rolls without a game's check."""
    budget = Budget(steps)
    return [_of_roll(roll, budget) for roll in rolls]


def _of_check(roll: Roll, check: Check, limit: int) -> Distribution:
    """Plays the game's own rule on every sequence of faces."""
    falls = sum(pool.count * math.log(len(pool.faces)) for pool in pools_in(roll.node))
    if falls > math.log(limit):
        raise TooLarge(f"checks may fall {_CHECK_WAYS:,} ways at most")

    def play(source: DiceSource) -> tuple[int, bool]:
        result = check.roll(Roller(source))
        return result.total, result.success

    chances = every_outcome(play, limit)
    common = math.lcm(*(chance.denominator for chance in chances.values()))
    weights: Weights = {}
    successes: Weights = {}
    for (total, success), chance in sorted(chances.items()):
        weights[total] = weights.get(total, 0) + int(chance * common)
        if success:
            successes[total] = int(chance * common)
    return Distribution(escape(check.title), weights, successes, times=roll.times, notes=roll.notes)


def _of_roll(roll: Roll, budget: Budget) -> Distribution:
    target = roll.test if isinstance(roll.test, Target) else None
    depth = max(map(depth_needed, roll.pools()), default=0)
    counter = _Counter(depth, budget)
    weights = dict(sorted(counter.weights(roll.node).items()))
    title, successes = spell(roll.node), None
    if isinstance(roll.node, Pool) and roll.node.success:
        title += " successes"
    if target:
        title += f" {spell_target(target)}"
        weights, successes = _tested(weights, target.sign, counter.weights(target.node), budget)
    if roll.macro:
        title = f"{escape(roll.macro)}: {title}"
    return Distribution(title, weights, successes, depth or None, roll.times, notes=roll.notes)


def _tested(
    weights: Weights, sign: str, target: Weights, budget: Budget
) -> tuple[Weights, Weights]:
    """All the ways and the successful ways to each total, on one scale."""
    budget.spend(10 * (len(weights) + len(target)), bits=bits(weights) + bits(target))
    values = sorted(target)
    running = [0, *accumulate(target[value] for value in values)]
    wins_over, wins_level, wins_under = (COMPARISONS[sign](lead, 0) for lead in (1, 0, -1))
    successes = {}
    for total, weight in weights.items():
        below, up_to = running[bisect_left(values, total)], running[bisect_right(values, total)]
        wins = below * wins_over + (up_to - below) * wins_level + (running[-1] - up_to) * wins_under
        if wins:
            successes[total] = weight * wins
    return {total: weight * running[-1] for total, weight in weights.items()}, successes


class _Counter:
    def __init__(self, depth: int, budget: Budget) -> None:
        self._depth = depth
        self._budget = budget

    def weights(self, node: Node) -> Weights:
        if isinstance(node, Number):
            return {node.value: 1}
        if isinstance(node, Pool):
            return _within_digits(self._pool(node))
        if isinstance(node, Chain):
            total = self.weights(node.first)
            for sign, term in node.rest:
                total = _within_digits(self._step(total, sign, term))
            return total
        if isinstance(node, Group):
            return self.weights(node.inner)
        if isinstance(node, Negative):
            return self._mapped(self.weights(node.inner), neg)
        if isinstance(node, Call):
            items = [*map(self.weights, node.items)]
            if node.function in OF_ONE:
                return self._mapped(items[0], OF_ONE[node.function])
            return reduce(partial(self._combine, OF_MANY[node.function]), items)
        if isinstance(node, If):
            passes = self._mapped(self.weights(node.test), bool).items()
            parts = [(ways, node.then if passed else node.otherwise) for passed, ways in passes]
            return mix([(ways, self.weights(part)) for ways, part in parts], self._budget)
        if isinstance(node, RolledCount):
            counts = self._mapped(self.weights(node.count), lambda n: max(math.floor(n), 0))
            pools = ((ways, replace(node.pool, count=count)) for count, ways in counts.items())
            return mix(((ways, self._counted(pool)) for ways, pool in pools), self._budget)
        assert isinstance(node, SubRolls)
        return _within_digits(self._sub_rolls(node))

    def _counted(self, pool: Pool) -> Weights:
        self._budget.spend(300)
        return self.weights(pool)

    def _sub_rolls(self, node: SubRolls) -> Weights:
        totals = [*map(self.weights, node.items)]
        if not node.keeps:
            return reduce(partial(self._combine, partial(calculate, "+")), totals)
        if not all(map(_is_whole, totals)):
            raise DiceError("Odds need whole sub-rolls. Round each of them, not their total.")
        return kept_among(totals, node.keeps, self._budget)

    def _mapped(self, weights: Weights, change: Callable[[int], int]) -> Weights:
        if not _is_whole(weights):
            self._budget.spend(_STEPS_PER_FRACTION * len(weights))
        return mapped(weights, change, self._budget)

    def _combine(self, operation: Callable[..., int], left: Weights, right: Weights) -> Weights:
        if not (_is_whole(left) and _is_whole(right)):
            self._budget.spend(_STEPS_PER_FRACTION * len(left) * len(right))
        return combine(left, right, operation, self._budget)

    def _step(self, total: Weights, sign: str, term: Node) -> Weights:
        while isinstance(term, Group):
            term = term.inner
        if (
            sign in "+-"
            and isinstance(term, Pool)
            and term.is_plain
            and _is_whole(total)
            and is_dense(total)
        ):
            faces = term.faces if sign == "+" else range(-term.faces[-1], 1 - term.faces[0])
            return add_plain_dice(total, term.count, faces, self._budget)
        other = self.weights(term)
        if sign in ("/", EXACT_DIVISION) and 0 in other:
            raise DiceError("That can divide by zero. Divide by something that cannot be 0.")
        if sign == EXACT_DIVISION:
            self._budget.spend(_STEPS_PER_FRACTION * len(total) * len(other))
        return self._combine(partial(calculate, sign), total, other)

    def _pool(self, pool: Pool) -> Weights:
        if pool.count > MAX_DICE:
            raise DiceError(TOO_MANY_DICE)
        if pool.is_plain or not pool.count:
            return add_plain_dice({0: 1}, pool.count, pool.faces, self._budget)
        if Unique() in pool.operators:
            if pool.count > len(pool.faces):
                raise DiceError(TOO_FEW_FACES)
            return unique_total(pool, self._budget)
        die = SingleDie(pool, self._depth, self._budget)
        if any(isinstance(operator, Keep) for operator in pool.operators):
            return kept_total(die)
        return repeated(die.worth(die.fresh, pool.operators), pool.count, self._budget)


def _is_whole(weights: Weights) -> bool:
    return {*map(type, weights)} == {int}


def _within_digits(weights: Weights) -> Weights:
    if max(max(weights), -min(weights)) > MAX_NUMBER:
        raise DiceError(TOO_MANY_DIGITS)
    return weights
