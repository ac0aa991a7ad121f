"""How much one request may ask, and the error for dice that cannot be rolled."""

from bot.errors import Refusal

MAX_CHARACTERS = 500
MAX_EXPANDED = 5_000
"""Characters read in all, counting a macro's text each time it is used."""
MAX_TERMS = 500
"""Dice, numbers and names read in all. A macro used twice in one place is read once."""
MAX_NESTING = 20
MAX_ROLLS = 30
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_DIGITS = 12
MAX_NUMBER = 10**MAX_DIGITS - 1
MAX_STEPS = 200_000
"""Times that an operator looks at a die."""

TOO_MANY_DICE = (
    f"That takes more than {MAX_DICE:,} dice, the limit for one command with explosions and "
    "rerolls included. Roll fewer."
)
TOO_MANY_MACROS = f"Those macros expand past the limit of {MAX_EXPANDED:,} characters. Use fewer."
TOO_MANY_DIGITS = f"Numbers and results are limited to {MAX_DIGITS} digits. Use smaller numbers."
TOO_FEW_FACES = "`u` needs a different face for each die. Roll fewer dice, or larger ones."
DIVISION_BY_ZERO = "That divides by zero. Divide by something that cannot be 0."


class DiceError(Refusal):
    """Text that is not dice notation, or a roll past a limit."""
