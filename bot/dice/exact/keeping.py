"""Pools that keep or drop, where whether a die counts depends on the others.

The pool is followed as a mixture of hands: so many dice of this kind, so many of that. An explosion
splits a hand by how many dice met it; `ranking` then sorts out each hand.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import groupby

from bot.dice.exact.ranking import Hand, Kind, Ranking, size_of, values_of
from bot.dice.exact.single import SingleDie, lowered, split
from bot.dice.exact.weights import Budget, Weights, add, mix, ways
from bot.dice.tree import Clamp, Explode, Keep, Operator, kept_places

Mixture = dict[Hand, Fraction]

_STEPS_PER_HAND = 150


def kept_total(die: SingleDie) -> Weights:
    """For a pool with at least one keep or drop."""
    pool = die.pool
    runs = [list(run) for _, run in groupby(pool.operators, lambda each: isinstance(each, Keep))]
    tail = [] if isinstance(runs[-1][0], Keep) else runs.pop()
    mixture: Mixture = {_hand((_kind(die.fresh), pool.count)): Fraction(1)}
    for run in runs[:-1]:
        if keeps := _keeps(run):
            mixture = _kept_values(die, mixture, keeps)
        else:
            mixture = reduce(partial(_each_die, die), run, mixture)
    return _total(die, mixture, _keeps(runs[-1]), tail)


def kept_among(totals: list[Weights], keeps: Sequence[Keep], budget: Budget) -> Weights:
    """For sub-rolls, each of which stands as one die."""
    budget.spend(20 * sum(map(len, totals)))
    hand = _hand(*((_kind(total), 1) for total in totals))
    ranking = Ranking(budget, {value: value for value in values_of(hand)})
    return ranking.total(hand, kept_places(len(totals), keeps))


def _keeps(run: Sequence[Operator]) -> list[Keep]:
    return [operator for operator in run if isinstance(operator, Keep)]


def _kind(weights: Weights) -> Kind:
    divisor = math.gcd(*weights.values())
    return tuple(sorted((value, weight // divisor) for value, weight in weights.items()))


def _hand(*dice: tuple[Kind, int]) -> Hand:
    counts: Counter[Kind] = Counter()
    for kind, count in dice:
        counts[kind] += count
    return frozenset((+counts).items())


def _each_die(die: SingleDie, mixture: Mixture, operator: Operator) -> Mixture:
    result: Mixture = defaultdict(Fraction)
    for hand, chance in mixture.items():
        if isinstance(operator, Explode) and not operator.compound:
            for after, share in _exploded(die, hand, operator).items():
                result[after] += chance * share
        else:
            die.budget.spend(_STEPS_PER_HAND)
            changed = [(_kind(die.changed(dict(kind), operator)), count) for kind, count in hand]
            result[_hand(*changed)] += chance
    return result


def _exploded(die: SingleDie, hand: Hand, explode: Explode) -> Mixture:
    result: Mixture = {_hand(): Fraction(1)}
    for kind, count in hand:
        chains = _chains(die, dict(kind), explode)
        for _ in range(count):
            die.budget.spend((_STEPS_PER_HAND + len(die.fresh)) * len(result) * len(chains))
            before, result = result, defaultdict(Fraction)
            for dice, chance in before.items():
                for chain, share in chains.items():
                    result[_hand(*dice, *chain)] += chance * share
    return result


def _chains(die: SingleDie, first: Weights, explode: Explode) -> Mixture:
    """The hands that one exploding die can grow into."""
    chains: Mixture = defaultdict(Fraction)
    so_far, chance, current = _hand(), Fraction(1), first
    for extra in range(die.depth_of(explode) + 1):
        die.budget.spend(_STEPS_PER_HAND + 10 * len(current))
        penalty = explode.penalty if extra else 0
        hit, miss = (lowered(part, penalty) for part in split(current, explode.on))
        if miss:
            chains[_hand(*so_far, (_kind(miss), 1))] += chance * Fraction(ways(miss), ways(current))
        if not hit:
            return chains
        so_far = _hand(*so_far, (_kind(hit), 1))
        chance *= Fraction(ways(hit), ways(current))
        current = die.fresh
    chains[so_far] += chance
    return chains


def _places(hand: Hand, keeps: list[Keep]) -> range:
    return kept_places(size_of(hand), keeps)


def _without_surplus(mixture: Mixture, keep: Keep) -> Mixture:
    """Copies of one known value beyond the number kept change nothing, so such hands merge."""
    if keep.drop or keep.middle:
        return mixture
    result: Mixture = defaultdict(Fraction)
    for hand, chance in mixture.items():
        dice = [(kind, min(count, keep.count) if len(kind) == 1 else count) for kind, count in hand]
        result[_hand(*dice)] += chance
    return result


def _kept_values(die: SingleDie, mixture: Mixture, keeps: list[Keep]) -> Mixture:
    """Every set of values that can be kept, for operators that come after a keep."""
    result: Mixture = defaultdict(Fraction)
    ranking = Ranking(die.budget)
    for hand, chance in _without_surplus(mixture, keeps[0]).items():
        sets = ranking.sets(hand, _places(hand, keeps))
        all_ways = sum(sets.values())
        for faces, weight in sets.items():
            known = _hand(*((((face, 1),), 1) for face in faces))
            result[known] += chance * Fraction(weight, all_ways)
    return result


def _total(die: SingleDie, mixture: Mixture, keeps: list[Keep], tail: list[Operator]) -> Weights:
    clamps = [operator for operator in tail if isinstance(operator, Clamp)]
    if len(clamps) < len(tail):
        hands = _kept_values(die, mixture, keeps).items()
        return mix([(chance, _worth(die, hand, tail)) for hand, chance in hands], die.budget)

    values = set().union(*map(values_of, mixture))
    die.budget.spend(10 * len(values) * (len(clamps) + 1))
    scores = {
        value: die.pool.score(reduce(lambda face, clamp: clamp.apply(face), clamps, value))
        for value in values
    }
    ranking = Ranking(die.budget, scores)
    hands = _without_surplus(mixture, keeps[0]).items()
    parts = [(chance, ranking.total(hand, _places(hand, keeps))) for hand, chance in hands]
    return mix(parts, die.budget)


def _worth(die: SingleDie, hand: Hand, operators: list[Operator]) -> Weights:
    total = {0: 1}
    for kind, count in hand:
        worth = die.worth(dict(kind), operators)
        for _ in range(count):
            total = add(total, worth, die.budget)
    return total
