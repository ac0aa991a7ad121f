"""Operators that treat each die by itself: everything but keeping and dropping."""

import math
from collections.abc import Callable, Sequence

from bot.dice.exact.weights import Budget, TooLarge, Weights, add, mapped, mix, uniform, ways
from bot.dice.tree import Clamp, Condition, Explode, Keep, Operator, Pool, Reroll, Unique

_NEGLIGIBLE = 1e-6
_MAX_DEPTH = 100
_MAX_EXPLOSIONS = 4


def depth_needed(pool: Pool) -> int:
    """Extra dice in a row after which a chain is rarer than one in a million; 0 for no chain."""
    depths = [0]
    for operator in pool.operators:
        if isinstance(operator, Explode) and not operator.once:
            chance = len(operator.on.among(pool.faces)) / len(pool.faces)
            depths.append(math.ceil(math.log(_NEGLIGIBLE, chance)) if chance else 1)
    return min(max(depths), _MAX_DEPTH)


def adds_dice(operator: Operator) -> bool:
    return isinstance(operator, Explode) and not operator.compound


def split(die: Weights, on: Condition) -> tuple[Weights, Weights]:
    """The values that meet the condition, and the rest."""
    matching = on.values
    hit = {value: weight for value, weight in die.items() if value in matching}
    return hit, {value: weight for value, weight in die.items() if value not in matching}


def lowered(die: Weights, penalty: int) -> Weights:
    return {value - penalty: weight for value, weight in die.items()} if penalty else die


class SingleDie:
    """One die of a pool. A die explodes `depth` times at most; its last extra stands as it fell."""

    def __init__(self, pool: Pool, depth: int, budget: Budget) -> None:
        if sum(map(adds_dice, pool.operators)) > _MAX_EXPLOSIONS:
            raise TooLarge(f"it has more than {_MAX_EXPLOSIONS} explosion operators in a row")
        self.pool = pool
        self.depth = depth
        self.budget = budget
        self.fresh = uniform(pool.faces, budget)

    def changed(self, die: Weights, operator: Operator) -> Weights:
        """After an operator that leaves it one die."""
        assert not isinstance(operator, Keep | Unique)
        if isinstance(operator, Clamp):
            return mapped(die, operator.apply, self.budget)
        self.budget.spend(10 * (len(die) + len(self.fresh)))
        if isinstance(operator, Reroll):
            hit, miss = split(die, operator.on)
            again = self.fresh if operator.once else split(self.fresh, operator.on)[1]
            return mix([(ways(hit), again), (ways(miss), miss)], self.budget)
        return self._exploded(die, operator, lambda part: part)

    def worth(self, die: Weights, operators: Sequence[Operator]) -> Weights:
        """What it adds to the total, with any extra dice that it brings."""
        for place, operator in enumerate(operators):
            if isinstance(operator, Explode) and not operator.compound:
                later = operators[place + 1 :]
                return self._exploded(die, operator, lambda part: self.worth(part, later))  # noqa: B023
            die = self.changed(die, operator)
        return mapped(die, self.pool.score, self.budget)

    def depth_of(self, explode: Explode) -> int:
        return 1 if explode.once else self.depth

    def _exploded(
        self, die: Weights, explode: Explode, worth: Callable[[Weights], Weights]
    ) -> Weights:
        def parts(of: Weights, penalty: int = 0) -> list[tuple[int, Weights]]:
            return [
                (ways(part), worth(lowered(part, penalty)) if part else {})
                for part in split(of, explode.on)
            ]

        def followed_by(extras: Weights, hit_and_miss: list[tuple[int, Weights]]) -> Weights:
            (hits, hit), missed = hit_and_miss
            return mix([(hits, hit and add(hit, extras, self.budget)), missed], self.budget)

        fresh = parts(self.fresh, explode.penalty)
        extras = mix(fresh, self.budget)
        for _ in range(self.depth_of(explode) - 1):
            extras = followed_by(extras, fresh)
        return followed_by(extras, parts(die))
