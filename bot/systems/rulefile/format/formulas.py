"""Formulas, compiled once, and the names that they may read besides a sheet's."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import cycle

from bot.dice import DiceError, limits
from bot.dice.budget import BudgetedDice, DiceBudget
from bot.dice.formula import Formula, Thrown
from bot.dice.source import DiceSource
from bot.systems.rulefile.format.parts import within_limit

TARGET = "target."
CHECK_NAMES = ("value", "bonus")
DICE_NAMES = ("total", "natural", "highest", "second", "lowest", "against", "margin")
STEP_NAMES = ("total", "natural", "margin", "critical", "dealt")
RESERVED = frozenset((*CHECK_NAMES, *DICE_NAMES, *STEP_NAMES, "excess", "target", "all", "any"))

MAX_DICE = 200
"""In one roll of one formula."""


class _AnyName(frozenset[str]):
    def __contains__(self, name: object) -> bool:
        return True


@lru_cache(maxsize=4096)
def formula(text: str, is_test: bool = False) -> Formula:
    """Any name will do here: `faults` has checked them."""
    return Formula(text, _AnyName(), is_test=is_test)


def throw(
    text: str, values: Mapping[str, int], dice: DiceSource, is_test: bool = False, **how: int
) -> Thrown:
    """On a budget of its own, so that no roll fails for what was rolled before it."""
    budget = DiceBudget(limits.MAX_DICE - MAX_DICE, limits.MAX_STEPS - 10 * MAX_DICE)
    try:
        return formula(text, is_test).roll(values, BudgetedDice(dice, budget), **how)
    except DiceError:
        if budget.dice > limits.MAX_DICE or budget.operator_steps > limits.MAX_STEPS:
            raise DiceError(f"One formula rolls at most {MAX_DICE} dice. Roll fewer.") from None
        raise


class AverageDice:
    """Faces that average a die's mean, for a trial roll."""

    def __init__(self) -> None:
        self._nudges = cycle((0, 1))

    def roll(self, sides: int) -> int:
        return (sides + 1 + next(self._nudges)) // 2

    def pick(self, count: int) -> int:
        return 0


def number(text: str, values: Mapping[str, int], is_test: bool = False) -> int:
    """A division by zero gives 0, since a sheet that could not be read could not be mended."""
    try:
        return within_limit(formula(text, is_test).value(values))
    except DiceError:
        return 0


def holds(tests: Iterable[str], values: Mapping[str, int]) -> bool:
    return all(number(test, values, True) for test in tests)


def is_fixed(text: str, is_test: bool = False) -> bool:
    """Whether sheets alone decide it: it rolls no dice, and reads nothing of a roll."""
    compiled = formula(text, is_test)
    return not compiled.has_dice and compiled.names.isdisjoint(RESERVED)


def reads_target(text: str) -> bool:
    return TARGET in text.lower()


def shown(thrown: Thrown, limit: int = 200) -> str:
    """Its working, as Markdown."""
    return thrown.text(limit).replace(TARGET, "their ")


class ReplayedDice:
    """Dice that have fallen, by their sides, and fresh ones once those run out."""

    def __init__(self, fallen: Iterable[tuple[int, int]], fresh: DiceSource) -> None:
        self._left, self._fresh = list(fallen), fresh

    def roll(self, sides: int) -> int:
        place = next((n for n, (size, _) in enumerate(self._left) if size == sides), None)
        return self._fresh.roll(sides) if place is None else self._left.pop(place)[1]

    def pick(self, count: int) -> int:
        return self._fresh.pick(count)


class Lookup(Mapping[str, int]):
    """Values that are worked out only when a formula asks for them."""

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


class Scope(Lookup):
    """The facts of a roll, then one's own values, with another's under `target.`."""

    def __init__(
        self,
        own: Mapping[str, int],
        other: Mapping[str, int] | None = None,
        facts: Mapping[str, int] | None = None,
    ) -> None:
        self._own, self._other, self._facts = own, other, facts or {}

    def __getitem__(self, name: str) -> int:
        if name in RESERVED:
            return self._facts.get(name, 0)
        if name.startswith(TARGET):
            return 0 if self._other is None else self._other[name.removeprefix(TARGET)]
        return self._own[name]
