"""Dice notation: text to tree, tree to rolled dice, dice to text; and exact odds."""

from contextlib import suppress
from functools import partial

from bot.dice.distribution import Distribution
from bot.dice.exact.counting import distributions, solve
from bot.dice.exact.weights import TooLarge
from bot.dice.limits import DiceError
from bot.dice.macros import check_macro
from bot.dice.names import Names
from bot.dice.parser import needs_names, parse
from bot.dice.result import Result
from bot.dice.roller import Roller
from bot.dice.source import DiceSource, SystemDice
from bot.dice.tree import Roll

__all__ = [
    "DiceError",
    "Distribution",
    "Result",
    "check_macro",
    "needs_names",
    "odds",
    "odds_within_limits",
    "roll",
]

_SYSTEM_DICE = SystemDice()
_LIGHT_BUDGET = 500_000


def roll(text: str, source: DiceSource | None = None, names: Names | None = None) -> Result:
    """Rolls dice notation, or raises `DiceError` to say what to type instead."""
    request = parse(text, names)
    roller = Roller(_SYSTEM_DICE if source is None else source)
    return Result(roller.outcomes(request), request.used_names)


def odds(text: str, names: Names | None = None) -> Distribution:
    """The exact odds of anything that `roll` takes, or a `DiceError` if they are too large."""
    return solve(parse(text, names), distributions)


def odds_within_limits(text: str, names: Names | None = None) -> Distribution:
    """`odds`, with heavy work in a worker process under time and memory limits. It blocks."""
    return solve(parse(text, names), _distributions_within_limits)


def _distributions_within_limits(rolls: list[Roll]) -> list[Distribution]:
    with suppress(TooLarge):
        return distributions(rolls, _LIGHT_BUDGET)
    from bot import workers  # Slow to import, and rolling never needs it.

    try:
        return workers.run_limited(partial(distributions, rolls))
    except workers.OverLimit as stopped:
        raise TooLarge(*stopped.args) from None
