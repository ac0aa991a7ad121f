"""Pools in which no face shows twice: every set of faces is as likely."""

import math
from collections import defaultdict

from bot.dice.exact.weights import Budget, Weights
from bot.dice.tree import Clamp, Pool, kept_places


def unique_total(pool: Pool, budget: Budget) -> Weights:
    """Takes or leaves each face from the lowest up, so the nth taken is the nth lowest die."""
    places = kept_places(pool.count, pool.operators)
    budget.spend(10 * len(pool.faces) * pool.count * len(pool.operators))
    size = math.comb(len(pool.faces), pool.count).bit_length()
    taken: list[Weights] = [defaultdict(int) for _ in range(pool.count + 1)]
    taken[0][0] = 1
    for face in pool.faces:
        value = face
        for operator in pool.operators:
            if isinstance(operator, Clamp):
                value = operator.apply(value)
        budget.spend(30 + 3 * sum(map(len, taken)), outcomes=len(taken[-1]), bits=size)
        for place in reversed(range(pool.count)):
            score = pool.score(value) if place in places else 0
            for total, ways in taken[place].items():
                taken[place + 1][total + score] += ways
    return dict(taken[-1])
