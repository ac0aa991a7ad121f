"""Formulas, compiled once, and the names that they may read besides a sheet's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from bot.dice import DiceError
from bot.dice.formula import Formula, is_valid_name
from bot.systems.rulefile.parts import LIMIT

TARGET = "target."
CHECK_NAMES = ("value", "bonus")
DICE_NAMES = ("total", "natural", "highest", "second", "lowest", "against", "margin")
STEP_NAMES = ("total", "natural", "margin", "critical", "dealt")
RESERVED = frozenset((*CHECK_NAMES, *DICE_NAMES, *STEP_NAMES, "excess", "target", "all", "any"))

_NAME = re.compile(r"(?<![\w.])[a-z]\w*+(?:\.[a-z]\w*+)?(?!\()")


@lru_cache(maxsize=4096)
def formula(text: str, is_test: bool = False) -> Formula:
    """Any name will do here: `faults` has checked them."""
    words = _NAME.findall(text.lower())
    return Formula(text, [word for word in words if is_valid_name(word)], is_test=is_test)


def number(text: str, values: Mapping[str, int], is_test: bool = False) -> int:
    """A division by zero gives 0, since a sheet that could not be read could not be mended."""
    try:
        return max(-LIMIT, min(LIMIT, formula(text, is_test).value(values)))
    except DiceError:
        return 0


def holds(tests: Iterable[str], values: Mapping[str, int]) -> bool:
    return all(number(test, values, True) for test in tests)


def reads_target(text: str) -> bool:
    return TARGET in text.lower()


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
