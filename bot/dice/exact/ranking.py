"""The dice at given places in a sorted hand. The only module that uses icepool."""

import math
import threading
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from bot.dice.exact.weights import Budget, TooLarge, Weights, bits, mapped

Kind = tuple[tuple[int, int], ...]
"""A die's weights, ascending and in lowest terms, so that like dice compare equal."""
Hand = frozenset[tuple[Kind, int]]
"""How many dice there are of each kind."""

_MAX_VALUES = 700
"""icepool recurses once for each value."""
_ICEPOOL = threading.Lock()
"""It does not promise to be safe in threads."""


def size_of(hand: Hand) -> int:
    return sum(count for _, count in hand)


def values_of(hand: Hand) -> set[int]:
    return {value for kind, _ in hand for value, _ in kind}


class Ranking:
    def __init__(self, budget: Budget, scores: Mapping[int, int] | None = None) -> None:
        self._budget = budget
        self._scores = scores or {}

    def total(self, hand: Hand, places: range) -> Weights:
        """The sum of the scores of the dice at those places."""
        if not places:
            return {0: 1}
        if _is_extreme(hand, places):
            return mapped(self._extreme(hand, places), self._scores.__getitem__, self._budget)
        scores = set(self._scores.values())
        sums = (
            min(len(places), _unknown(hand)) * min(max(scores) - min(scores), 8 * len(scores)) + 1
        )
        return self._ask(hand, places, sums, "sum", self._scores)

    def sets(self, hand: Hand, places: range) -> dict[tuple[int, ...], int]:
        """The ways for each set of values to stand at those places."""
        if not places or all(len(kind) == 1 for kind, _ in hand):
            self._budget.spend(200 + 20 * size_of(hand))
            known = sorted(kind[0][0] for kind, count in hand for _ in range(count))
            return {tuple(known[places.start : places.stop]): 1}
        sets = math.comb(len(values_of(hand)) + len(places) - 1, len(places))
        self._budget.spend(sets * (200 + 20 * len(places)))
        if _is_extreme(hand, places):
            return {(value,): weight for value, weight in self._extreme(hand, places).items()}
        return self._ask(hand, places, sets // len(places), "expand")

    def _extreme(self, hand: Hand, places: range) -> Weights:
        """The highest die is within a bound just when every die is; likewise the lowest."""
        values = sorted(values_of(hand), reverse=places.start == 0)
        self._budget.spend(30 * len(values) * len(hand), bits=_bits(hand))
        dice = [(dict(kind), count) for kind, count in hand]
        reached, before, weights = [0] * len(dice), 0, {}
        for value in values:
            reached = [
                ways + die.get(value, 0) for ways, (die, _) in zip(reached, dice, strict=True)
            ]
            within = math.prod(ways**count for ways, (_, count) in zip(reached, dice, strict=True))
            if within > before:
                weights[value], before = within - before, within
        return weights

    def _ask(
        self, hand: Hand, places: range, results: int, method: str, *args: Any
    ) -> dict[Any, int]:
        size, values = size_of(hand), len(values_of(hand))
        if values > _MAX_VALUES:
            raise TooLarge(f"keeping several dice works with {_MAX_VALUES} different faces at most")
        # icepool works in from the nearer end, a value at a time, until the kept dice are placed.
        reach = min(places.stop, size - places.start, _unknown(hand))
        splits = math.prod(min(count, reach) + 1 for kind, count in hand if len(kind) > 1)
        per_value = (
            1_000 + 10 * values + size * (size + 100) + splits * (40 * splits + results * reach)
        )
        self._budget.spend(3_000 + values * per_value, bits=_bits(hand))
        icepool = import_module("icepool")  # Slow to import, and most rolls never need it.
        with _ICEPOOL:
            pool = icepool.Pool({icepool.Die(dict(kind)): count for kind, count in hand})
            return dict(getattr(pool[places.start : places.stop], method)(*args).items())


def _is_extreme(hand: Hand, places: range) -> bool:
    return len(places) == 1 and places.start in (0, size_of(hand) - 1)


def _unknown(hand: Hand) -> int:
    """How many dice could show more than one value."""
    return sum(count for kind, count in hand if len(kind) > 1)


def _bits(hand: Hand) -> float:
    return sum(count * bits(dict(kind)) for kind, count in hand)
