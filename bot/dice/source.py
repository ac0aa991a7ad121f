"""Where faces come from: the operating system in play, a script or a seed in tests."""

import random
import secrets
from collections import deque
from collections.abc import Iterable
from typing import Protocol

from bot.errors import Refusal


class DiceSource(Protocol):
    def roll(self, sides: int) -> int:
        """One die: 1 to `sides`."""

    def pick(self, count: int) -> int:
        """A chance that is no die, such as a card: 0 to `count - 1`. Scripts never force it."""


class SystemDice:
    def roll(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1

    def pick(self, count: int) -> int:
        return secrets.randbelow(count)


class SeededDice:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def roll(self, sides: int) -> int:
        return self._random.randint(1, sides)

    def pick(self, count: int) -> int:
        return self._random.randrange(count)


class ScriptedDice:
    """Gives the forced faces in order, then falls back on another source."""

    def __init__(self, faces: Iterable[int] = (), then: DiceSource | None = None) -> None:
        self.faces = deque(faces)
        self._then = then or SystemDice()

    def force(self, faces: Iterable[int]) -> None:
        self.faces = deque(faces)

    def roll(self, sides: int) -> int:
        if not self.faces:
            return self._then.roll(sides)
        face = self.faces.popleft()
        if not 1 <= face <= sides:
            raise Refusal(f"The forced face {face} is not on a d{sides}.")
        return face

    def pick(self, count: int) -> int:
        return self._then.pick(count)
