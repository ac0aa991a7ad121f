"""How much work one request may cause, in all the fights that it touches."""

from dataclasses import dataclass

from bot.dice.budget import DiceBudget
from bot.dice.limits import MAX_DICE, MAX_STEPS

MAX_AUTOMATIC = 40
"""Standing orders, queued moves and absences played."""
MAX_TACTICS = 200
"""Moves that tactics play. They are cheap, and a side of NPCs makes many."""
MAX_ATTEMPTS = 100
"""The same, counting those that are refused."""
MAX_COPIED = 3_000_000
"""Characters of state saved so that a refused attempt can be taken back."""
MAX_LOGGED = 60_000
"""Characters of events."""
MAX_SQUARES = 60_000
"""Squares of distance searched to find paths."""
MAX_WEIGHED = 20_000
"""Steps of a rule file's actions weighed for buttons and tactics."""


@dataclass(slots=True)
class Budget(DiceBudget):
    played: int = 0
    attempts: int = 0
    copied: int = 0
    logged: int = 0
    tactics: int = 0
    squares: int = 0
    weighed: int = 0

    @property
    def exhausted(self) -> bool:
        """Automatic play then stops and a person is asked, so the request itself still stands."""
        return (
            self.played >= MAX_AUTOMATIC
            or self.tactics >= MAX_TACTICS
            or self.attempts >= MAX_ATTEMPTS
            or self.copied >= MAX_COPIED
            or self.logged >= MAX_LOGGED
            or self.squares >= MAX_SQUARES
            or self.weighed >= MAX_WEIGHED
            or self.dice >= MAX_DICE
            or self.operator_steps >= MAX_STEPS
        )
