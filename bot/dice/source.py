"""Where faces come from: the operating system in play, a script or a seed in tests."""

import os
import random
import secrets
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Protocol

from bot.errors import Refusal


class DiceSource(Protocol):
    def roll(self, sides: int) -> int:
        """One die: 1 to `sides`."""

    def pick(self, count: int) -> int:
        """A chance that is no die, such as a card: 0 to `count - 1`. Scripts never force it."""


_BATCH = 1024
_stock: dict[int, Iterator[int]] = {}
"""Unused faces by die size. Threads may share an iterator over bytes: each byte goes to one."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_stock.clear)


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    """The face for each byte, and the bytes to discard so that no face is favoured."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class SystemDice:
    def roll(self, sides: int) -> int:
        return self.roll_many(1, sides)[0]

    def roll_many(self, count: int, sides: int) -> list[int]:
        if not 0 < sides < 256:
            return [secrets.randbelow(sides) + 1 for _ in range(count)]
        faces = [*islice(_stock.get(sides, ()), count)]
        while len(faces) < count:
            fresh = _stock[sides] = iter(os.urandom(_BATCH).translate(*_byte_faces(sides)))
            faces += islice(fresh, count - len(faces))
        return faces

    def pick(self, count: int) -> int:
        return secrets.randbelow(count)


class SeededDice:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def roll(self, sides: int) -> int:
        """The faces that `randint` gives, at a third of its cost."""
        draw, bits = self._random.getrandbits, sides.bit_length()
        while (face := draw(bits)) >= sides > 0:
            pass
        return face + 1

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
