"""Dice notation: text to tree, tree to rolled dice, dice to text; and exact odds."""

from bot.dice.limits import DiceError
from bot.dice.macros import check_macro
from bot.dice.names import Names
from bot.dice.parser import needs_names, parse
from bot.dice.result import Result
from bot.dice.roller import Roller
from bot.dice.source import DiceSource, SystemDice

__all__ = ["DiceError", "Result", "check_macro", "needs_names", "roll"]

_SYSTEM_DICE = SystemDice()


def roll(text: str, source: DiceSource | None = None, names: Names | None = None) -> Result:
    """Rolls dice notation, or raises `DiceError` to say what to type instead."""
    request = parse(text, names)
    roller = Roller(_SYSTEM_DICE if source is None else source)
    outcomes = []
    for each in request.rolls:
        for _ in range(each.times):
            outcomes.append(roller.outcome(each))
    return Result(outcomes, request.used_names)
