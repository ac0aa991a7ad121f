"""Squares, lines of sight and shortest paths. It knows nothing of seats or games."""

import heapq
import re
from collections.abc import Callable, Iterator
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
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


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
    return (chr(ord("A") + x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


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
    """As the crow flies, with a diagonal as one."""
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
    """How many squares the search looked at."""

    @property
    def end(self) -> Square:
        return self.squares[-1]

    @property
    def cost(self) -> int:
        return self.costs[-1]


class Terrain(NamedTuple):
    """The map as one mover finds it."""

    width: int
    height: int
    blocked: frozenset[Square]
    barred: frozenset[Square]
    """It cannot enter these."""
    taken: frozenset[Square]
    """It cannot stop on these."""
    diagonal: int = 1

    def steps(self, square: Square) -> Iterator[tuple[Square, int]]:
        """A diagonal may pass a corner, but not between two that it cannot enter."""
        (x, y), barred = square, self.barred
        for dx, dy in _STEPS:
            to = x + dx, y + dy
            if 0 <= to[0] < self.width and 0 <= to[1] < self.height and to not in barred:
                if not (dx and dy):
                    yield to, 1
                # At two it saves nothing, and would strand whoever has one square left.
                elif self.diagonal == 1 and not self._squeezes((x + dx, y), (x, y + dy)):
                    yield to, self.diagonal

    def _squeezes(self, one: Square, other: Square) -> bool:
        return one in self.barred and other in self.barred

    def cut(self, route: Route, most: int) -> Route:
        """As far along it as that allows, short of any square that is taken."""
        fits = [n for n, cost in enumerate(route.costs) if cost <= most]
        last = max((n for n in fits if route.squares[n] not in self.taken), default=0)
        return Route(route.squares[: last + 1], route.costs[: last + 1], route.work)


@lru_cache(maxsize=512)
def toward(terrain: Terrain, start: Square, goal: Square, reach: int) -> Route:
    """The cheapest way to within reach and sight of the goal, or else to as near as can be."""

    def gap(square: Square) -> int:
        dx, dy = (max(0, abs(square[n] - goal[n]) - reach) for n in (0, 1))
        return max(dx, dy) if terrain.diagonal == 1 else dx + dy

    def is_there(square: Square) -> bool:
        free = square == start or square not in terrain.taken
        return free and not gap(square) and in_sight(terrain.blocked, square, goal)

    found = _search(terrain, start, gap, is_there, goal)
    free = (each for each in found.costs if each == start or each not in terrain.taken)
    return found.route(found.end or min(free, key=lambda each: (gap(each), found.costs[each])))


@lru_cache(maxsize=128)
def away(terrain: Terrain, start: Square, threat: Square, most: int) -> Route:
    """To the farthest square from the threat that it can get to."""
    found = _search(terrain, start, lambda _: 0, lambda _: False, threat, most)

    def rank(square: Square) -> tuple[int, int, int]:
        return distance(square, threat), -found.costs[square], _squared(square, threat)

    free = (each for each in found.costs if each == start or each not in terrain.taken)
    return found.route(max(free, key=rank))


class _Found(NamedTuple):
    costs: dict[Square, int]
    parents: dict[Square, Square]
    end: Square | None

    def route(self, end: Square) -> Route:
        squares = [end]
        while squares[-1] in self.parents:
            squares.append(self.parents[squares[-1]])
        squares.reverse()
        return Route(tuple(squares), tuple(self.costs[each] for each in squares), len(self.costs))


def _squared(one: Square, other: Square) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _search(
    terrain: Terrain,
    start: Square,
    at_least: Callable[[Square], int],
    is_there: Callable[[Square], bool],
    aim: Square,
    most: int = MAX_SIDE**2 * 2,
) -> _Found:
    """A*. Among equal ways it prefers the one that heads straight for `aim`."""
    costs, parents, waiting = {start: 0}, dict[Square, Square](), [(0, 0, 0, start)]
    while waiting:
        *_, cost, square = heapq.heappop(waiting)
        if cost > costs[square]:
            continue
        if is_there(square):
            return _Found(costs, parents, square)
        for to, step in terrain.steps(square):
            if (total := cost + step) < costs.get(to, most + 1):
                costs[to], parents[to] = total, square
                heapq.heappush(waiting, (total + at_least(to), _squared(to, aim), total, to))
    return _Found(costs, parents, None)
