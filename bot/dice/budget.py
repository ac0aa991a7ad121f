"""Lets several rolls of one request share the limits of a single roll."""

from dataclasses import dataclass

from bot.dice.source import DiceSource


@dataclass(slots=True)
class DiceBudget:
    """What has been spent so far."""

    dice: int = 0
    operator_steps: int = 0
    expanded: int = 0


class BudgetedDice:
    """All notation that is rolled from this source is charged to its budget."""

    def __init__(self, source: DiceSource, budget: DiceBudget) -> None:
        self._source = source
        self.budget = budget

    def roll(self, sides: int) -> int:
        return self._source.roll(sides)

    def pick(self, count: int) -> int:
        return self._source.pick(count)
