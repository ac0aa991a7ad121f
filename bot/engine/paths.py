"""Shortest ways across a map. It knows nothing of seats or games."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bot.engine.grid import MAX_SIDE, Route, Square, distance, in_sight

_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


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
    """1 or 2. A diagonal may pass a corner, but not between two squares that are barred."""

    def steps(self, square: Square) -> Iterator[tuple[Square, int]]:
        """Those that it can enter from there, with the cost of each."""
        (x, y), barred = square, self.barred
        for dx, dy in _STEPS:
            to = x + dx, y + dy
            if 0 <= to[0] < self.width and 0 <= to[1] < self.height and to not in barred:
                if not (dx and dy):
                    yield to, 1
                elif not {(x + dx, y), (x, y + dy)} <= barred:
                    yield to, self.diagonal

    def cut(self, route: Route, most: int) -> Route:
        """As far along it as that allows, short of any square that is taken."""
        fits = [n for n, cost in enumerate(route.costs) if cost <= most]
        last = max((n for n in fits if route.squares[n] not in self.taken), default=0)
        return Route(route.squares[: last + 1], route.costs[: last + 1], route.work)


@lru_cache(maxsize=64)
def toward(terrain: Terrain, start: Square, goal: Square, reach: int) -> Route:
    """The cheapest way to within reach and sight of the goal, or else to as near as can be."""
    flood = _Flood(terrain, start)
    for _, end in flood.arrivals([goal], reach):
        return flood.route(end, len(flood.rings) - 1)
    while not (near := flood.around(goal, reach) & ~flood.unreached):
        reach += 1
    cost = next(cost for cost, ring in enumerate(flood.rings) if ring & near)
    ends = flood.squares(flood.rings[cost] & near)
    return flood.route(min(ends, key=lambda end: _squared(end, goal)), cost)


def soonest(
    terrain: Terrain, start: Square, goals: list[Square], slack: int
) -> tuple[set[Square], int]:
    """The goals that it can get beside for at most `slack` more than any, and the work done."""
    flood = _Flood(terrain, start)
    found = set[Square]()
    for goal, _ in flood.arrivals(goals, 1):
        flood.most = min(flood.most, len(flood.rings) - 1 + slack)
        found.add(goal)
    return found, len(flood.rings)


def away(terrain: Terrain, start: Square, threat: Square, most: int) -> Route:
    """To the farthest square from the threat that it can get to."""
    flood = _Flood(terrain, start, most)
    _, saved, _, end = max(
        (distance(square, threat), -cost, _squared(square, threat), square)
        for cost, ring in enumerate(flood.spread())
        for square in flood.squares(ring & flood.free)
    )
    return flood.route(end, -saved)


def _squared(one: Square, other: Square) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


@lru_cache(maxsize=64)
def _walls(squares: frozenset[Square], row: int) -> int:
    return _bits(squares, row)


def _bits(squares: Iterable[Square], row: int) -> int:
    return sum(1 << y * row + x for x, y in squares)


class _Flood:
    """A breadth-first search in which a set of squares is an integer, with a bit for each.

    Each row has a spare bit, so that no shift wraps round. A diagonal that costs two is taken as
    two straight steps, one of which is always open.
    """

    def __init__(self, terrain: Terrain, start: Square, most: int = MAX_SIDE**2) -> None:
        self.terrain, self.start, self.most, self.row = terrain, start, most, terrain.width + 1
        here = _bits([start], self.row)
        whole = self._box(0, 0, terrain.width - 1, terrain.height - 1)
        self.open = whole & ~self._mask(terrain.barred)
        self.free = whole & ~self._mask(terrain.taken) | here
        self.unreached = whole & ~here
        self.rings = [here]
        """The squares that cost 0, 1, 2 and so on to get to."""

    def _mask(self, squares: frozenset[Square]) -> int:
        walls = self.terrain.blocked if self.terrain.blocked <= squares else frozenset()
        return _walls(walls, self.row) | _bits(squares - walls, self.row)

    def _box(self, left: int, top: int, right: int, bottom: int) -> int:
        column = ((1 << (bottom - top + 1) * self.row) - 1) // ((1 << self.row) - 1)
        return column * ((1 << right - left + 1) - 1) << top * self.row + left

    def around(self, goal: Square, reach: int) -> int:
        """Where it could stop within that distance."""
        (x, y), land = goal, self.terrain
        right, bottom = min(land.width - 1, x + reach), min(land.height - 1, y + reach)
        return self._box(max(0, x - reach), max(0, y - reach), right, bottom) & self.free

    def squares(self, bits: int) -> Iterator[Square]:
        while bits:
            y, x = divmod(place := bits.bit_length() - 1, self.row)
            bits ^= 1 << place
            yield x, y

    def _beside(self, bits: int) -> int:
        row = self.row
        across, down = bits << 1 | bits >> 1, bits << row | bits >> row
        straight = across | down
        if self.terrain.diagonal != 1:
            return straight
        across, down = across & self.open, down & self.open
        return straight | across << row | across >> row | down << 1 | down >> 1

    def spread(self) -> Iterator[int]:
        yield (ring := self.rings[0])
        while len(self.rings) <= self.most:
            if not (ring := self._beside(ring) & self.open & self.unreached):
                return
            self.unreached ^= ring
            self.rings.append(ring)
            yield ring

    def arrivals(self, goals: list[Square], reach: int) -> Iterator[tuple[Square, Square]]:
        """Each goal with a square from which it is within reach and sight, the cheapest first."""
        areas, wanted = {goal: self.around(goal, reach) for goal in goals}, 0
        for area in areas.values():
            wanted |= area
        for ring in self.spread():
            for goal, area in areas.items() if ring & wanted else ():
                ends = [(_squared(end, goal), end) for end in self.squares(ring & area)]
                for _, end in sorted(ends):
                    if in_sight(self.terrain.blocked, end, goal):
                        yield goal, end

    def route(self, end: Square, cost: int) -> Route:
        """Among equal ways it prefers squares that it could stop on, then the straightest."""
        (x, y), squares = self.start, [end]

        def astray(square: Square) -> int:
            return abs((square[0] - x) * (end[1] - y) - (square[1] - y) * (end[0] - x))

        here = _bits(squares, self.row)
        for ring in reversed(self.rings[:cost]):
            here = self._beside(here) & ring
            if here.bit_count() > 1:
                here = _bits([min(self.squares(here & self.free or here), key=astray)], self.row)
            squares.append(divmod(here.bit_length() - 1, self.row)[::-1])
        return Route(tuple(reversed(squares)), tuple(range(cost + 1)), len(self.rings))
