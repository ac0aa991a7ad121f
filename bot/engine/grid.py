"""Squares and lines of sight. It knows nothing of seats or games."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import Field

from bot.engine.model import Model
from bot.errors import Refusal
from bot.text import ascii_digits, quoted

MIN_SIDE, MAX_SIDE = 2, 40

Square = tuple[int, int]
"""Column and row, from 0. A1 is at the top left."""

_SQUARE = re.compile(r"([a-z]{1,2}) ?([0-9]{1,3})")


class Board(Model):
    width: Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]
    height: Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]
    walls: str = ""
    """A `#` for each blocked square and a `.` for each other, row by row. Empty with none."""
    image: str | None = None
    """The key of its background, which is stored apart."""
    enforced: bool = True
    """Whether speeds and reach bind anyone."""

    @property
    def blocked(self) -> frozenset[Square]:
        return _blocked(self.walls, self.width)

    def set_blocked(self, squares: frozenset[Square]) -> None:
        marks = "".join("#" if square in squares else "." for square in self.squares())
        self.walls = marks if "#" in marks else ""

    def squares(self) -> Iterator[Square]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def holds(self, square: Square) -> bool:
        return 0 <= square[0] < self.width and 0 <= square[1] < self.height

    def require(self, square: Square) -> Square:
        if not self.holds(square):
            last = name_of((self.width - 1, self.height - 1))
            raise Refusal(f"{name_of(square)} is off the map, which runs from A1 to {last}.")
        return square


@lru_cache(maxsize=64)
def _blocked(walls: str, width: int) -> frozenset[Square]:
    return frozenset((place % width, place // width) for place, c in enumerate(walls) if c == "#")


def column_name(x: int) -> str:
    return (column_name(x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


def name_of(square: Square) -> str:
    return f"{column_name(square[0])}{square[1] + 1}"


def square_named(text: str) -> Square | None:
    if (found := _SQUARE.fullmatch(ascii_digits(text).lower())) is None:
        return None
    *first, last = (ord(letter) - ord("a") for letter in found[1])
    return sum(26 * (each + 1) for each in first) + last, int(found[2]) - 1


def read_square(text: str) -> Square:
    if (square := square_named(text)) is None:
        raise Refusal(f"{quoted(text)} is no square. Give its column and row, as in `B4`.")
    return square


def distance(one: Square, other: Square) -> int:
    """In a straight line, with a diagonal as one."""
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def in_sight(blocked: frozenset[Square], one: Square, other: Square) -> bool:
    """The line between their centres enters no blocked square, nor passes between two."""
    if not blocked:
        return True
    (x, y), wide, tall = one, abs(other[0] - one[0]), abs(other[1] - one[1])
    dx, dy = (1 if other[0] > x else -1), (1 if other[1] > y else -1)
    across = down = 0
    while (x, y) != other:
        lead = (1 + 2 * across) * tall - (1 + 2 * down) * wide
        if lead == 0 and (x + dx, y) in blocked and (x, y + dy) in blocked:
            return False
        if lead <= 0:
            x, across = x + dx, across + 1
        if lead >= 0:
            y, down = y + dy, down + 1
        if (x, y) in blocked and (x, y) != other:
            return False
    return True


class Route(NamedTuple):
    squares: tuple[Square, ...]
    """From where it starts."""
    costs: tuple[int, ...]
    """Of getting to each."""
    work: int = 0
    """How many squares out the search went."""

    @property
    def end(self) -> Square:
        return self.squares[-1]

    @property
    def cost(self) -> int:
        return self.costs[-1]
