"""Exact chances for any rule, found by running it on every sequence of faces."""

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import TypeVar

from bot.dice.source import DiceSource
from bot.errors import Refusal

T = TypeVar("T", bound=Hashable)


class _FaceSequences:
    """Replays one sequence of faces, lengthening it on demand, then moves to the next."""

    def __init__(self) -> None:
        self.faces: list[int] = []
        self.sides: list[int] = []
        self.position = 0
        self.ways = 1

    def roll(self, sides: int) -> int:
        if self.position == len(self.faces):
            self.faces.append(1)
            self.sides.append(sides)
        self.position += 1
        self.ways *= sides
        return self.faces[self.position - 1]

    def pick(self, count: int) -> int:
        return self.roll(count) - 1

    def advance(self) -> bool:
        while self.faces and self.faces[-1] == self.sides[-1]:
            self.faces.pop()
            self.sides.pop()
        if self.faces:
            self.faces[-1] += 1
        self.position, self.ways = 0, 1
        return bool(self.faces)


def every_outcome(rule: Callable[[DiceSource], T], limit: int = 200_000) -> dict[T, Fraction]:
    """The chance of each value that `rule` returns. It must depend on its dice alone."""
    faces = _FaceSequences()
    tally: Counter[tuple[T, int]] = Counter()
    for _ in range(limit):
        outcome = rule(faces)
        tally[outcome, faces.ways] += 1
        if not faces.advance():
            chances: dict[T, Fraction] = {}
            for (value, ways), count in tally.items():
                chances[value] = chances.get(value, Fraction(0)) + Fraction(count, ways)
            return chances
    raise Refusal(f"That can fall more than {limit:,} ways, too many to count. Use fewer dice.")


def chance_of(rule: Callable[[DiceSource], bool]) -> Fraction:
    return every_outcome(rule).get(True, Fraction(0))


def percent(chance: Fraction | float) -> str:
    """Gives 0% and 100% only when they are exact."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"
